package export

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/pitwall-dev/pitwall/recordings/internal/digest"
	"github.com/pitwall-dev/pitwall/recordings/internal/fact"
)

// writeMarkdown writes a bug report: the steps, then each problem in full. All
// that came from a page is in code spans and blocks, where it cannot become markup.
func writeMarkdown(j *Job) error {
	fmt.Fprintf(j.Out, "# Run %s\n\n%s\n\n", code(j.ID), code(summary(j.Run)))
	if j.Browser != "" {
		fmt.Fprintf(j.Out, "Browser: %s\n\n", code(j.Browser))
	}
	fmt.Fprint(j.Out, "## Steps\n\n")
	for _, s := range j.Steps {
		markdownStep(j, s)
	}
	for _, s := range j.Steps {
		if len(problems(s)) > 0 && s.Reply != nil {
			markdownProblem(j, s)
		}
	}
	if len(j.Background) > 0 {
		fmt.Fprint(j.Out, "\n## In the background\n\n")
	}
	for _, problem := range j.Background {
		fmt.Fprintf(j.Out, "- %s\n", code(excerpt(problem, 300)))
	}
	fmt.Fprint(j.Out, "\n## About this report\n\n")
	for _, note := range j.Notes() {
		fmt.Fprintf(j.Out, "- %s\n", code(note))
	}
	return nil
}

func markdownStep(j *Job, s digest.Step) {
	number := fmt.Sprintf("%d. ", s.N)
	fmt.Fprint(j.Out, number, mark(s), " ", code(s.Title))
	if s.Human {
		fmt.Fprint(j.Out, " (by the human)")
	}
	if argsSayMore(s) {
		fmt.Fprint(j.Out, " ", code(excerpt(s.OwnArgs(), 300)))
	}
	fmt.Fprintln(j.Out)
	for _, problem := range problems(s) {
		fmt.Fprintf(j.Out, "%*s- %s\n", len(number), "", code(excerpt(problem, 300)))
	}
}

// argsSayMore is false where a step's title has all that its arguments do.
func argsSayMore(s digest.Step) bool {
	if len(s.Elements) == 0 {
		return s.OwnArgs() != "{}"
	}
	onlyClicks := len(s.Intent.Operations) == 1 && s.Intent.Does(fact.DoClick)
	return len(digest.Decode(s.Args)) > 1 && !onlyClicks
}

func markdownProblem(j *Job, s digest.Step) {
	fmt.Fprintf(j.Out, "\n## Step %d: %s\n\n", s.N, code(s.Title))
	if s.StartURL != "" {
		fmt.Fprintf(j.Out, "On %s.\n\n", code(s.StartURL))
	}
	fmt.Fprint(j.Out, block(s.Reply.Text))
	for _, r := range s.Requests {
		if r.Failed {
			fmt.Fprintf(j.Out, "\n%s\n", code(r.Method+" "+r.URL+" "+r.Result()))
			markdownBody(j, "Sent", j.Blob(r.RequestBody))
			markdownBody(j, "Received", j.Blob(r.ResponseBody))
		}
	}
}

func markdownBody(j *Job, heading string, body []byte) {
	if body != nil {
		fmt.Fprintf(j.Out, "\n%s:\n\n%s", heading, block(excerpt(string(body), 2000)))
	}
}

// fence is more backticks in a row than text has.
func fence(text string, least int) string {
	run := 0
	for _, c := range text {
		run++
		if c != '`' {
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
