package recordings

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
)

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
		if !r.Failed() {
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
