package reply

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/recordings"
)

func control(role, name, value, states string) ax.Node {
	return ax.Node{Kind: ax.Control, Role: role, Name: name, Value: value, States: states}
}

func TestWording(t *testing.T) {
	t.Parallel()
	changed := func(was, now ax.Node) Change {
		return Change{Change: ax.Change{Op: ax.Changed, Node: now, Was: was}, Ref: "e2"}
	}
	here := Place{URL: "http://shop/", Tab: "t1"}
	for want, fact := range map[string]Fact{
		`CHANGED [e2] checkbox "Gift" (no longer checked)`: changed(control("checkbox", "Gift", "", "checked"), control("checkbox", "Gift", "", "")),
		`CHANGED [e2] textbox "Note" value=""`:             changed(control("textbox", "Note", "hi", ""), control("textbox", "Note", "", "")),
		`REMOVED [e3] textbox "Note"`: Change{
			Change: ax.Change{Op: ax.Removed, Node: control("textbox", "Note", "hi", "disabled")}, Ref: "e3",
		},
		"POST /save 204":            OnlyRequest{Request: recordings.Exchange{Method: "POST", URL: "http://shop/save", Status: 204}, Page: "http://shop/a"},
		"POST http://bank/save 204": OnlyRequest{Request: recordings.Exchange{Method: "POST", URL: "http://bank/save", Status: 204}, Page: "http://shop/a"},
		"ambiguous: Two match. Nothing was done.\n[e1] link": Failure{Code: fault.Ambiguous, Message: "Two match.\n[e1] link", Page: NothingDone},
		"http://shop/ · t1\nNo line matches \"tyre\".":       View{Place: here, Query: "tyre"},
		"http://shop/ · t1\nNothing to show: it is empty.":   View{Place: here, Filter: ax.Interactive, Blank: ax.Blank{Reason: "empty"}},
		"": Diff{},
	} {
		if got := fact.Words(); got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}

// kept is an Overflow that remembers the last text that it was given.
type kept struct{ rest string }

func (k *kept) Keep(rest string) (string, string) {
	k.rest = rest
	return "view_page", "c1"
}

func (*kept) Save(string) (string, error) { return "file", nil }

func TestACutTextFitsAndLosesNothing(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"word ", "é", "日本語", "\n", strings.Repeat("x", 90)}
	for range 300 {
		text := "a"
		for range random.IntN(400) {
			text += pieces[random.IntN(len(pieces))]
		}
		text += "z"
		limit := ax.Budget{Chars: 300 + random.IntN(2000), Lines: 5 + random.IntN(50)}
		var overflow kept
		got := Join(text, "", limit, &overflow)
		if utf8.RuneCountInString(got) > limit.Chars || countLines(got) > limit.Lines || !utf8.ValidString(got) {
			t.Fatalf("%q does not fit %+v", got, limit)
		}
		shown, _, _ := strings.Cut(got, "\n… ")
		if shown+overflow.rest != text && shown+"\n"+overflow.rest != text {
			t.Fatalf("%q and %q are not %q", shown, overflow.rest, text)
		}
	}
}
