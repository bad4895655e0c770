package app

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	rec "github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/args"
	"github.com/pitwall-dev/pitwall/tui/internal/picture"
)

// livePage stands in for a workbench's viewer. It has no way to wait, so it
// answers at once, even with the frame that was seen.
type livePage struct {
	frame rec.Frame
	asked int
}

func (p *livePage) Frame(context.Context, string, string) (rec.Frame, error) {
	p.asked++
	return p.frame, nil
}

func (p *livePage) Locate(_ context.Context, _, target string) (rec.Element, error) {
	var at image.Point
	_, _ = fmt.Sscanf(target, "%d,%d", &at.X, &at.Y) // a ref finds nothing
	for _, run := range p.frame.Layout.Runs {
		if at.In(picture.Rect(run.Box)) {
			return rec.Element{Role: "button", Name: run.Text, Box: run.Box}, nil
		}
	}
	return rec.Element{}, errors.New("not found")
}

func ordersLayout(heading string) rec.Layout {
	return rec.Layout{Width: 640, Height: 360, Runs: []rec.TextRun{
		{Text: heading, Box: rec.Box{X: 40, Y: 76, Width: 140, Height: 18}},
		{Text: "Keep", Box: rec.Box{X: 520, Y: 76, Width: 40, Height: 18}},
		{Text: "Discard", Box: rec.Box{X: 515, Y: 193, Width: 60, Height: 18}},
	}}
}

func (p *livePage) shows(heading string) {
	p.frame = rec.Frame{Version: heading, Picture: screenshot(3), Layout: ordersLayout(heading)}
}

func watching(t *testing.T, width, height int) (*user, *livePage) {
	page := &livePage{}
	page.shows("Open tickets")
	u := start(t, width, height, func(c *Config) { c.Viewer = page })
	u.shop(200)
	return u, page
}

// inputs are what has been sent to the page since the commands were last checked.
func (u *user) inputs() []string {
	var list []string
	for _, c := range u.commands {
		if c.Op == rec.OpInput {
			list = append(list, strings.TrimSpace(string(c.Input.Kind)+" "+c.Input.Text))
		}
	}
	u.commands = nil
	return list
}

func TestThePageIsFilmedOnlyWhileItIsFollowedAndInView(t *testing.T) {
	t.Parallel()
	u, page := watching(t, 100, 30)
	isFilmed := func() bool {
		before := page.asked
		u.waits(time.Second)
		return page.asked > before
	}
	if isFilmed() {
		t.Error("a hidden pane asks for frames")
	}
	u.presses("7")
	u.sees("Open tickets", "live")
	page.shows("Closed tickets")
	if !isFilmed() {
		t.Error("a pane in view asks for no frames")
	}
	u.sees("Closed tickets")
	u.presses("h")
	u.seesNo("Closed tickets")
	if isFilmed() {
		t.Error("an earlier call asks for frames")
	}
}

func TestAFrameIsShownThoughTheNextCameBeforeItWasDrawn(t *testing.T) {
	t.Parallel()
	u, page := watching(t, 100, 30)
	u.presses("7")
	u.sees("Open tickets")
	// arrives hands the screen its next frame, and returns the work that this starts.
	arrives := func(heading string) tea.Cmd {
		page.shows(heading)
		pause := u.timers[len(u.timers)-1]
		_, fetch := u.m.Update(pause.then)
		_, work := u.m.Update(fetch())
		return work
	}
	drawSecond := arrives("Second frame")
	arrives("Third frame")
	_, drawThird := u.m.Update(drawSecond())
	u.sees("Second frame")
	u.execute(drawThird)
	u.sees("Third frame")
}

func TestAPictureForASmallerPaneIsNotLeftUnderTheMouse(t *testing.T) {
	t.Parallel()
	u, _ := watching(t, 160, 45)
	// With a status line up already, the takeover itself leaves the pane as large as it is.
	u.state(rec.State{Recording: "stopped: the disk is full"})
	u.presses("7")
	u.sees("Discard")
	_, drawZoomed := u.m.Update(key("z"))
	u.sees("Discard")
	_, takeOver := u.m.Update(key("t"))
	u.sees("Loading…")
	u.execute(tea.Batch(drawZoomed, takeOver))
	u.sees("Discard")
}

func TestARecordedStepCanBeReadPannedAndSeenWhole(t *testing.T) {
	t.Parallel()
	u := start(t, 60, 24)
	u.shop(200)
	u.event(rec.Event{Kind: rec.KindPage, Page: &rec.Page{
		Picture: u.put(screenshot(3)),
		Layout:  u.put(args.Encode(ordersLayout("Open tickets"))),
		Width:   640,
		Height:  360,
	}})
	u.presses("7")
	u.sees("Keep", "more ←↓")
	u.seesNo("Open tickets")
	u.deliver(tea.KeyPressMsg{Code: tea.KeyLeft, Mod: tea.ModShift})
	u.sees("Open tickets")
	u.presses("w")
	u.sees("▀▀▀")
	u.seesNo("Open tickets")
}

