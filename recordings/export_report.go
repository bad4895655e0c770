package recordings

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html/template"
	"net/http"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/recordings/internal/loose"
)

//go:embed report.html
var reportHTML string

// html writes a page with no script and nothing to fetch, so that it is safe to
// open and stays whole when it is mailed.
func (x *export) html() error {
	t, err := template.New("report").Funcs(template.FuncMap{
		"problems": problems, "mark": mark, "took": took, "indented": indented, "outcome": Step.outcome,
		"short":  func(s Step, address string) string { return loose.Short(address, s.home) },
		"status": status,
		"failed": Exchange.Failed, "notes": x.notes,
		"body": func(id BlobID) string { return excerpt(string(x.blob(id)), 20_000) },
		"tree": func(id BlobID) string {
			return strings.TrimLeft(strings.NewReplacer("\n+", "\n", "\n-", "\n").Replace("\n"+string(x.blob(id))), "\n")
		},
		"picture": func(id BlobID) template.URL {
			data := x.blob(id)
			if !isPicture(data) {
				return ""
			}
			return template.URL("data:" + http.DetectContentType(data) + ";base64," + base64.StdEncoding.EncodeToString(data))
		},
	}).Parse(reportHTML)
	if err != nil {
		return err
	}
	return t.Execute(x.out, object{"Run": x.from.Run(), "Steps": x.steps, "Summary": x.summary()})
}

func (x *export) summary() string {
	t, troubled := total(x.steps), 0
	for _, s := range x.steps {
		if len(problems(s)) > 0 {
			troubled++
		}
	}
	text := fmt.Sprintf("calls: %d · with problems: %d · time in calls: %s · tokens: ~%d", t.Calls, troubled, took(t.Time), t.Tokens)
	if len(x.events) > 0 {
		text = x.events[0].Agent + " · " + x.events[0].Time.Format("2 Jan 2006 15:04 MST") + " · " + text
	}
	return text
}

func status(x Exchange) string {
	if x.Status != 0 {
		return fmt.Sprint(x.Status)
	}
	return cmp.Or(x.Failure, pending)
}

// problems lists what went wrong in a step.
func problems(s Step) (found []string) {
	if s.outcome() != "ok" {
		found = append(found, s.outcome())
	}
	if s.Reply == nil || s.plan {
		return found
	}
	for _, x := range s.Reply.Effects.Requests {
		if x.Failed() {
			found = append(found, x.Method+" "+loose.Short(x.URL, s.home)+" "+status(x))
		}
	}
	return append(found, s.Reply.Effects.Errors...)
}

func mark(s Step) string {
	switch {
	case s.outcome() != "ok":
		return "✗"
	case len(problems(s)) > 0:
		return "!"
	}
	return "✓"
}

func took(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%d ms", d.Milliseconds())
	}
	return fmt.Sprintf("%.1f s", d.Seconds())
}

func indented(doc json.RawMessage) string {
	var out bytes.Buffer
	if json.Indent(&out, doc, "", "  ") != nil {
		return string(doc)
	}
	return out.String()
}

func excerpt(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + fmt.Sprintf("… (%d more bytes)", len(text)-limit)
}
