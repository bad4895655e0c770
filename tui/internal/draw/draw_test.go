package draw

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
)

func TestLinesKeepTheirWidthAndWrappingLosesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "word", " ", "  ", "漢", "é", "e\u0301", "🙂", "\x1b[31m", "\t", strings.Repeat("x", 40)}
	squash := strings.NewReplacer(" ", "")
	for range 3000 {
		var line Line
		for range 1 + random.IntN(4) {
			var text strings.Builder
			for range random.IntN(12) {
				text.WriteString(pieces[random.IntN(len(pieces))])
			}
			line = line.Add(Good.Span(text.String()))
		}
		width := random.IntN(50)
		if got := line.Fit(width).String(); ansi.StringWidth(got) != width {
			t.Fatalf("%q fitted to %d is %q", line, width, got)
		}
		var joined strings.Builder
		for _, row := range line.Wrap(width+4, 2) {
			if joined.WriteString(row.String()); ansi.StringWidth(row.String()) > width+4 {
				t.Fatalf("%q wrapped to %d has the row %q", line, width+4, row)
			}
		}
		if squash.Replace(joined.String()) != squash.Replace(line.String()) {
			t.Fatalf("%q wrapped to %d became %q", line, width+4, joined.String())
		}
	}
}

func TestWords(t *testing.T) {
	for _, c := range [][2]string{
		{Plain("a\x1b[2J\u202eb\nc\u009b"), "a␛[2Jb c�"},
		{Duration(84 * time.Millisecond), "84ms"},
		{Duration(1234 * time.Millisecond), "1.2s"},
		{Duration(185 * time.Second), "3m05s"},
		{Short(3120), "3.1k"},
		{Short(999_999), "1.0M"},
		{Bytes(41), "41 B"},
		{Bytes(42_000), "42 kB"},
		{Path("http://a:1/x?y", "http://a:1/z"), "/x?y"},
		{Path("https://b/x", "http://a/z"), "b/x"},
		{Path("about:blank", "about:blank"), "about:blank"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestWithoutColourTheSelectionIsStillSeen(t *testing.T) {
	got := NewTheme(colorprofile.ASCII, true).Paint([]Line{{Bad.Span("a")}, Line{Dim.Span("b")}.With(Selected)}, 1).String()
	if want := "a\n\x1b[7mb\x1b[m"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
