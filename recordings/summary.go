package recordings

import (
	"bytes"
	"cmp"
	"encoding/json"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/pitwall-dev/pitwall/recordings/internal/disk"
)

const (
	summaryVersion = 1
	// summaryStep is how much of a log may go without a summary, and so the most that a list reads of it.
	summaryStep = 64 << 10
	// checkedBytes is how much of a log's end tells it from another.
	checkedBytes = 256
)

// summary adds up the start of a log, so that listing a recording need not read it.
type summary struct {
	Version int `json:"v"`
	// LogSize is how much of the log is added up, and LogEnd the CRC-32 of the last bytes of that.
	LogSize   int64  `json:"log_size"`
	LogEnd    uint32 `json:"log_end"`
	BlobsSize int64  `json:"blobs_size"`

	Calls     int       `json:"calls"`
	Failed    int       `json:"failed"`
	URL       string    `json:"url,omitempty"`
	LastReply time.Time `json:"last_reply,omitzero"`
	Ended     bool      `json:"ended,omitempty"`
	LeftOut   LeftOut   `json:"left_out,omitzero"`
	// AgentError is true if a notice told of an error of the agent's own, as a replay does of each divergence.
	AgentError bool `json:"agent_error,omitempty"`
}

func (s *summary) add(e Event) {
	switch {
	case e.Kind == KindEnd:
		s.Ended = true
	case e.Kind == KindNotice && e.Notice != nil:
		s.LeftOut = cmp.Or(e.Notice.LeftOut, s.LeftOut)
		if e.Agent != "" && e.Notice.Level == "error" {
			s.AgentError = true
		}
	case e.Kind == KindReply && e.Reply != nil && e.Parent == 0:
		s.Calls++
		if e.Reply.Code != "" {
			s.Failed++
		}
		if s.URL == "" && e.Reply.URL != "about:blank" {
			s.URL = e.Reply.URL
		}
		s.LastReply = e.Time
	}
}

// addLines adds up what can be read of a log. Decoding takes nearly all of the time, so
// of the replies that only add to the count, it is done for the last alone.
func (s *summary) addLines(log io.Reader) {
	var undecoded []byte
	decode := func(line []byte) {
		if e, err := decodeEvent(line); err == nil {
			s.add(e)
		}
	}
	_ = eachLine(log, func(_ int, line []byte, whole bool) error {
		switch kind := kindOf(line); {
		case kind == KindReply && whole && s.URL != "" && isPlainReply(line):
			if len(undecoded) > 0 {
				s.Calls++
			}
			undecoded = append(undecoded[:0], line...)
		case kind == KindReply, kind == KindEnd, kind == KindNotice:
			decode(undecoded)
			undecoded = undecoded[:0]
			decode(line)
		}
		return nil
	})
	decode(undecoded)
}

// kindOf reads a line's own kind, which comes before any payload.
func kindOf(line []byte) Kind {
	_, rest, _ := bytes.Cut(line, []byte(`"kind":"`))
	kind, _, _ := bytes.Cut(rest, []byte(`"`))
	return Kind(kind)
}

// isPlainReply is sure that a reply is no failure, and not that of a plan's step.
func isPlainReply(line []byte) bool {
	return !bytes.Contains(line, []byte(`"code":`)) && !bytes.Contains(line, []byte(`"parent":`))
}

// save writes the summary of a log that is long enough to need one. It only saves
// time, so a failure is passed over.
func (s summary) save(folder string) {
	if s.LogSize < summaryStep {
		_ = os.Remove(filepath.Join(folder, disk.SummaryFile)) // the log may have been longer
		return
	}
	s.Version = summaryVersion
	s.LogEnd = logEnd(folder, s.LogSize)
	_ = disk.WriteSummary(folder, marshal(s))
}

// logEnd is zero for a log that is shorter than size.
func logEnd(folder string, size int64) uint32 {
	log, err := os.Open(filepath.Join(folder, eventsFile))
	if err != nil {
		return 0
	}
	defer log.Close()
	end := make([]byte, checkedBytes)
	if _, err := log.ReadAt(end, size-checkedBytes); err != nil {
		return 0
	}
	return crc32.ChecksumIEEE(end)
}

// savedSummary is the zero value unless the folder has one that fits its log.
func savedSummary(folder string) (s summary) {
	data, err := os.ReadFile(filepath.Join(folder, disk.SummaryFile))
	if err != nil || json.Unmarshal(data, &s) != nil || s.Version != summaryVersion {
		return summary{}
	}
	if s.LogEnd == 0 || s.LogEnd != logEnd(folder, s.LogSize) {
		return summary{}
	}
	return s
}

// summarise reads only what the saved summary does not cover. A recording that is over
// gets a summary of the whole, so that an older or a cut one is read once.
func summarise(folder string, live bool) summary {
	s := savedSummary(folder)
	log, err := os.Open(filepath.Join(folder, eventsFile))
	if err != nil {
		return s
	}
	defer log.Close()
	stat, err := log.Stat()
	if err != nil || stat.Size() <= s.LogSize {
		return s
	}
	if !live || s.LogSize == 0 {
		s.BlobsSize = disk.BlobsSize(folder)
	}
	s.addLines(io.NewSectionReader(log, s.LogSize, stat.Size()-s.LogSize))
	s.LogSize = stat.Size()
	if !live {
		s.save(folder)
	}
	return s
}
