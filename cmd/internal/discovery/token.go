package discovery

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

// Token returns the HTTP token and a private file that holds it. A given token
// is on disk only while the workbench runs; otherwise the kept one is used.
func (c *Claim) Token(given string) (token, path string, err error) {
	given = strings.TrimSpace(given)
	if given == "" {
		return KeptToken(c.State)
	}
	path = c.Path("token")
	return given, path, writePrivate(path, []byte(given))
}

// KeptToken returns the token that all workbenches share across restarts, and
// makes it on first use.
func KeptToken(state string) (token, path string, err error) {
	if err := os.MkdirAll(state, 0o700); err != nil {
		return "", "", err
	}
	path = filepath.Join(state, "token")
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return "", "", err
	}
	defer lock.Close()
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", "", err
	}
	token = strings.TrimSpace(string(data))
	if token != "" {
		return token, path, os.Chmod(path, 0o600)
	}
	token = rand.Text()
	return token, path, writePrivate(path, []byte(token))
}
