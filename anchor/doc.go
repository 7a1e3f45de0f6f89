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
// docs/anchoring-method.md gives the whole method.
//
// To read it, start at resolve.go. layout.go cuts the units. With a snapshot, align.go and pairing.go match them and
// follow.go takes the range along; without one, search.go scores them against evidence.go's record. trace.go follows the
// words inside a unit. certain.go holds the checks before an edit.
//
// The package does no I/O.
package anchor
