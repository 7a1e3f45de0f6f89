// Package preview serves the page on which a person reads a document and comments on it.
//
// A [Server] listens on two ports, which make two origins. The first serves the review page (web/), its requests
// (api.go) and its live channel (live.go); all but the page's own code needs the token. The second (frame.go) serves
// HTML files as they were written, with the picker added (inject.go). What runs there can propose a target, but has no
// token, so it can neither read nor write a comment. With a target, the second origin is a proxy for that running app
// (app.go).
//
// What a page shows is a surface (surface.go): an article, an HTML file, a change, an app or the index. A session
// (session.go) pushes the surface's news to one tab. The review's [FileSet] says which documents are listed, and which
// files a browser may read.
//
// The server owns positions. The page names a place by revision, element and text offset, and places.go turns that
// into a range of the source and back.
package preview
