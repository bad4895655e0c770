package recordings

import (
	"bytes"
	"encoding/json"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"strings"
	"testing"
)

var (
	blue  = color.RGBA{B: 200, A: 255}
	green = color.RGBA{G: 160, A: 255}
)

func (r *run) picture(c color.Color) {
	page := image.NewRGBA(image.Rect(0, 0, 400, 200))
	draw.Draw(page, page.Rect, image.NewUniform(c), image.Point{}, draw.Src)
	var data bytes.Buffer
	_ = jpeg.Encode(&data, page, nil)
	r.log(Event{Kind: KindPage, Page: &Page{Picture: r.Put("agent", data.Bytes()), Width: 400, Height: 200}})
}

// couponRun types a coupon and applies it, which throws while step 4 looks on.
func couponRun(t *testing.T) *Recording {
	r := newRun(t.TempDir(), "http://shop.test", Run{})
	r.call("navigate", `{"url":"http://shop.test/cart"}`, Reply{URL: "/cart", Effects: Effects{Navigated: true}})
	r.picture(blue)
	r.call("fill_form", `{"fields":[{"target":"e1","value":"SPRING"},{"target":"e2","value":"3"}]}`, Reply{URL: "/cart"},
		Element{Arg: "fields.0.target", Ref: "e1", Role: "textbox", Name: "Coupon"},
		Element{Arg: "fields.1.target", Ref: "e2", Role: "textbox", Name: "Count"})
	r.picture(blue)
	r.log(Event{Kind: KindThought, Thought: &Thought{Said: "I will try a coupon."}})
	r.call("click", `{"target":"e3","count":2}`, Reply{URL: "/total", Effects: Effects{Navigated: true}},
		Element{Ref: "e3", Role: "button", Name: "Apply", Box: Box{X: 100, Y: 50, Width: 100, Height: 50}})
	r.picture(green)
	r.call("view_page", `{}`, Reply{URL: "/total"})
	r.log(Event{Kind: KindConsole, Console: &Console{
		Level:   "error",
		Text:    "TypeError: no percent\n    at apply (src/cart.js:8)",
		Cause:   Cause{Call: 3},
		Objects: &LoggedObjects{json.RawMessage(`{"cart":{"lines":3}}`)},
	}})
	r.log(Event{Kind: KindConsole, Console: &Console{Level: "error", Text: "poll failed", Cause: Cause{Background: true}}})
	r.Close()
	return open(t, r.folder)
}

func hasInOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		_, rest, found = strings.Cut(rest, part)
		if !found {
			t.Fatalf("%q is missing or out of order in:\n%s", part, text)
		}
	}
}

func TestABugReportHasWhatItTakesToReproduce(t *testing.T) {
	t.Parallel()
	r := couponRun(t)
	text, _ := exported(t, r, ExportOptions{Format: "markdown"})
	hasInOrder(t, text, "## Problems", "Step 3, `click button \"Apply\"`: `console error: TypeError: no percent` (seen at step 4)", "## In the background", "poll failed",
		"http://shop.test/cart", `Coupon`, "SPRING", "3. ! `click button \"Apply\"` `{\"count\":2}`", "Leads to `/total`", "4. ✓",
		"## Step 3", "at apply (src/cart.js:8)", `"lines": 3`)

	withWords, _ := exported(t, r, ExportOptions{Format: "markdown", Transcript: true})
	if strings.Contains(text, "I will try") || !strings.Contains(withWords, "I will try") {
		t.Errorf("the model's words, unasked:\n%s\nand asked for:\n%s", text, withWords)
	}

	part, _ := exported(t, r, ExportOptions{Format: "markdown", Choices: &ExportChoices{Steps: []int{1, 3}}})
	hasInOrder(t, part, "2 of the run's 4 steps", "1. ✓", "\n\n…\n\n3. !", "at apply")
	if strings.Contains(part, "SPRING") || strings.Contains(part, "poll failed") {
		t.Errorf("other steps show in:\n%s", part)
	}
	alone, _ := exported(t, r, ExportOptions{Format: "markdown", Choices: &ExportChoices{Steps: []int{2}}})
	hasInOrder(t, alone, "2. ✓", "- On `http://shop.test/cart`")
}

