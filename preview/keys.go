package preview

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
)

// keys are what a workspace's server accepts. None can be worked out from another, or from another workspace's.
type keys struct {
	owner, guest string // tokens: they read and write comments
	// files and frame are never given out. Each picture's key derives from one, and each HTML file's keys from the other.
	files, frame string
	// app lets another device through to a running app.
	app string
}

// keysFor derives the keys from the user's secret, so that they outlast a restart.
func keysFor(root string) keys {
	secret, err := userSecret()
	if err != nil {
		secret = []byte(rand.Text()) // The server works; its tabs just cannot reconnect to the next one.
	}
	of := func(use string) string { return derive(secret, use+"\x00"+root) }
	return keys{of("owner"), of("guest"), of("files"), of("frame"), of("app")}
}

// picture returns the key to one picture on the page's origin, so that whoever is shown one cannot ask for another. That of
// "" is for the old pictures of a change.
func (k keys) picture(file string) string { return derive([]byte(k.files), file) }

func derive(secret []byte, use string) string {
	mac := hmac.New(sha256.New, secret)
	mac.Write([]byte(use))
	return hex.EncodeToString(mac.Sum(nil)[:16])
}

// minSecret is the length of [rand.Text]. A shorter file is damaged, and would make the keys guessable.
const minSecret = 26

func userSecret() ([]byte, error) {
	config, err := os.UserConfigDir()
	if err != nil {
		return nil, err
	}
	name := filepath.Join(config, "sidenote", "secret")
	if secret, err := os.ReadFile(name); err == nil && len(secret) >= minSecret {
		return secret, nil
	}
	secret := []byte(rand.Text())
	return secret, errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, secret, 0o600))
}

func matches(given, key string) bool { return hmac.Equal([]byte(given), []byte(key)) }
