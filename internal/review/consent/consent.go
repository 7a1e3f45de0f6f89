package consent

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
)

// A Kind is a sort of thing that can be allowed.
type Kind string

// The kinds.
const (
	// File is a hidden or ignored file that a person has opened for review, so that the agent may read and edit it.
	File Kind = "file"
	// Host is one that pictures may be fetched from.
	Host Kind = "host"
	// Data is a file that one HTML file's scripts may read. Its name is the two paths.
	Data Kind = "data"
)

// Answers are what is allowed in one workspace. They hold nothing in memory.
type Answers struct{ root string }

// For returns the answers for the workspace at root.
func For(root string) Answers { return Answers{root} }

func (a Answers) path(kind Kind, name string) (string, error) {
	config, err := os.UserConfigDir()
	sum := sha256.Sum256([]byte(a.root + "\x00" + name))
	return filepath.Join(config, "sidenote", "allowed", string(kind)+"-"+hex.EncodeToString(sum[:16])), err
}

// Has reports whether something was allowed.
func (a Answers) Has(kind Kind, name string) bool {
	file, err := a.path(kind, name)
	if err == nil {
		_, err = os.Stat(file)
	}
	return err == nil
}

// Allow remembers a yes.
func (a Answers) Allow(kind Kind, name string) error {
	file, err := a.path(kind, name)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(file), 0o700)
	}
	if err == nil {
		err = os.WriteFile(file, nil, 0o600)
	}
	return err
}
