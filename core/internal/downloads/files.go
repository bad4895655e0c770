package downloads

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"
)

const (
	maxStem      = 180
	maxExtension = 20
)

var deviceName = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)

func randomName() string { return strings.ToLower(rand.Text()[:12]) }

// safeName makes a page's suggestion a plain, visible file name on any system.
func safeName(suggested string) string {
	name := strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) || strings.ContainsRune(`/\:*?"<>|`, r) {
			return '_'
		}
		return r
	}, strings.ToValidUTF8(suggested, "_"))
	stem, extension := splitName(strings.TrimLeft(name, ". -"))
	name = strings.TrimRight(strings.ToValidUTF8(stem[:min(len(stem), maxStem)], "")+extension, ". ")
	switch {
	case name == "":
		return "download"
	case deviceName.MatchString(name):
		return "_" + name
	}
	return name
}

func splitName(name string) (stem, extension string) {
	extension = filepath.Ext(name)
	if len(extension) > maxExtension {
		return name, ""
	}
	if strings.HasSuffix(name, ".tar"+extension) {
		extension = ".tar" + extension
	}
	return strings.TrimSuffix(name, extension), extension
}

// keep moves a finished file from where Chrome put it to its name.
func (m *Manager) keep(guid string, d *Download) {
	saved := d.Path
	d.Path = filepath.Join(m.opts.Dir, filepath.Base(guid))
	if saved != "" && saved != d.Path {
		if err := moveAcrossDisks(saved, d.Path); err != nil {
			d.Path = saved
			d.Problem = "not moved: " + err.Error()
			return
		}
	}
	info, err := os.Stat(d.Path)
	if err != nil {
		d.Path = ""
		d.Problem = "the file is not on this machine: the browser saved it on its own"
		return
	}
	d.Size = info.Size()
	if m.opts.Naming != "guid" {
		if named, err := moveToFreeName(d.Path, d.Name); err != nil {
			d.Problem = "not renamed: " + err.Error()
		} else {
			d.Path = named
		}
	}
	if m.opts.Hash {
		if d.SHA256, err = hashFile(m.ctx, d.Path); err != nil {
			d.Problem = "not hashed: " + err.Error()
		}
	}
}

// moveAcrossDisks moves a file out of the user's folder, which may be on another disk.
func moveAcrossDisks(from, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil || os.Rename(from, to) == nil {
		return err
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	target, err := os.Create(to)
	if err == nil {
		_, err = target.ReadFrom(source)
		err = errors.Join(err, target.Close())
	}
	if err = errors.Join(err, source.Close()); err != nil {
		_ = os.Remove(to) // half a file, or none
		return err
	}
	return os.Remove(from)
}

// discard removes what a browser that died left of a download.
func (m *Manager) discard(guid string) {
	_ = os.Remove(filepath.Join(m.opts.Dir, filepath.Base(guid)+".crdownload")) // usually Chrome has
}

// moveToFreeName claims a name by creating it, so nothing is ever overwritten.
func moveToFreeName(from, name string) (string, error) {
	stem, extension := splitName(name)
	for n := 1; ; n++ {
		to := filepath.Join(filepath.Dir(from), name)
		f, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if errors.Is(err, os.ErrExist) {
			name = fmt.Sprintf("%s (%d)%s", stem, n, extension)
			continue
		}
		if err != nil {
			return "", err
		}
		if err := errors.Join(f.Close(), os.Rename(from, to)); err != nil {
			return "", errors.Join(err, os.Remove(to))
		}
		return to, nil
	}
}

func hashFile(ctx context.Context, path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	sum := sha256.New()
	for {
		_, err := io.CopyN(sum, f, 16<<20)
		if errors.Is(err, io.EOF) {
			return hex.EncodeToString(sum.Sum(nil)), nil
		}
		if err = errors.Join(err, ctx.Err()); err != nil {
			return "", err
		}
	}
}
