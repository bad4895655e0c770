package disk

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
)

// Renames leads from the ids of blobs to those of their revised content.
type Renames map[string]string

// Latest follows an id through every revision.
func (r Renames) Latest(id string) string {
	for r[id] != "" {
		id = r[id]
	}
	return id
}

// Apply returns a line of JSON with the latest id in place of each old one.
func (r Renames) Apply(line []byte) []byte {
	const idSize = 64
	if len(r) == 0 {
		return line
	}
	for part := range bytes.SplitSeq(line, []byte(`"`)) {
		if len(part) == idSize && r[string(part)] != "" {
			line = bytes.ReplaceAll(line, part, []byte(r.Latest(string(part))))
		}
	}
	return line
}

// ReviseBlobs stores what revise makes of each blob that is text, where that
// differs, and notes it in renames. The old blobs stay until Rewrite.
func (w *Writer) ReviseBlobs(revise func([]byte) []byte, renames Renames) error {
	for key := range w.texts.Range {
		id := key.(string)
		data, err := ReadBlob(os.DirFS(w.Folder), id)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return err
		}
		revised := revise(data)
		if bytes.Equal(revised, data) {
			continue
		}
		renames[id] = BlobID(revised)
		if err := w.PutBlob(renames[id], revised, true); err != nil {
			return err
		}
	}
	return nil
}

// AnyLine reports whether matches is true of a line that has been flushed.
func (w *Writer) AnyLine(matches func(line []byte) bool) (found bool, err error) {
	err = w.eachLine(func(line []byte) { found = found || matches(line) })
	return found, err
}

func (w *Writer) eachLine(visit func(line []byte)) error {
	file, err := os.Open(w.logPath())
	if err != nil {
		return err
	}
	defer file.Close()
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, math.MaxInt)
	for lines.Scan() {
		visit(lines.Bytes())
	}
	return lines.Err()
}

// Rewrite replaces the log, whole or not at all, by what revise makes of its
// lines. It then removes the blobs that were renamed.
func (w *Writer) Rewrite(revise func(line []byte) []byte, renames Renames) error {
	if err := w.Flush(); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Join(w.Folder, BlobsDir), "partial-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	out := bufio.NewWriterSize(draft, bufferSize)
	err = w.eachLine(func(line []byte) {
		_, _ = out.Write(revise(line)) // the error is sticky
		_ = out.WriteByte('\n')
	})
	if err := cmp.Or(err, out.Flush(), draft.Close()); err != nil {
		return err
	}
	// Windows does not replace a file that is open.
	if err := cmp.Or(w.file.Close(), os.Rename(draft.Name(), w.logPath()), w.openLog()); err != nil {
		return err
	}
	for id := range renames {
		if _, ours := w.texts.LoadAndDelete(id); ours {
			err = errors.Join(err, os.Remove(filepath.Join(w.Folder, BlobName(id))))
		}
	}
	w.blobsSize.Store(BlobsSize(w.Folder))
	return err
}
