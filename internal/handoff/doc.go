// Package handoff is a review as an agent or a script reads it. The CLI and MCP both print what it returns.
//
// [Pull] leases a [Batch], which holds all that is needed to make the right edits and no more, since an agent pays for
// every byte. targets.go groups its marks by block, edits.go adds what people have edited, and images.go its screenshots.
// [List] and [Changes] give threads and a change as JSON. markdown.go, feedback.go, export.go and rdjsonl.go write the
// other forms.
package handoff
