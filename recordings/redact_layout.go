package recordings

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings/internal/redact"
)

// layoutStart is how a Layout begins in JSON.
var layoutStart = []byte(`{"width":`)

// acrossRuns hides the known secrets that lie across the runs of a Layout in JSON,
// as one does that wraps over lines or is spread over elements. Any other document
// is returned as it is.
func (r *Redactor) acrossRuns(doc []byte) []byte {
	if !bytes.HasPrefix(doc, layoutStart) {
		return doc
	}
	var layout Layout
	decoder := json.NewDecoder(bytes.NewReader(doc))
	decoder.DisallowUnknownFields()
	if decoder.Decode(&layout) != nil {
		return doc
	}
	// The runs do not say whether a space stood between them, so both are tried.
	spaced := hideAcross(layout.Runs, " ", r.all().Known)
	joined := hideAcross(layout.Runs, "", r.all().Known)
	if !spaced && !joined {
		return doc
	}
	return marshal(layout)
}

// hideAcross redacts the runs as one text, and reports whether that changed any.
func hideAcross(runs []TextRun, separator string, hide func(string) string) bool {
	var whole strings.Builder
	starts := make([]int, len(runs))
	for i, run := range runs {
		if i > 0 && run.continues(runs[i-1]) {
			starts[i] = starts[i-1]
			continue
		}
		starts[i] = whole.Len()
		whole.WriteString(run.Text + separator)
	}
	edits := editsBetween(whole.String(), hide(whole.String()))
	for i, run := range runs {
		runs[i].Text = edited(run.Text, starts[i], edits)
	}
	return len(edits) > 0
}

// continues is true of a run that shows the next part of the same text.
func (r TextRun) continues(before TextRun) bool {
	return r.Text == before.Text && r.Part[0] > before.Part[0]
}

// edit puts a stand-in in place of the bytes from start to end.
type edit struct {
	start, end int
	standIn    string
}

// editsBetween finds where the stand-ins of a redacted text came from.
func editsBetween(text, redacted string) []edit {
	if text == redacted {
		return nil
	}
	kept := redact.StandIn.Split(redacted, -1)
	standIns := redact.StandIn.FindAllString(redacted, -1)
	var edits []edit
	at := len(kept[0])
	for i, standIn := range standIns {
		next := kept[i+1]
		end := len(text) - len(next)
		if i < len(standIns)-1 {
			end = at + max(strings.Index(text[at:], next), 0)
		}
		edits = append(edits, edit{start: at, end: end, standIn: standIn})
		at = min(end+len(next), len(text))
	}
	return edits
}

// edited is what becomes of the part of a text that begins at start. A stand-in
// goes to the part in which its secret began.
func edited(part string, start int, edits []edit) string {
	var out strings.Builder
	done := 0
	for _, e := range edits {
		from := e.start - start
		to := e.end - start
		if to < 0 || from >= len(part) {
			continue
		}
		if from >= done {
			out.WriteString(part[done:from] + e.standIn)
		}
		done = min(max(to, done), len(part))
	}
	return out.String() + part[done:]
}
