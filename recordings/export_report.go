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
	"unicode"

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
		"failed": failed, "notes": x.notes,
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

func failed(x Exchange) bool { return x.Status >= 400 || x.Failure != "" }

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
		if failed(x) {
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

// markdown writes a bug report: the steps, then each problem in full. All that
// came from a page is in code spans and blocks, where it cannot become markup.
func (x *export) markdown() error {
	fmt.Fprintf(x.out, "# Run %s\n\n%s\n\n", code(x.from.Run().ID), code(x.summary()))
	var browser string
	for _, e := range x.events {
		if e.State != nil {
			browser = cmp.Or(e.State.Browser, browser)
		}
	}
	if browser != "" {
		fmt.Fprintf(x.out, "Browser: %s\n\n", code(browser))
	}
	fmt.Fprint(x.out, "## Steps\n\n")
	for _, s := range x.steps {
		fmt.Fprintf(x.out, "%d. %s %s", s.N, mark(s), code(s.String()))
		if s.Human {
			fmt.Fprint(x.out, " (by the human)")
		}
		if args := s.ownArgs(); len(s.elements()) > 0 && len(s.args()) > 1 && s.Tool != "click" || len(s.elements()) == 0 && args != "{}" {
			fmt.Fprint(x.out, " ", code(excerpt(args, 300)))
		}
		fmt.Fprintln(x.out)
		for _, p := range problems(s) {
			fmt.Fprintf(x.out, "%*s- %s\n", len(fmt.Sprint(s.N))+2, "", code(excerpt(p, 300)))
		}
	}
	for _, s := range x.steps {
		if len(problems(s)) > 0 && s.Reply != nil {
			x.markdownProblem(s)
		}
	}
	fmt.Fprint(x.out, "\n## About this report\n\n")
	for _, note := range x.notes() {
		fmt.Fprintf(x.out, "- %s\n", code(note))
	}
	return nil
}

func (x *export) markdownProblem(s Step) {
	fmt.Fprintf(x.out, "\n## Step %d: %s\n\n", s.N, code(s.String()))
	if s.Target != nil && s.Target.URL != "" {
		fmt.Fprintf(x.out, "On %s.\n\n", code(s.Target.URL))
	}
	fmt.Fprint(x.out, block(s.Reply.Text))
	for _, r := range s.Requests {
		if !failed(r.Exchange) {
			continue
		}
		fmt.Fprintf(x.out, "\n%s\n", code(r.Method+" "+r.URL+" "+status(r.Exchange)))
		if body := x.blob(r.RequestBody); body != nil {
			fmt.Fprint(x.out, "\nSent:\n\n", block(excerpt(string(body), 2000)))
		}
		if body := x.blob(r.ResponseBody); body != nil {
			fmt.Fprint(x.out, "\nReceived:\n\n", block(excerpt(string(body), 2000)))
		}
	}
}

// fence is more backticks in a row than text has.
func fence(text string, least int) string {
	run := 0
	for _, c := range text {
		if run++; c != '`' {
			run = 0
		}
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}

func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}

func code(text string) string {
	text = strings.Join(strings.Fields(printable(text)), " ")
	ticks := fence(text, 1)
	if len(ticks) > 1 || text == "" {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

func block(text string) string {
	text = strings.TrimRight(printable(text), "\n")
	ticks := fence(text, 3)
	return ticks + "text\n" + text + "\n" + ticks + "\n"
}
