// Package api speaks to GitHub's GraphQL API. It knows nothing of workspaces.
//
// [Choose] picks the repository as gh does, and [Connect] returns a [Client] for it. Every error names its cure. All
// that the client returns was written by strangers.
package api
