// Package reply puts what a call caused into words for a model. It does no I/O
// and keeps no state, and nothing reads its words to learn what happened.
package reply

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
)

// Fact is one thing that a reply tells.
type Fact interface {
	// Words are one line or more, without a final line break. They are empty if
	// there is nothing to say.
	Words() string
}

// Words puts facts into words, an entry for each that has any.
func Words(facts []Fact) []string {
	var all []string
	for _, fact := range facts {
		if words := fact.Words(); words != "" {
			all = append(all, words)
		}
	}
	return all
}

// Text is a fact that is words already: a tool's remark, or the human's message.
type Text string

// Words implements Fact.
func (t Text) Words() string { return string(t) }

// Texts makes a fact of each line.
func Texts(lines []string) []Fact {
	facts := make([]Fact, len(lines))
	for i, line := range lines {
		facts[i] = Text(line)
	}
	return facts
}

// URL is an address as a reply shows it.
func URL(address string) string { return ax.Plain(ax.Clip(address, 300)) }

// URLFrom leaves out the origin where it is that of page.
func URLFrom(page, address string) string {
	here, err := url.Parse(page)
	if err != nil || here.Host == "" {
		return URL(address)
	}
	if path, ok := strings.CutPrefix(URL(address), here.Scheme+"://"+here.Host+"/"); ok {
		return "/" + path
	}
	return URL(address)
}

// Element names an element without its ref, which means nothing to a person.
func Element(what ax.Identity) string {
	text := ax.Label(what.Role, ax.Clip(what.Name, 120))
	if what.Context != "" {
		text += " in " + ax.Plain(what.Context)
	}
	return text
}

// Because ends a sentence with the human's reason, if they gave one.
func Because(reason string) string {
	if reason == "" {
		return "."
	}
	return ": " + ax.Quote(reason) + "."
}

// Printable leaves valid UTF-8 in which nothing but a line break or a tab moves
// or reorders text. The rest is escaped as in JSON, so a value stays what it was.
func Printable(text string) string {
	text = strings.ToValidUTF8(text, "\uFFFD")
	if !strings.ContainsFunc(text, isUnfit) {
		return text
	}
	var fit strings.Builder
	for _, r := range text {
		if isUnfit(r) {
			fmt.Fprintf(&fit, `\u%04x`, r)
		} else {
			fit.WriteRune(r)
		}
	}
	return fit.String()
}

func isUnfit(r rune) bool { return r != '\n' && r != '\t' && (ax.Breaks(r) || ax.Reorders(r)) }