func TestAPageOpensWithTheProblemsAndOutlinesAnElementWhereItWas(t *testing.T) {
	t.Parallel()
	r := couponRun(t)
	text, _ := exported(t, r, ExportOptions{Format: "html"})
	const outline = `style="left: 25.00%; top: 25.00%; width: 25.00%; height: 25.00%"`
	hasInOrder(t, text, "<main>", "Problems (2)", `href="#step-3"`, "at apply", `id="step-1"`, "before step 3", outline, "after step 3", "from step 3")

	part, _ := exported(t, r, ExportOptions{Format: "html", Choices: &ExportChoices{Steps: []int{3}}})
	if strings.Count(part, "<img") != 1 || strings.Contains(part, outline) {
		t.Errorf("step 3 alone shows another step's picture:\n%s", part)
	}
}

func TestAGIFShowsEachStepUnderItsCaption(t *testing.T) {
	t.Parallel()
	r := couponRun(t)
	data, _ := exported(t, r, ExportOptions{Format: "gif"})
	film := must(gif.DecodeAll(strings.NewReader(data)))
	if len(film.Image) != 5 {
		t.Fatalf("%d frames, want one a step and one for the aim of the click", len(film.Image))
	}
	screen := image.NewRGBA(film.Image[0].Rect)
	count := func(in image.Rectangle, is func(color.RGBA) bool) int {
		n := 0
		for y := in.Min.Y; y < in.Max.Y; y++ {
			for x := in.Min.X; x < in.Max.X; x++ {
				if is(screen.RGBAAt(x, y)) {
					n++
				}
			}
		}
		return n
	}
	red := func(c color.RGBA) bool { return c.R > 200 && c.G < 150 }
	white := func(c color.RGBA) bool { return min(c.R, c.G, c.B) > 220 }
	aroundElement := image.Rect(210, 100, 450, 230)
	caption := image.Rect(0, 440, 880, screen.Rect.Max.Y)
	type look struct{ green, outlined, titled, alarmed bool }
	for i, want := range []look{
		{titled: true},
		{titled: true},
		{titled: true, outlined: true},
		{titled: true, green: true, alarmed: true},
		{titled: true, green: true},
	} {
		draw.Draw(screen, film.Image[i].Rect, film.Image[i], film.Image[i].Rect.Min, draw.Over)
		got := look{
			green:    screen.RGBAAt(10, 10).G > 100,
			outlined: count(aroundElement, red) > 500,
			titled:   count(caption, white) > 20,
			alarmed:  count(caption, red) > 20,
		}
		if got != want {
			t.Errorf("frame %d is %+v, want %+v", i, got, want)
		}
	}

	data, notes := exported(t, r, ExportOptions{Format: "gif", Choices: &ExportChoices{Steps: []int{1, 2}}, NoPictures: true})
	film = must(gif.DecodeAll(strings.NewReader(data)))
	if len(film.Image) != 2 || film.Config.Height > 100 || !strings.Contains(notes, "only captions") {
		t.Errorf("without pictures: %d frames, %d high, notes:\n%s", len(film.Image), film.Config.Height, notes)
	}
}

func TestShowSaysWhatEachStepEnteredAndWhichCausedAProblem(t *testing.T) {
	t.Parallel()
	view := must(couponRun(t).Show(0, PartSummary))
	hasInOrder(t, view.Text, `"SPRING, 3"`, "3 click button \"Apply\" → /total (problem)\n")
	if strings.Count(view.Text, "(problem)") != 1 {
		t.Errorf("a step is marked for what it only saw:\n%s", view.Text)
	}
}
