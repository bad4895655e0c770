package page_test

import (
	"bytes"
	"context"
	"errors"
	"image/jpeg"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/core/internal/testkit"
	"github.com/pitwall-dev/pitwall/recordings"
)

func textOf(layout recordings.Layout) string {
	var texts []string
	for _, run := range layout.Runs {
		texts = append(texts, run.Shown())
	}
	return strings.Join(texts, "|")
}

// liveText is the text of an agent's page as the screen gets it.
func liveText(t *testing.T, agent *testkit.Agent) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), testkit.Patience)
	defer cancel()
	frame, err := testkit.Shared(t).Control().Frame(ctx, agent.Name(), "")
	testkit.Succeeds(t, err)
	return textOf(frame.Layout)
}

func TestALayoutHasWhatCanBeSeenAndNoMore(t *testing.T) {
	t.Parallel()
	agent := testkit.NewAgent(t)
	site := testkit.Serve(t)
	other := strings.Replace(testkit.Serve(t).Page("/", "far away"), "127.0.0.1", "localhost", 1)
	for _, c := range []struct{ name, html, want string }{
		{"hidden", `shown <p hidden>a</p><p style="opacity:0">b</p><p style="visibility:hidden">c</p><p style="color:transparent">d</p>`, "shown"},
		{"scrolled away", `<div style="height:20px;overflow:auto">first<br><br>second</div>`, "first"},
		{"under a modal", `behind <dialog id=d>in front</dialog><script>d.showModal()</script>`, "in front"},
		{"under a stretched link", `<div style="position:relative">card <a href=/ style="position:absolute;inset:0"></a></div>`, "card"},
		{"fixed in a part out of view", `<div style="margin-top:3000px">below <div style="position:fixed;inset:0">cookies</div></div>`, "cookies"},
		{"wrapped", `<p style="font:20px monospace;width:5.5ch">one two</p>`, "one|two"},
		{"broken word", `<p style="font:20px monospace;width:4.5ch;word-break:break-all">abcdefgh</p>`, "abcd|efgh"},
		{"text area", "<textarea rows=3>upper\nlower</textarea><input type=checkbox checked>", "upper|lower|☑"},
		{"drawn by the page", `<input type=radio checked style="opacity:0"><input style="opacity:0" value=a> <select style="opacity:0"><option>b</select>
			<div role=switch aria-checked=false style="width:20px;height:20px"></div>`, "◉|▾|☐"},
		{"icon with a hand cursor", `a <span style="cursor:pointer"><svg width=16 height=16></svg></span> b`, "a||b"},
		{"frame of another site", `<iframe src="` + other + `"></iframe>`, "far away"},
		{"covered frame", `<iframe srcdoc=inner></iframe><div style="position:fixed;inset:0;background:#fff">over</div>`, "over"},
	} {
		agent.Navigate(site.Page("/"+strings.ReplaceAll(c.name, " ", "-"), c.html))
		got := liveText(t, agent)
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestInputOutsideATakeoverIsRefused(t *testing.T) {
	t.Parallel()
	workbench := testkit.Open(t, core.Options{})
	control := workbench.Control()
	agent := testkit.Connect(t, workbench, core.AgentOptions{})
	agent.Navigate(testkit.Serve(t).Page("/", `<input id=field autofocus>`))
	agent.Click("#field")
	do := func(c recordings.Command) error {
		_, err := control.Do(t.Context(), c)
		return err
	}
	types := func(text string) error {
		return do(recordings.Command{Op: recordings.OpInput, Input: &recordings.Input{Kind: recordings.InputType, Text: text}})
	}
	if types("before") == nil {
		t.Error("input was taken without a takeover")
	}
	testkit.Succeeds(t, errors.Join(do(recordings.Command{Op: recordings.OpTakeOver}), types("during"), do(recordings.Command{Op: recordings.OpHandBack})))
	agent.Expect("field.value", "during")
}

func TestRiskyAndFailedCallsHaveTheirOwnPicturesHoweverFastTheNextComes(t *testing.T) {
	t.Parallel()
	const secret = "Tyre wall 2718 rim"
	control := testkit.Shared(t).Control()
	// The shared log also has the calls of earlier tests.
	agent := testkit.Connect(t, testkit.Shared(t), core.AgentOptions{Name: "pictured"}).Pictured()
	agent.Navigate(testkit.Serve(t).Page("/", `<body bgcolor=red><input id=key type=password style="display:block;margin-bottom:3000px"><p id=said style="width:60px;word-break:break-all"></p>
		<button id=risky onclick="document.body.bgColor = 'blue'; said.textContent = key.value">Delete</button>
		<button id=next onclick="document.body.bgColor = 'red'; said.textContent = 'later'">Next</button>`))
	agent.Must("type", map[string]any{"target": "#key", "text": secret})
	agent.Click("#risky")
	agent.Fails("not_found", "click", map[string]any{"target": "#missing"})
	agent.Click("#next")

	ctx, cancel := context.WithTimeout(t.Context(), testkit.Patience)
	defer cancel()
	var fold recordings.Fold
	var steps []*recordings.Step
	var seen uint64
	for len(steps) < 5 || steps[4].Page.Picture == "" {
		events, err := control.Events(ctx, seen)
		testkit.Succeeds(t, err)
		for _, e := range events {
			seen = e.Seq
			step := fold.Add(e)
			if e.Agent == agent.Name() && e.Kind == recordings.KindCall {
				steps = append(steps, step)
			}
		}
	}
	// The button was far below, and is outlined where the click brought it.
	risky := steps[2].Page
	if risky.Outline.Height == 0 || risky.Outline.Y < 0 || risky.Outline.Y > float64(risky.Height) || steps[4].Page.Outline.Height != 0 {
		t.Errorf("the button that was scrolled to is at %+v, and the one beside it at %+v", risky.Outline, steps[4].Page.Outline)
	}
	for _, step := range steps[2:4] {
		data, err := control.Blob(ctx, step.Page.Picture)
		testkit.Succeeds(t, err)
		picture, err := jpeg.Decode(bytes.NewReader(data))
		testkit.Succeeds(t, err)
		red, _, blue, _ := picture.At(250, 250).RGBA()
		layout, err := control.Blob(ctx, step.Page.Layout)
		testkit.Succeeds(t, err)
		if blue < red || !bytes.Contains(layout, []byte("{{secret:")) || bytes.Contains(layout, []byte("Tyre")) {
			t.Errorf("%s has red %d, blue %d and the text %s", step, red, blue, layout)
		}
	}
}
