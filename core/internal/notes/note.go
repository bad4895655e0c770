// Package notes keeps what the human has pointed out until an agent has dealt with it.
package notes

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/reply"
	"github.com/pitwall-dev/pitwall/core/internal/sources"
	"github.com/pitwall-dev/pitwall/recordings"
)

// Note is a comment with what it is about. Programs get it as JSON, and it is stored so.
type Note struct {
	recordings.Note
	Made time.Time `json:"made"`
	// URL is the page that it was made in, if any.
	URL   string `json:"url,omitempty"`
	Marks []Mark `json:"marks,omitempty"`
	// Finding is set for a note about a run, and not about a page.
	Finding *recordings.Finding `json:"finding,omitempty"`
	// Picture is the file that shows the marks.
	Picture string `json:"picture,omitempty"`

	// Near is the agent in whose tab it was made. While that one is connected, no
	// other gets the note unasked.
	Near string `json:"-"`
	// announced is true once a hook has been told that the note waits.
	announced bool
	// unseenEdit is true if the comment has changed since an agent got it.
	unseenEdit bool
}

// Mark is one thing in a page: an element, a piece of text or a region.
type Mark struct {
	// Element is the one that was marked, or the innermost that holds the text or the region.
	recordings.Element
	// Container describes an element that is no more than that: div.card of 3 elements.
	Container string          `json:"container,omitempty"`
	Quote     string          `json:"quote,omitempty"`
	Region    *recordings.Box `json:"region,omitempty"`
	// Tab, like the element's ref, means nothing after a restart, and is then empty.
	Tab  string `json:"tab"`
	URL  string `json:"url"`
	HTML string `json:"html"`
	sources.Origin
	// Styles are those that the page sets, an entry for each rule.
	Styles []string `json:"styles,omitempty"`
	// Unrivalled is true if no other element had a like place in the page.
	Unrivalled bool `json:"unrivalled,omitempty"`
	// Fate is what has become of the element, as of the note's delivery.
	Fate Fate `json:"fate,omitempty"`
}

// Fate says whether a marked element is still in its page. It is empty if it is, untouched.
type Fate string

// The fates.
const (
	FoundAgain Fate = "found_again"
	Gone       Fate = "gone"
	PageClosed Fate = "page_closed"
	Unchecked  Fate = "unchecked"
)

// label names the element, without its ref.
func (m Mark) label() string {
	if m.Container != "" {
		return "container " + ax.Plain(m.Container)
	}
	return reply.Element(ax.Identity{Role: m.Role, Name: m.Name, Context: m.Context})
}

// Subject is the mark for a person.
func (m Mark) Subject() string {
	switch {
	case m.Region != nil:
		return fmt.Sprintf("a region of %.0f×%.0f", m.Region.Width, m.Region.Height)
	case m.Quote != "" && m.Quote != m.Name:
		return ax.Label("text", ax.Clip(m.Quote, 120))
	}
	return m.label()
}

// Words implements reply.Fact.
func (m Mark) Words() string {
	line := m.label()
	if m.Ref != "" {
		line = "[" + m.Ref + "] " + line
	}
	switch r := m.Region; {
	case r != nil:
		line = fmt.Sprintf("the region %.0f,%.0f %.0f×%.0f in %s", r.X, r.Y, r.Width, r.Height, line)
	case m.Quote != "" && m.Quote != m.Name:
		line = "the text " + ax.Quote(m.Quote) + " in " + line
	}
	picked := reply.Picked{Line: line, Tab: cmp.Or(m.Tab, "no open tab"), Locator: m.Locator, Box: m.Box, HTML: m.HTML}
	lines := append([]string{picked.Words()}, m.Lines()...)
	for _, styles := range m.Styles {
		lines = append(lines, "styles: "+ax.Plain(styles))
	}
	if m.Fate != "" {
		lines = append(lines, m.Fate.words())
	}
	return strings.Join(lines, "\n")
}

func (f Fate) words() string {
	switch f {
	case FoundAgain:
		return "The page has been reloaded or updated since; this is the element as found again."
	case Gone:
		return "The element is gone from the page; this is how it was."
	case PageClosed:
		return "Its page is no longer open; this is how it was."
	default:
		return "The page did not answer, so the element may have changed since."
	}
}

// Words implements reply.Fact.
func (n Note) Words() string {
	lines := []string{"Note " + n.ID + " from the human: " + cmp.Or(ax.Plain(n.Comment), "(no comment)")}
	if len(n.Marks) == 0 && n.URL != "" {
		lines = append(lines, "page: "+reply.URL(n.URL))
	}
	url := ""
	for _, m := range n.Marks {
		if m.URL != url {
			url = m.URL
			lines = append(lines, "page: "+reply.URL(url))
		}
		lines = append(lines, m.Words())
	}
	if n.Finding != nil {
		lines = append(lines, findingInWords(n.Finding)...)
	}
	if n.Picture != "" {
		lines = append(lines, "picture: "+n.Picture)
	}
	return strings.Join(lines, "\n")
}

func findingInWords(f *recordings.Finding) []string {
	lines := []string{"It is about this, as the run recorded it:"}
	for line := range strings.Lines(f.Text) {
		lines = append(lines, "> "+ax.Plain(strings.TrimRight(line, "\r\n")))
	}
	if f.Recording != "" && f.Step > 0 {
		lines = append(lines, fmt.Sprintf("For more: recording id=%s step=%d", ax.Plain(f.Recording), f.Step))
	}
	return lines
}

// Summary is the note on one line.
func (n Note) Summary() string {
	line := n.ID + " " + string(n.State)
	switch {
	case n.State == recordings.NoteResolved:
		line += " by " + n.Agent
	case n.State == recordings.NoteDelivered:
		line += " to " + n.Agent
	case n.To != "":
		line += " for " + n.To
	}
	line += ": " + ax.OneLine(cmp.Or(n.Comment, n.Subject), 200)
	if n.Answer != "" {
		line += " → " + ax.Quote(ax.Clip(n.Answer, 200))
	}
	return line
}

func (n Note) subject() string {
	if n.Finding != nil {
		first, _, _ := strings.Cut(n.Finding.Text, "\n")
		return ax.OneLine(first, 120)
	}
	if len(n.Marks) == 0 {
		return ax.OneLine(n.URL, 120)
	}
	subject := n.Marks[0].Subject()
	if source := n.Marks[0].Source; source.File != "" {
		subject += " (" + source.FileAndLine() + ")"
	}
	if len(n.Marks) > 1 {
		subject += fmt.Sprintf(" and %d more", len(n.Marks)-1)
	}
	return subject
}
