package export

import (
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/pitwall-dev/pitwall/recordings/internal/digest"
	"github.com/pitwall-dev/pitwall/recordings/internal/fact"
)

// shownBody is how many bytes of a body the page has.
const shownBody = 20_000

//go:embed report.html
var reportHTML string

// writeHTML writes a page with no script and nothing to fetch, so that it is
// safe to open and stays whole when it is mailed.
func writeHTML(j *Job) error {
	steps := map[int64]int{}
	for _, s := range j.All {
		steps[s.Call] = s.N
	}
	run := newReport(j.Run)
	page, err := template.New("report").Funcs(template.FuncMap{
		"label":    label,
		"cause":    func(s digest.Step, c fact.Cause) string { return causeNote(steps, s, c) },
		"took":     took,
		"indented": indented,
		"sent":     func(r digest.Request) string { return run.body(r.RequestBody, shownBody) },
		"received": run.shownAnswer,
		"picture":  func(id string) template.URL { return pictureURL(j.Blob(id)) },
		"tree":     func(page digest.Page) string { return printTree(j.Tree(page)) },
	}).Parse(reportHTML)
	if err != nil {
		return err
	}
	return page.Execute(j.Out, run)
}

// shownAnswer is empty for the pages, scripts and other assets that loaded, which would
// be most of the file.
func (r report) shownAnswer(request digest.Request) string {
	if !request.Failed && request.Type != "Fetch" && request.Type != "XHR" {
		return ""
	}
	return r.received(request, shownBody)
}

// causeNote says what caused something that a step only saw. steps has the calls' numbers.
func causeNote(steps map[int64]int, seen digest.Step, cause fact.Cause) string {
	switch {
	case cause.Background:
		return "in the background"
	case cause.Call != seen.Call && steps[cause.Call] != 0:
		return fmt.Sprintf("from step %d", steps[cause.Call])
	}
	return ""
}

// pictureURL is empty for anything but a bitmap.
func pictureURL(data []byte) template.URL {
	kind := http.DetectContentType(data)
	if !strings.HasPrefix(kind, "image/") || utf8.Valid(data) {
		return ""
	}
	return template.URL("data:" + kind + ";base64," + base64.StdEncoding.EncodeToString(data))
}

func printTree(tree fact.Tree) string {
	var text strings.Builder
	for _, node := range tree.Nodes {
		text.WriteString(strings.Repeat("  ", node.Depth) + node.String() + "\n")
	}
	if tree.Cut {
		text.WriteString("… the rest was not kept\n")
	}
	return text.String()
}
