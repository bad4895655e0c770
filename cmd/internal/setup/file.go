package setup

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"
)

const byteOrderMark = "\ufeff"

// file is a settings file's text, and what it takes to put it back.
type file struct {
	// path is past any links, so that saving keeps them.
	path   string
	exists bool
	mode   fs.FileMode
	mark   string
	text   string
}

func readFile(path string) (file, error) {
	f := file{path: pastLinks(path), mode: 0o600}
	info, err := os.Stat(f.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return f, nil
	case err != nil:
		return f, errors.Unwrap(err)
	case !info.Mode().IsRegular():
		return f, errors.New("it is not a file")
	}
	data, err := os.ReadFile(f.path)
	if err != nil {
		return f, errors.Unwrap(err)
	}
	f.exists = true
	f.mode = info.Mode().Perm()
	f.text = string(data)
	if rest, marked := strings.CutPrefix(f.text, byteOrderMark); marked {
		f.mark = byteOrderMark
		f.text = rest
	}
	for i, line := range strings.Split(f.text, "\n") {
		if !utf8.ValidString(line) || strings.ContainsRune(line, 0) {
			return f, fmt.Errorf("line %d is not UTF-8, which is what the client reads; save the file as UTF-8", i+1)
		}
	}
	return f, nil
}

// pastLinks also follows a link to a file that is not there yet.
func pastLinks(path string) string {
	for range 40 { // a loop is left for the caller to run into
		if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
			path = filepath.Join(dir, filepath.Base(path))
		}
		next, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(next) {
			next = filepath.Join(filepath.Dir(path), next)
		}
		path = next
	}
	return path
}

// replace swaps in the new text whole, so that a failure leaves the old.
func (f file) replace(text string) error {
	if f.mode&0o200 == 0 {
		return fmt.Errorf("%s is read-only", f.path)
	}
	if err := os.MkdirAll(filepath.Dir(f.path), 0o700); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(f.path), ".pitwall-*")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", f.path, errors.Unwrap(err))
	}
	defer os.Remove(temp.Name())
	_, err = temp.WriteString(f.mark + text)
	if err := errors.Join(err, temp.Sync(), temp.Close(), os.Chmod(temp.Name(), f.mode)); err != nil {
		return fmt.Errorf("cannot write %s: %w", f.path, err)
	}
	// A running client may save its settings at any time.
	if now, err := readFile(f.path); err != nil || now.text != f.text {
		return fmt.Errorf("%s changed meanwhile; run this again", f.path)
	}
	if os.Rename(temp.Name(), f.path) != nil {
		// A file that is mounted into a container cannot be swapped.
		return os.WriteFile(f.path, []byte(f.mark+text), f.mode)
	}
	return nil
}

// newline is the line ending that text uses.
func newline(text string) string {
	if strings.Contains(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

func lineStart(text string, at int) int { return strings.LastIndexByte(text[:at], '\n') + 1 }

// lineEnd is past the line's ending.
func lineEnd(text string, at int) int {
	if i := strings.IndexByte(text[at:], '\n'); i >= 0 {
		return at + i + 1
	}
	return len(text)
}

func blank(text string) bool { return strings.TrimSpace(text) == "" }

// withFinalNewline ends the last line, if there is one.
func withFinalNewline(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + newline(text)
}
