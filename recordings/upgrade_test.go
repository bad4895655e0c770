package recordings

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

// tour was recorded by the first release, on the pages in testdata/tour-site.
const tour = "testdata/tour"

func TestOutcomesAreReadFromAnOldRecording(t *testing.T) {
	t.Parallel()
	steps := open(t, tour).Steps()
	for n, want := range map[int]Outcome{
		2:  {Action: ActionNotSent},
		3:  {Action: ActionDone},
		5:  {Action: ActionSent, Filled: []string{"fields.1.target"}},
		12: {Action: ActionDone, Unchanged: true},
		13: {Action: ActionDone, Unchanged: true},
		14: {Action: ActionNotSent},
		15: {Action: ActionDone, DialogOpen: true},
		16: {Action: ActionDone, DialogAnswered: true},
		19: {Action: ActionDone, Result: `"Ada L"`},
		23: {Action: ActionDone, OpenedTab: "t2"},
	} {
		if got := steps[n-1].Reply.Outcome; !reflect.DeepEqual(got, want) {
			t.Errorf("step %d (%s): %+v, want %+v", n, steps[n-1], got, want)
		}
	}
	var leftOut []int
	for _, step := range steps {
		if !step.Executed() {
			leftOut = append(leftOut, step.N)
		}
	}
	if fmt.Sprint(leftOut) != "[14 27 34]" {
		t.Errorf("cannot be replayed: %v", leftOut)
	}
	change := steps[23].Reply.Effects.Changes[0]
	before := Node{Ref: "e15", Role: "button", Name: "Inner"}
	if change.Before != before || change.Node.States != "disabled" {
		t.Errorf("%+v", change)
	}
}

func TestPageTextCannotPassForAnOutcome(t *testing.T) {
	t.Parallel()
	for _, label := range []string{"Opened new tab t2, now", "No change", "A dialog is open: x", "Nothing was done."} {
		reply := withOutcome("click", &Target{Acts: true}, &Reply{Text: fmt.Sprintf("Clicked [e1] button %q\nNEW text %[1]q", label)})
		if !reflect.DeepEqual(reply.Outcome, Outcome{Action: ActionDone}) {
			t.Errorf("%s: %+v", label, reply.Outcome)
		}
	}
}

