package export

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"github.com/pitwall-dev/pitwall/recordings/internal/digest"
)

// How many bytes of a text a bug report quotes.
const (
	quotedLine  = 400
	quotedBlock = 2000
)

// markdown writes a bug report. All that came from a page is in code spans and
// blocks, where it cannot become markup.
type markdown struct {
	report
	job *Job
}

// writeMarkdown writes the problems in brief, the steps, and then each problem in full.
func writeMarkdown(j *Job) error {
	m := markdown{report: newReport(j.Run), job: j}
	m.printf("# Run %s\n\n%s\n", code(j.ID), code(m.Summary()))
	if j.Browser != "" {
		m.printf("\nBrowser: %s\n", code(j.Browser))
	}
	m.problems("Problems", false)
	m.problems("In the background", true)
	m.printf("\n## Steps\n\n")
	address := ""
	for i, s := range j.Steps {
		// A list counts on from its first number, so a gap must begin a new one.
		if i > 0 && s.N != j.Steps[i-1].N+1 {
			m.printf("\n…\n\n")
		}
		m.step(s, address)
		if s.Reply != nil {
			address = cmp.Or(s.Reply.URL, address)
		}
	}
	for _, s := range j.Steps {
		m.details(s)
	}
	m.printf("\n## About this report\n\n")
	for _, note := range j.Notes() {
		m.printf("- %s\n", code(note))
	}
	return nil
}

func (m markdown) printf(format string, args ...any) { fmt.Fprintf(m.job.Out, format, args...) }

func (m markdown) problems(heading string, background bool) {
	var list strings.Builder
	for _, p := range m.Problems {
		first := p.First()
		if first.Background != background {
			continue
		}
		fmt.Fprintf(&list, "- Step %d", first.Step)
		if !background {
			fmt.Fprintf(&list, ", %s", code(m.Step(first.Step).Title))
		}
		fmt.Fprintf(&list, ": %s", code(first.Text))
		if p.Circumstances() != "" {
			fmt.Fprintf(&list, " (%s)", p.Circumstances())
		}
		list.WriteString("\n")
	}
	if list.Len() > 0 {
		m.printf("\n## %s\n\n%s", heading, &list)
	}
}

// step says which page a step is on, unless that is the address that the reader is at.
func (m markdown) step(s digest.Step, address string) {
	number := fmt.Sprintf("%d. ", s.N)
	m.printf("%s%s %s", number, m.Mark(s), code(s.Title))
	if s.Human {
		m.printf(" (by the human)")
	}
	if s.Inferred {
		m.printf(" (inferred)")
	}
	if values(s) != "" {
		m.printf(" %s", code(excerpt(values(s), quotedBlock)))
	}
	m.printf("\n")
	item := func(label, text string) {
		if text != "" {
			m.printf("%*s- %s%s\n", len(number), "", label, code(excerpt(text, quotedLine)))
		}
	}
	if startsAt(s) != address && s.Address == "" && !s.Plan {
		item("On ", startsAt(s))
	}
	if len(s.Elements) == 1 && s.Elements[0].Target != s.Elements[0].String() {
		item("Element: ", s.Elements[0].Target)
	}
	for _, line := range s.Thought {
		item("", line)
	}
	item("Why: ", s.Why)
	for _, decision := range s.Decisions {
		item("The human: ", decision)
	}
	if s.Reply != nil && s.Reply.Navigated && !s.Plan && s.Reply.URL != s.Address {
		item("Leads to ", s.Short(s.Reply.URL))
	}
	for _, at := range m.Caused(s) {
		item("Problem: ", at.Text)
	}
}

// startsAt is the address of a step's page. One that was refused has only its reply's.
func startsAt(s digest.Step) string {
	if s.StartURL == "" && s.Reply != nil && !s.Reply.Navigated {
		return s.Reply.URL
	}
	return s.StartURL
}

// details has the reply and the evidence, for a step that was the first to cause a problem.
func (m markdown) details(s digest.Step) {
	var firsts []Occurrence
	for _, p := range m.Problems {
		if p.First().Step == s.N && !p.First().Background {
			firsts = append(firsts, p.First())
		}
	}
	if len(firsts) == 0 {
		return
	}
	m.printf("\n## Step %d: %s\n", s.N, code(s.Title))
	if startsAt(s) != "" {
		m.printf("\nOn %s", code(startsAt(s)))
		if s.Page.Width > 0 {
			m.printf(", at %d×%d", s.Page.Width, s.Page.Height)
		}
		m.printf(".\n")
	}
	switch {
	case s.Reply == nil:
	case s.Reply.Navigated && s.Outcome == digest.OK:
		// The reply is then a view of the whole new page.
		m.quote("The new page says", strings.Join(append([]string{s.Reply.Title}, s.Reply.Alerts...), "\n"))
	default:
		m.quote("The agent was told", excerpt(s.Reply.Text, quotedBlock))
	}
	for _, at := range firsts {
		m.evidence(at)
	}
}

func (m markdown) evidence(at Occurrence) {
	if r := at.Request; r != nil {
		m.printf("\n%s\n", code(label(*r, r.URL)))
		m.quote("Sent", m.body(r.RequestBody, quotedBlock))
		m.quote("Received", m.received(*r, quotedBlock))
	}
	if message := at.Console; message != nil {
		heading := "Console"
		if message.Source != "" {
			heading += ", from " + code(message.Source)
		}
		m.quote(heading, excerpt(message.Text, quotedBlock))
		for _, object := range message.Objects {
			m.quote("Logged with it", excerpt(indented(object), quotedBlock))
		}
	}
}

func (m markdown) quote(heading, text string) {
	if text != "" {
		m.printf("\n%s:\n\n%s", heading, block(text))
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
