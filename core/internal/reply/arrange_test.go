package reply

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
)

var kinds = map[string]ax.Kind{
	"text": ax.Text, "heading": ax.Note, "alert": ax.Note, "dialog": ax.Note, "row": ax.Row,
	"region": ax.Structure, "navigation": ax.Structure, "button": ax.Control, "link": ax.Control,
}

// page reads lines of the form "key role name", indented by depth. A line is in view
// unless it ends in "~".
func page(lines ...string) ax.Tree {
	var tree ax.Tree
	for _, line := range lines {
		n := ax.Node{Depth: len(line) - len(strings.TrimLeft(line, " ")), InView: !strings.HasSuffix(line, "~")}
		fields := strings.SplitN(strings.Trim(line, " ~")+" ", " ", 3)
		n.ID.Key, _ = strconv.Atoi(fields[0])
		n.Role = fields[1]
		n.Kind = kinds[n.Role]
		n.Name = strings.TrimSpace(fields[2])
		tree = append(tree, n)
	}
	return tree
}

// repeat numbers a line's key from first, and its name from zero.
func repeat(count, first int, format string) []string {
	lines := make([]string, count)
	for i := range lines {
		lines[i] = fmt.Sprintf(format, first+i, i)
	}
	return lines
}

func withRefs(changes []ax.Change) []Change {
	var all []Change
	for _, change := range changes {
		c := Change{Change: change}
		if change.Node.Kind == ax.Control {
			c.Ref = fmt.Sprint("e", change.Node.ID.Key)
		}
		all = append(all, c)
	}
	return all
}

func told(changes []ax.Change, focus Focus) string {
	diff := Arrange(withRefs(changes), focus)
	diff.Cursor = "c1"
	return strings.Join(Words([]Fact{diff, Earlier(diff.Earlier(func(call int64) int { return int(call) }))}), "\n")
}

func TestADiffPutsTheImportantThingFirst(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("All the same words. ", 20)
	for name, c := range map[string]struct {
		before, after []string
		want          string
	}{
		"a text says what it was and whose it is": {
			before: []string{"1 heading Backups", "2 text PENDING", "3 heading Billing", "4 text PENDING"},
			after:  []string{"1 heading Backups", "2 text PENDING", "3 heading Billing", "4 text FAILED"},
			want:   `CHANGED text "PENDING" → "FAILED" in "Billing"`,
		},
		"also if it was rendered again, and not by a heading elsewhere": {
			before: []string{"1 navigation", " 2 heading Menu", "3 text Total", "4 text 12"},
			after:  []string{"1 navigation", " 2 heading Menu", "3 text Total", "9 text 15"},
			want:   `CHANGED text "12" → "15" after "Total"`,
		},
		"a long text shows where it differs": {
			before: []string{"1 text " + long + "Yes"},
			after:  []string{"1 text " + long + "No"},
			want:   `CHANGED text "…same words. Yes" → "…same words. No"`,
		},
		"a control keeps its form": {
			before: []string{"1 button Follow"},
			after:  []string{"1 button Unfollow"},
			want:   `CHANGED [e1] button "Unfollow" (was "Follow")`,
		},
		"a dialog comes before a flood": {
			after: append(repeat(900, 10, "%d text Line %d of the file"), "1 dialog Done", " 2 button Review"),
			want:  "NEW dialog \"Done\"\nNEW [e2] button \"Review\"\nNEW 900 lines like text \"Line 0 of the file\" (cursor=c1)",
		},
		"what is in view comes before what is not": {
			after: []string{"1 text Far~", "2 text Here"},
			want:  "NEW text \"Here\"\nNEW text \"Far\"",
		},
		"a panel that went is a line": {
			before: append([]string{"1 region Old"}, repeat(48, 10, " %d button Old action %d")...),
			after:  []string{"2 button Fresh"},
			want:   "NEW [e2] button \"Fresh\"\nREMOVED region \"Old\", 48 lines",
		},
		"so are lines that went together": {
			before: append([]string{"1 text Stays", "2 heading Old"}, repeat(8, 10, "%d button Action %d")...),
			after:  []string{"1 text Stays"},
			want:   `REMOVED heading "Old" and 8 more lines (cursor=c1)`,
		},
		"a few deleted rows are named": {
			before: []string{"1 row Alpha", " 2 button Delete", "3 row Beta", " 4 button Delete"},
			want:   "REMOVED row \"Alpha\"\nREMOVED row \"Beta\"",
		},
	} {
		if got := told(ax.Diff(page(c.before...), page(c.after...)), Focus{Call: 5}); got != c.want {
			t.Errorf("%s:\n%s\nwant\n%s", name, got, c.want)
		}
	}
}

func TestADiffTellsCausesApart(t *testing.T) {
	t.Parallel()
	changes := ax.Diff(page("1 text 12:01", "2 text 3 s ago", "3 button Go"), page("1 text 12:02", "2 text 4 s ago", "3 button Go", "4 alert Ready", "5 text Mine"))
	for i, cause := range []ax.Cause{{Background: true}, {Background: true}, {Call: 4}, {Call: 5}} {
		changes[i].Cause = cause
	}
	clocks := `CHANGED text "12:01" → "12:02" (by itself, with 1 more: cursor=c1)`
	for call, want := range map[int64]string{
		5: "NEW text \"Mine\"\n" + clocks + "\nBefore this call:\nNEW alert \"Ready\" (from call 4)",
		0: "NEW alert \"Ready\"\nNEW text \"Mine\"\n" + clocks,
	} {
		if got := told(changes, Focus{Call: call}); got != want {
			t.Errorf("for call %d:\n%s\nwant\n%s", call, got, want)
		}
	}
}

func TestWhatIsNearTheTargetSurvivesACut(t *testing.T) {
	t.Parallel()
	changes := ax.Diff(nil, page(repeat(500, 1, "%d button Item %d~")...))
	got := told(changes, Focus{Call: 1, Targets: []int{400}})
	if !strings.HasPrefix(got, `NEW [e391] button "Item 390"`) || !strings.Contains(got, "NEW 479 lines like") {
		t.Error(got)
	}
}

func TestAnArrangedDiffFitsAndLosesNothing(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(3, 4))
	roles := []string{"text", "button", "row", "link", "heading", "alert", "region"}
	somePage := func(first int) ax.Tree {
		var lines []string
		for i := range random.IntN(400) {
			indent := strings.Repeat(" ", random.IntN(2))
			lines = append(lines, fmt.Sprintf("%s%d %s name %d%s", indent, first+i, roles[random.IntN(len(roles))], first+i, "~"[:random.IntN(2)]))
		}
		return page(lines...)
	}
	for range 200 {
		changes := withRefs(ax.Diff(somePage(1), somePage(1+random.IntN(300))))
		diff := Arrange(changes, Focus{Call: 1})
		if words := diff.Words(); len(words) > diffChars+300 || countLines(words) > diffLines+1 {
			t.Fatalf("too long:\n%s", words)
		}
		got := ChangeLines(slices.Concat(diff.Shown, diff.Rest))
		want := ChangeLines(pairReplacedTexts(changes))
		if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Fatalf("%d changes became %d", len(want), len(got))
		}
	}
}
