package picture

import (
	"fmt"
	"image"
	"image/color"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/pitwall-dev/pitwall/recordings"
)

func run(text string, x, y, width int) recordings.TextRun {
	return recordings.TextRun{Text: text, Box: recordings.Box{X: float64(x), Y: float64(y), Width: float64(width), Height: 16}}
}

// rendered draws runs on a black page of 320 by 64 pixels.
func rendered(t *testing.T, spec Spec, runs ...recordings.TextRun) (*Picture, []string) {
	t.Helper()
	p, err := new(Renderer).Render(blank(t, 320, 64), recordings.Layout{Width: 320, Height: 64, Runs: runs}, spec)
	if err != nil {
		t.Fatal(err)
	}
	var rows []string
	for _, line := range p.Lines {
		rows = append(rows, strings.TrimRight(ansi.Strip(line.String()), " "))
	}
	return p, rows
}

func TestTextKeepsItsPlaceAndStaysWhole(t *testing.T) {
	t.Parallel()
	with := func(r recordings.TextRun, change func(*recordings.TextRun)) []recordings.TextRun {
		change(&r)
		return []recordings.TextRun{r}
	}
	for name, c := range map[string]struct {
		runs []recordings.TextRun
		want string
	}{
		"in place":     {[]recordings.TextRun{run("Save", 16, 16, 30)}, "|  Save||"},
		"pushed aside": {[]recordings.TextRun{run("Narrow text", 0, 0, 40), run("next", 60, 0, 20)}, "Narrow text next|||"},
		"one word":     {[]recordings.TextRun{run("160", 0, 0, 20), run("/200", 20, 1, 25)}, "160/200|||"},
		"close lines":  {[]recordings.TextRun{run("upper", 0, -7, 30), run("lower", 0, 5, 30)}, "upper|lower||"},
		"pulled back":  {[]recordings.TextRun{run("Sign out", 290, 0, 30)}, strings.Repeat(" ", 32) + "Sign out|||"},
		"wrapped":      {[]recordings.TextRun{run(strings.Repeat("word ", 9)+"end", 0, 0, 320)}, strings.Repeat("word ", 6) + "word|word word end||"},
		"wide":         {[]recordings.TextRun{run("抹茶", 0, 0, 32), run("tea", 48, 0, 20)}, "抹茶  tea|||"},
		"cut off":      {with(run("abcdef", 0, 0, 20), func(r *recordings.TextRun) { r.Part = [2]int{1, 3} }), "bc|||"},
		"right to left": {
			with(run("אב (12) גד", 0, 0, 80), func(r *recordings.TextRun) { r.RTL = true }), "דג (12) בא|||",
		},
	} {
		_, rows := rendered(t, Spec{Cols: 40, Rows: 4}, c.runs...)
		got := strings.Join(rows, "|")
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAParagraphThatIsTooWideKeepsItsOrderAndItsColumn(t *testing.T) {
	t.Parallel()
	line := func(text string, y int) recordings.TextRun {
		r := run(text, 64, y, 250)
		r.Paragraph = 1
		return r
	}
	runs := []recordings.TextRun{
		run("Menu", 0, 0, 30),
		line("one two three four five six seven eight", 0),
		line("nine ten eleven twelve thirteen fourteen", 16),
		run("Accept", 64, 32, 40),
	}
	_, rows := rendered(t, Spec{Cols: 40, Rows: 4}, runs...)
	want := []string{
		"Menu    one two three four five six",
		"        seven eight nine ten eleven",
		"        twelve thirteen fourteen",
		"        Accept",
	}
	if !slices.Equal(rows, want) {
		t.Errorf("got\n%s", strings.Join(rows, "\n"))
	}
	runs[2].Text += strings.Repeat(" more", 20)
	_, rows = rendered(t, Spec{Cols: 40, Rows: 4}, runs...)
	if strings.TrimSpace(rows[3]) != "Accept" {
		t.Errorf("the paragraph has pushed the button out:\n%s", strings.Join(rows, "\n"))
	}
}

func TestTextThatWasPushedAsideStillPointsAtItsElement(t *testing.T) {
	t.Parallel()
	next := run("next", 60, 0, 20)
	p, rows := rendered(t, Spec{Cols: 40, Rows: 4}, run("Narrow text", 0, 0, 40), next)
	for i := range len("next") {
		at := p.PointAt(image.Pt(strings.Index(rows[0], "next")+i, 0))
		if !at.In(Rect(next.Box)) {
			t.Errorf("letter %d stands for %v", i, at)
		}
	}
}

func TestASmallPaneShowsAndOutlinesThePartThatMatters(t *testing.T) {
	t.Parallel()
	far := run("Pay", 240, 32, 24)
	_, rows := rendered(t, Spec{Cols: 9, Rows: 3, Around: Rect(far.Box), Mark: Rect(far.Box)}, run("Home", 0, 0, 32), far)
	if got, want := strings.Join(rows, "|"), "  #####|  #Pay#|  #####"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTextCanBeToldFromItsBackgroundInAnyPalette(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	anyColour := func() color.RGBA { return parseColour(fmt.Sprintf("#%06x", random.IntN(1<<24))) }
	for range 2000 {
		for _, profile := range []colorprofile.Profile{colorprofile.TrueColor, colorprofile.ANSI256, colorprofile.ANSI} {
			look := textLook(anyColour(), anyColour(), profile)
			if abs(brightness(look.Fore)-brightness(look.Back)) < leastContrast {
				t.Fatalf("%v: %+v", profile, look)
			}
		}
	}
}

func TestNoLayoutOverflowsOrReachesTheTerminal(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(3, 4))
	texts := []string{"word ", "漢字", "\x1b[2J\a", "\u202eאב", "👩‍👩‍👧", "e\u0301", "\u0301", "🇳", "\xff", strings.Repeat("x", 70), ""}
	kinds := []recordings.RunKind{"", "", recordings.RunField, recordings.RunSelect, recordings.RunIcon, recordings.RunButton}
	colours := regexp.MustCompile("\x1b\\[[0-9;]*m")
	for range 300 {
		var runs []recordings.TextRun
		for range random.IntN(12) {
			text := strings.Repeat(texts[random.IntN(len(texts))], 1+random.IntN(9))
			r := run(text, random.IntN(400)-40, random.IntN(90)-10, random.IntN(400)-20)
			r.Kind = kinds[random.IntN(len(kinds))]
			r.Paragraph = random.IntN(3)
			r.RTL = random.IntN(4) == 0
			r.Focused = random.IntN(4) == 0
			r.Part = [2]int{0, random.IntN(2) * (random.IntN(90) - 5)}
			runs = append(runs, r)
		}
		spec := Spec{Cols: 1 + random.IntN(60), Rows: 1 + random.IntN(6), Profile: colorprofile.Profile(random.IntN(6))}
		spec.Mark = image.Rect(random.IntN(400), random.IntN(80), random.IntN(400), random.IntN(80))
		p, _ := rendered(t, spec, runs...)
		for _, line := range p.Lines {
			text := colours.ReplaceAllString(line.String(), "")
			if line.Width() > spec.Cols || len(p.Lines) > spec.Rows || strings.ContainsAny(text, "\x1b\a\u202e") {
				t.Fatalf("%+v with %+v has the row %q", spec, runs, text)
			}
		}
	}
}
