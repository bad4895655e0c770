package reply

import (
	"fmt"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
)

// Selected says what text is selected now.
type Selected struct {
	// Text is its start, and empty if nothing is.
	Text   string
	Length int
}

// Words implements Fact.
func (s Selected) Words() string {
	switch {
	case s.Text == "":
		return "No text is selected any more."
	case strings.HasSuffix(s.Text, "…"):
		return fmt.Sprintf("Selected %s (%d characters)", ax.Quote(s.Text), s.Length)
	}
	return "Selected " + ax.Quote(s.Text)
}

// Formatted says which formats an editor switched on and off.
type Formatted struct {
	// Text is empty if they are for what is typed next.
	Text    string
	On, Off []string
}

// Words implements Fact.
func (f Formatted) Words() string {
	subject := "Text at the caret"
	if f.Text != "" {
		subject = "The selected text " + ax.Quote(f.Text)
	}
	var parts []string
	if len(f.On) > 0 {
		parts = append(parts, "now "+strings.Join(f.On, " and "))
	}
	if len(f.Off) > 0 {
		parts = append(parts, "no longer "+strings.Join(f.Off, " or "))
	}
	return subject + " is " + strings.Join(parts, ", and ")
}

// Look is how an element has come to look different.
type Look struct {
	// Element is nil for the page as a whole.
	Element fmt.Stringer
	Changes []string
}

// Restyled says that an action changed how the page looks, and none of its lines.
type Restyled struct {
	Looks []Look
	More  int
}

// Words implements Fact.
func (r Restyled) Words() string {
	var parts []string
	for _, look := range r.Looks {
		subject := "the page"
		if look.Element != nil {
			subject = look.Element.String()
		}
		parts = append(parts, subject+" ("+ax.Plain(strings.Join(look.Changes, ", "))+")")
	}
	if r.More > 0 {
		parts = append(parts, fmt.Sprintf("%d more", r.More))
	}
	return "Changed in looks only: " + strings.Join(parts, "; ")
}

// UnreadableCanvas says that input went to a canvas that is blank, or that hides its pixels.
type UnreadableCanvas struct{}

// Words implements Fact.
func (UnreadableCanvas) Words() string {
	return "No line changed. Pitwall cannot tell whether the canvas did: use capture_image."
}
