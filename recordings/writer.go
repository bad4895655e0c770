package recordings

import "github.com/pitwall-dev/pitwall/recordings/internal/disk"

// writer is one open recording, with its summary and its bounds. The log's lock guards what it adds to disk.Writer.
type writer struct {
	*disk.Writer
	summary summary
	thinner *thinner
	// told is how much had been left out at the last notice of it.
	told int
}

func (w *writer) write(e Event, line []byte) error {
	w.thinner.full = w.thinner.full || w.LogSize()+w.BlobsSize() > fullSize
	if !w.thinner.keeps(e) {
		return nil
	}
	w.summary.add(e)
	return w.Write(line)
}

func (w *writer) flush() error {
	if err := w.Flush(); err != nil {
		return err
	}
	if w.LogSize()-w.summary.LogSize >= summaryStep {
		w.saveSummary()
	}
	return nil
}

// saveSummary follows a flush.
func (w *writer) saveSummary() {
	w.summary.LogSize = w.LogSize()
	w.summary.BlobsSize = w.BlobsSize()
	w.summary.save(w.Folder)
}

func (w *writer) close() error {
	if w.Flush() == nil { // Close reports the error again
		w.saveSummary()
	}
	return w.Close()
}
