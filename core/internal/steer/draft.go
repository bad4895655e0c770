package steer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/notes"
	"github.com/pitwall-dev/pitwall/core/internal/picture"
)

const (
	maxMarks = 10
	// shownComment is how much of the comment's end fits in the banner.
	shownComment = 70
	shownMarks   = 80
)

// draft is the note that is being made, on the screen and in Chrome alike.
type draft struct {
	// hold is the pick that it answers, or zero.
	hold  int64
	marks []marked
	// comment is what has been typed in Chrome.
	comment []rune
	// gathers is true once a click in Chrome only marks, and Enter sends.
	gathers bool
	// byRegion is true while a drag in Chrome marks a region.
	byRegion bool
	// problem says why the last gesture in Chrome came to nothing.
	problem string
}

// unmark removes the mark of something, and reports whether it had one.
func (d *draft) unmark(at pointed) bool {
	before := len(d.marks)
	d.marks = slices.DeleteFunc(slices.Clone(d.marks), func(m marked) bool { return m.at.isSame(at) })
	return len(d.marks) < before
}

func (d *draft) add(m marked) error {
	if len(d.marks) >= maxMarks {
		return fmt.Errorf("a note takes %d marks at most", maxMarks)
	}
	d.marks = append(d.marks, m)
	d.gathers = true
	d.byRegion = false
	return nil
}

func (d *draft) write(text string) {
	d.gathers = true
	d.comment = append(d.comment, []rune(text)...)
	d.comment = d.comment[:min(len(d.comment), notes.MaxText)]
}

func (d *draft) erase() { d.comment = slices.Clone(d.comment[:max(len(d.comment)-1, 0)]) }

func (d *draft) subjects() []string {
	var subjects []string
	for _, m := range d.marks {
		subjects = append(subjects, m.Subject())
	}
	return subjects
}

func (d *draft) contents() (marks []notes.Mark, jpeg []byte) {
	var pictures [][]byte
	for _, m := range d.marks {
		marks = append(marks, m.Mark)
		pictures = append(pictures, m.picture)
	}
	return marks, picture.Stack(pictures)
}

// banner is what Chrome shows of the picker.
func (d *draft) banner(w *wish) string {
	return strings.TrimSpace(d.problem + "\n" + d.status(w))
}

func (d *draft) status(w *wish) string {
	switch {
	case w.retargets || !d.gathers && w.hold != 0:
		return w.prompt + " — click an element; Esc cancels"
	case !d.gathers:
		return w.prompt + " — click an element, or type a comment first; Esc cancels"
	}
	comment := "▏type a comment"
	if text := strings.TrimSpace(string(d.comment)); text != "" {
		comment = ax.Plain(string(d.comment[max(len(d.comment)-shownComment, 0):])) + "▏"
	}
	how := "click marks, Tab for a region"
	if d.byRegion {
		how = "drag over a region, Tab for elements"
	}
	marks := fmt.Sprintf("%d marked", len(d.marks))
	if len(d.marks) > 0 {
		marks += ": " + ax.Clip(strings.Join(d.subjects(), ", "), shownMarks)
	}
	return marks + "\n" + comment + "\n" + how + "; Enter sends; Esc cancels"
}
