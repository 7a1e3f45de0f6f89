// Package watch reports which paths of a workspace changed.
//
// It watches folders, not files, since editors and agents save by rename. It also watches each
// folder's ancestors, and so notices when git removes a folder and brings it back, which leaves a
// plain watch deaf. A folder that the system will not watch is polled.
package watch
