package git

import (
	"os"
	"slices"
)

// Create makes a repository of a new folder, with one commit of its files, for the demo. It takes none of the user's hooks,
// templates or signing. Without git, it does nothing.
func Create(dir string) {
	plain := []string{"-c", "user.name=Sidenote", "-c", "user.email=demo@sidenote.invalid", "-c", "commit.gpgSign=false", "-c", "core.hooksPath=" + os.DevNull}
	for _, args := range [][]string{{"init", "--template=", "--initial-branch=main"}, {"add", "--force", "."}, {"commit", "--message=First draft"}} {
		if _, ok := At(dir).run("", slices.Concat(plain, args)...); !ok {
			return
		}
	}
}
