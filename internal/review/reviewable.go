package review

import "io/fs"

// CanHaveThreads reports whether a file can be reviewed at all. Editors also open git's own files.
func CanHaveThreads(file string) bool { return fs.ValidPath(file) && file != "." && !isPrivate(file) }