func TestAPrintedTreeIsReadBackAsItsNodes(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	text := func() string {
		return pick("", "Save", `"`, `\`) + pick("", " in row ", "\n", ` value="x"`, "[e9] ", "…") + pick("", "é", `\n`, `"`)
	}
	for range 2000 {
		want := Node{
			Ref:     pick("", "e12"),
			Role:    pick("button", "text"),
			Name:    text(),
			Value:   text(),
			States:  pick("", "checked disabled", "value=[redacted]", `options=["Fits in form \"two\"","b"]`),
			Context: pick("", "form", `region "Made in form"`),
			Depth:   random.IntN(4),
		}
		printed := "-" + strings.Repeat("  ", want.Depth) + want.String() + "\n-… the rest was not kept\n"
		got := must(readTree(Page{Tree: "printed"}, func(BlobID) ([]byte, error) { return []byte(printed), nil }))
		if !reflect.DeepEqual(got, Tree{Nodes: []Node{want}, Cut: true}) {
			t.Fatalf("%s was read as %#v", printed, got)
		}
	}
}

func TestTypedNodesAreReadInPlaceOfThePrintedTree(t *testing.T) {
	t.Parallel()
	log := NewLog("")
	want := Tree{Nodes: []Node{{Ref: "e1", Role: "button", Name: "Save", Depth: 2, Sent: true}}}
	page := Page{Tree: log.Put("", []byte("+something else\n")), Nodes: log.Put("", marshal(want))}
	if got := must(ReadTree(t.Context(), log, page)); !reflect.DeepEqual(got, want) {
		t.Errorf("%+v", got)
	}
}

// reworded is the tour with typed facts, as if its tools had other names and its replies other words.
func reworded(r *Recording) *Recording {
	var fold Fold
	copied := &Recording{name: r.name, files: r.files}
	for _, e := range r.events {
		step := fold.Add(e)
		switch e.Kind {
		case KindCall:
			e.Invocation = new(*e.Invocation)
			e.Invocation.Tool = "outil_" + e.Invocation.Tool
		case KindTarget:
			e.Target = step.Target
		case KindReply:
			e.Reply = new(*step.Reply)
			e.Reply.Text = "C'est fait."
			e.Reply.Effects.Changes = each(e.Reply.Effects.Changes, func(c Change) Change {
				return Change{Op: c.Op, Line: "ligne", Node: c.Node, Before: c.Before}
			})
		}
		copied.events = append(copied.events, e)
	}
	return copied
}

func TestScriptsDependOnNoToolsNameAndNoWording(t *testing.T) {
	t.Parallel()
	old := open(t, tour)
	for _, format := range []string{"playwright", "recorder", "plan", "har"} {
		want, wantNotes := exported(t, old, ExportOptions{Format: format})
		got, gotNotes := exported(t, reworded(old), ExportOptions{Format: format})
		if strings.ReplaceAll(got+gotNotes, "outil_", "") != want+wantNotes {
			t.Errorf("%s differs:\n%s\n%s", format, gotNotes, got)
		}
	}
}

func TestAnOldRecordingExportsWhole(t *testing.T) {
	t.Parallel()
	text, notes := exported(t, open(t, tour), ExportOptions{Format: "playwright"})
	for _, call := range []string{
		"page.goto(", `.fill("Ada")`, `keyboard.type(" L")`, ".setChecked(true)", ".selectOption(", ".hover()", ".dragTo(",
		"follow(context, [true])", `evaluate(script, "who.value")`, ".scrollIntoViewIfNeeded()", "run.tab(1)).close()",
		"setViewportSize({ width: 900, height: 700 })", "page.goBack()", "context.newPage()",
	} {
		if !strings.Contains(text, call) {
			t.Errorf("the test lacks %s", call)
		}
	}
	// Only storage: the click that timed out had been carried out.
	if strings.Count(notes, "Left out") != 1 {
		t.Error(notes)
	}
}

func TestResultsAreLeftOutOfEveryField(t *testing.T) {
	t.Parallel()
	for tool, args := range map[string]string{"evaluate": `{"expression":"key"}`, "navigate": `{"url":"java\tscript:key"}`} {
		r := newRun(t.TempDir(), "http://shop.test", Run{})
		r.call(tool, args, Reply{Text: "private", Outcome: Outcome{Action: ActionDone, Result: "private"}})
		r.Close()
		for _, leaveOut := range []bool{false, true} {
			text, _ := exported(t, open(t, r.folder), ExportOptions{Format: "json", NoResults: leaveOut})
			if strings.Contains(text, "private") == leaveOut {
				t.Errorf("%s, leaving out %t:\n%s", tool, leaveOut, text)
			}
		}
	}
}

func TestAVerbFromALaterReleaseLeavesItsStepOut(t *testing.T) {
	t.Parallel()
	intent := &Intent{Operations: []Operation{{Verb: DoPress, Text: "F6"}, {Verb: "pinch"}}}
	r := &Recording{events: []Event{
		{Kind: KindCall, Call: 1, Invocation: &Invocation{Tool: "zoom"}},
		{Kind: KindTarget, Call: 1, Target: &Target{Acts: true, Intent: intent}},
		{Kind: KindReply, Call: 1, Reply: &Reply{}},
	}}
	for _, format := range []string{"playwright", "recorder"} {
		text, notes := exported(t, r, ExportOptions{Format: format})
		if strings.Contains(text, "F6") || !strings.Contains(notes, "Left out: step 1 (zoom)") {
			t.Errorf("%s: %s\n%s", format, notes, text)
		}
	}
}
