package page

import (
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/recordings"
)

func TestOnlyABlinkingCaretIsPassedOver(t *testing.T) {
	t.Parallel()
	field := recordings.TextRun{Text: "Ada", Focused: true}
	for name, c := range map[string]struct {
		run      recordings.TextRun
		versions string
		next     string
		touches  int
		want     bool
	}{
		"blinking":           {run: field, versions: "on off on", next: "off", want: true},
		"two viewers":        {run: field, versions: "on on off off on on", next: "off", want: true},
		"changed once":       {run: field, versions: "off on", next: "off"},
		"a third picture":    {run: field, versions: "on off on", next: "other"},
		"touched since":      {run: field, versions: "on off on", next: "off", touches: 1},
		"nothing with focus": {run: recordings.TextRun{Text: "Ada"}, versions: "on off on", next: "off"},
	} {
		var b blink
		for version := range strings.FieldsSeq(c.versions) {
			b.note(recordings.Frame{Version: version, Layout: recordings.Layout{Runs: []recordings.TextRun{c.run}}}, 0)
		}
		if got := b.explains("on", c.next, c.touches); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
