// Package extension holds Pitwall's browser extension, and the relay that it
// connects to. The extension answers as a browser-level CDP endpoint does.
package extension

import (
	"crypto/rand"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	mathrand "math/rand/v2"
	"net"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// ID follows from the key in the manifest, wherever the folder is.
const ID = "egnochelcmopjkkpiefhofhkgaplgicm"

// protocol changes when an older extension can no longer work with the relay.
const protocol = 1

const (
	pairingFile    = "pairing.json"
	pairingVersion = 1
)

//go:embed files
var files embed.FS

// Pairing is what the extension and the relay share. It is a file in the
// extension's folder, which no page can read.
type Pairing struct {
	Version int    `json:"version"`
	Port    int    `json:"port"`
	Token   string `json:"token"`
}

func (p Pairing) address() string { return fmt.Sprintf("127.0.0.1:%d", p.Port) }

// Write puts the extension into dir. It keeps the pairing that is there, unless
// renew asks for another.
func Write(dir string, renew bool) (Pairing, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return Pairing{}, err
	}
	lock := flock.New(filepath.Join(dir, ".lock"))
	if err := lock.Lock(); err != nil {
		return Pairing{}, err
	}
	defer lock.Close()
	entries, err := files.ReadDir("files")
	for _, entry := range entries {
		data, readErr := files.ReadFile("files/" + entry.Name())
		err = errors.Join(err, readErr, replace(filepath.Join(dir, entry.Name()), data))
	}
	if err != nil {
		return Pairing{}, err
	}

	path := filepath.Join(dir, pairingFile)
	data, err := os.ReadFile(path)
	if renew || errors.Is(err, fs.ErrNotExist) {
		return pair(path)
	}
	var p Pairing
	if err == nil {
		err = json.Unmarshal(data, &p)
	}
	if p.Version > pairingVersion {
		return Pairing{}, fmt.Errorf("%s has version %d, from a newer Pitwall; upgrade, or pair afresh with `pitwall extension --renew`", path, p.Version)
	}
	if err != nil || p.Version != pairingVersion || len(p.Token) < 16 || p.Port < 1 || p.Port > 65535 {
		return Pairing{}, fmt.Errorf("%s is unreadable or damaged; `pitwall extension --renew` writes another", path)
	}
	return p, nil
}

func pair(path string) (Pairing, error) {
	p := Pairing{Version: pairingVersion, Token: rand.Text()}
	var err error
	for range 50 {
		// Below the ports that systems hand out, so that it is free next time too.
		p.Port = 20000 + mathrand.IntN(10000)
		var listener net.Listener
		if listener, err = net.Listen("tcp", p.address()); err == nil {
			data, err := json.Marshal(p)
			return p, errors.Join(err, listener.Close(), replace(path, data))
		}
	}
	return Pairing{}, fmt.Errorf("found no free port: %w", err)
}

// replace never shows the browser half a file.
func replace(path string, data []byte) error {
	if old, err := os.ReadFile(path); err == nil && string(old) == string(data) {
		return nil
	}
	if err := os.WriteFile(path+".new", data, 0o600); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}
