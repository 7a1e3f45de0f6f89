// Package anchor describes a range of a document and finds it again after edits.
//
// [Describe] makes an [Anchor], which a comment stores. A [Resolver] places
// anchors in a later revision, or says that it cannot: a comment that is
// detached costs a glance, and one on the wrong text causes a wrong edit.
//
// Both revisions are cut into units: a block of prose, a table row, a line of
// code. Resolving first finds what became of the anchor's unit, and then follows
// the range through that unit word by word. With a snapshot of the anchor's
// revision the first step aligns the two revisions as wholes. Without one it
// weighs the evidence in the anchor.
//
// An edit needs more certainty than a mark. [Resolver.CanEdit] and
// [Resolver.Applied] say no wherever a look-alike could explain what they see.
// docs/anchoring.md gives the whole method.
//
// The package does no I/O.
package anchor
