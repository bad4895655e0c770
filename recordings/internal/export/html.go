package export

import (
	_ "embed"
	"encoding/base64"
	"html/template"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/pitwall-dev/pitwall/recordings/internal/digest"
	"github.com/pitwall-dev/pitwall/recordings/internal/fact"
)

//go:embed report.html
var reportHTML string

// writeHTML writes a page with no script and nothing to fetch, so that it is
// safe to open and stays whole when it is mailed.
func writeHTML(j *Job) error {
	report, err := template.New("report").Funcs(template.FuncMap{
		"summary":  summary,
		"problems": problems,
		"mark":     mark,
		"took":     took,
		"indented": indented,
		"body":     func(id string) string { return excerpt(string(j.Blob(id)), 20_000) },
		"picture":  func(id string) template.URL { return pictureURL(j.Blob(id)) },
		"tree":     func(page digest.Page) string { return printTree(j.Tree(page)) },
	}).Parse(reportHTML)
	if err != nil {
		return err
	}
	return report.Execute(j.Out, j.Run)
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