func TestAnotherPageInATakeoverIsNamedAndShownFromItsStart(t *testing.T) {
	t.Parallel()
	u, page := watching(t, 60, 24)
	u.presses("7 t")
	u.state(rec.State{Takeover: true})
	u.deliver(tea.KeyPressMsg{Code: tea.KeyRight, Mod: tea.ModAlt})
	u.seesNo("Open tickets")
	page.shows("Who are you")
	page.frame.URL = "https://id.test/login?next=1"
	u.waits(time.Second)
	u.sees("Who are you", "https://id.test/login")
}

func TestNothingIsShownToClickOnThatIsAboutToMove(t *testing.T) {
	t.Parallel()
	u, _ := watching(t, 100, 30)
	u.presses("7 t")
	u.sees("Discard")
	_, redraw := u.m.Update(tea.WindowSizeMsg{Width: 100, Height: 40})
	u.seesNo("Discard")
	u.execute(redraw)
	u.sees("Discard")
}

func TestAResizeFreesTheTerminalFromItsOldMargins(t *testing.T) {
	t.Parallel()
	u := start(t, 80, 24)
	u.raw = ""
	u.deliver(tea.WindowSizeMsg{Width: 120, Height: 35})
	if !strings.Contains(u.raw, "\x1b[;r") {
		t.Errorf("the terminal got %q", u.raw)
	}
}

func TestTheElementThatWaitsIsOutlinedInTheLivePage(t *testing.T) {
	t.Parallel()
	u, _ := watching(t, 100, 30)
	u.deliver(tea.ColorProfileMsg{Profile: colorprofile.ASCII})
	u.presses("7")
	u.seesNo("#")
	u.deleteBeta()
	u.sees("#########", "# Discard ")
}

func TestOnlyATakeoverSendsThePageAnything(t *testing.T) {
	t.Parallel()
	u, _ := watching(t, 100, 30)
	u.presses("7")
	u.clicks("Discard")
	u.deliver(tea.PasteMsg{Content: "lost"})
	u.sent()

	// The keys go to the page before the workbench has confirmed, and after it has ended the takeover.
	u.presses("t q ctrl+c")
	u.state(rec.State{Takeover: true})
	u.sees("ctrl+]")
	u.clicks("Discard")
	u.deliver(tea.MouseReleaseMsg{})
	u.deliver(tea.PasteMsg{Content: "a\rb"})
	u.state(rec.State{})
	u.presses("x enter")
	want := []string{"type q", "key Control+c", "down", "up", "paste a\nb", "type x", "key Enter"}
	got := u.inputs()
	if !slices.Equal(got, want) || u.quit {
		t.Errorf("the page got %q, want %q", got, want)
	}
	u.presses("ctrl+] q")
	if len(u.inputs()) > 0 || !u.quit {
		t.Error("the keys did not come back")
	}
}

func TestTheArrowsPickOnTheScreen(t *testing.T) {
	t.Parallel()
	u, _ := watching(t, 100, 40)
	u.presses("p 7 enter")
	u.sees("Point at something")
	u.presses("down")
	u.sees(`button "Discard"`)
	u.presses("up")
	u.sees(`button "Keep"`)
	u.presses("enter")
	picked := func(c rec.Command) bool { return c.Op == rec.OpPick && c.Target == "540,85" }
	if !slices.ContainsFunc(u.commands, picked) || len(u.inputs()) > 0 {
		t.Errorf("commands: %+v", u.commands)
	}
}

func TestADragOnTheScreenMarksARegion(t *testing.T) {
	t.Parallel()
	u, _ := watching(t, 100, 40)
	u.presses("p 7 z")
	u.sees("Keep")
	u.deliver(tea.MouseClickMsg{X: 40, Y: 14, Button: tea.MouseLeft})
	u.deliver(tea.MouseMotionMsg{X: 55, Y: 18, Button: tea.MouseLeft})
	u.deliver(tea.MouseReleaseMsg{X: 55, Y: 18, Button: tea.MouseLeft})
	u.presses("m")
	u.types("too empty")
	u.presses("enter")
	marked := slices.IndexFunc(u.commands, func(c rec.Command) bool { return c.Op == rec.OpMark && c.Region != nil && c.Region.Width > 50 })
	sent := slices.IndexFunc(u.commands, func(c rec.Command) bool { return c.Op == rec.OpSendMarks && c.Text == "too empty" })
	if marked < 0 || sent < marked || len(u.inputs()) > 0 {
		t.Errorf("commands: %+v", u.commands)
	}
}

func TestTheRealPictureIsSavedWhereThereIsNoDesktop(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	u := start(t, 200, 24, func(c *Config) {
		c.Getenv = func(name string) string { return map[string]string{"SSH_CONNECTION": "remote"}[name] }
	})
	u.shop(500)
	u.presses("v")
	files, _ := filepath.Glob(filepath.Join(dir, "*.png"))
	if len(files) != 1 {
		t.Fatalf("saved %v", files)
	}
	u.sees("Saved " + files[0])
	saved, err := os.ReadFile(files[0])
	if err != nil || !bytes.Equal(saved, screenshot(3)) {
		t.Errorf("%d bytes, %v", len(saved), err)
	}
}
