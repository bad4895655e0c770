package app

import (
	"context"
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	rec "github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/loop"
	"github.com/pitwall-dev/pitwall/tui/internal/panes"
)

var (
	update = flag.Bool("update", false, "rewrite the golden screens")
	shots  = flag.String("shots", "", "also write each golden screen, in colour, to this folder")
)

func TestMain(m *testing.M) {
	time.Local = time.UTC
	goleak.VerifyTestMain(m)
}

// user drives a model with no terminal, no goroutines and a clock of its own,
// and stands in for the workbench behind it.
type user struct {
	testing.TB
	*script
	m *Model

	seq    uint64
	unread []rec.Event
	blobs  map[rec.BlobID][]byte
	loads  int
	// commands are what the workbench was sent; refuse makes it fail them.
	commands []rec.Command
	refuse   error
	answer   string
	timers   []timer
	// raw and clipboard are what the terminal was sent besides frames.
	raw, clipboard string
	quit           bool
}

type timer struct {
	at   time.Time
	then loop.Result
}

func start(t testing.TB, width, height int, options ...func(*Config)) *user {
	u := &user{TB: t, blobs: map[rec.BlobID][]byte{}}
	u.script = &script{now: time.Date(2026, 3, 9, 14, 2, 0, 0, time.UTC)}
	u.emit = func(e rec.Event) {
		u.seq++
		e.Seq = u.seq
		u.unread = append(u.unread, e)
	}
	u.put = func(data []byte) rec.BlobID {
		id := rec.BlobID(fmt.Sprintf("%x", sha256.Sum256(data)))
		u.blobs[id] = data
		return id
	}
	config := Config{Feed: u, Clock: u, Steerer: u, Name: "default", Getenv: func(string) string { return "" }, Connect: []panes.Snippet{
		{Label: "Claude Code", Text: "claude mcp add pitwall -- pitwall mcp"},
		{Label: "Codex", Text: "codex mcp add pitwall -- pitwall mcp"},
		{Label: "Other clients", Text: `{"mcpServers": {"pitwall": {"command": "pitwall", "args": ["mcp"]}}}`},
	}}
	config.Clipboard = func(string) error { return nil }
	for _, option := range options {
		option(&config)
	}
	u.m = New(context.Background(), config)
	t.Cleanup(u.m.Close)
	u.execute(u.m.Init())
	u.deliver(tea.WindowSizeMsg{Width: width, Height: height})
	return u
}

func (u *user) Now() time.Time { return u.now }

func (u *user) After(d time.Duration, then loop.Result) tea.Cmd {
	u.timers = append(u.timers, timer{at: u.now.Add(d), then: then})
	return nil
}

// Events ends the model's own reading at once: deliver hands over the batches.
func (u *user) Events(context.Context, uint64) ([]rec.Event, error) { return nil, context.Canceled }

func (u *user) Blob(_ context.Context, id rec.BlobID) ([]byte, error) {
	if u.loads++; u.blobs[id] == nil {
		return nil, fs.ErrNotExist
	}
	return u.blobs[id], nil
}

func (u *user) Do(_ context.Context, c rec.Command) (string, error) {
	u.commands = append(u.commands, c)
	return u.answer, u.refuse
}

func (u *user) deliver(msg tea.Msg) {
	u.catchUp()
	_, cmd := u.m.Update(msg)
	u.execute(cmd)
}

func (u *user) catchUp() {
	if events := u.unread; len(events) > 0 {
		u.unread = nil
		u.deliver(loop.Result(func() { u.m.decks.Home.Session.Apply(events) }))
	}
}

func (u *user) execute(cmd tea.Cmd) {
	if cmd == nil {
		return
	}
	switch msg := cmd().(type) {
	case tea.BatchMsg:
		for _, c := range msg {
			u.execute(c)
		}
	case loop.Result:
		u.deliver(msg)
	case tea.RawMsg:
		u.raw += fmt.Sprint(msg.Msg)
	case tea.QuitMsg:
		u.quit = true
	default:
		if v := reflect.ValueOf(msg); v.Kind() == reflect.String {
			u.clipboard = v.String()
		}
	}
}

func (u *user) waits(d time.Duration) {
	u.catchUp()
	end := u.now.Add(d)
	for {
		slices.SortStableFunc(u.timers, func(a, b timer) int { return a.at.Compare(b.at) })
		if len(u.timers) == 0 || u.timers[0].at.After(end) {
			u.now = end
			return
		}
		next := u.timers[0]
		if u.timers = u.timers[1:]; next.at.After(u.now) {
			u.now = next.at
		}
		u.deliver(next.then)
	}
}

func key(name string) tea.KeyPressMsg {
	named := map[string]rune{"enter": tea.KeyEnter, "esc": tea.KeyEscape, "tab": tea.KeyTab, "down": tea.KeyDown, "up": tea.KeyUp, "backspace": tea.KeyBackspace}
	switch letter, ctrl := strings.CutPrefix(name, "ctrl+"); {
	case ctrl:
		return tea.KeyPressMsg{Code: rune(letter[0]), Mod: tea.ModCtrl}
	case named[name] != 0:
		return tea.KeyPressMsg{Code: named[name]}
	case name == "space":
		name = " "
	}
	return tea.KeyPressMsg{Code: []rune(name)[0], Text: name}
}

// presses takes keys separated by spaces.
func (u *user) presses(keys string) {
	for name := range strings.FieldsSeq(keys) {
		u.deliver(key(name))
	}
}

func (u *user) types(text string) {
	for _, r := range text {
		u.deliver(key(string(r)))
	}
}

func (u *user) screen() string {
	u.catchUp()
	return ansi.Strip(u.m.View().Content)
}

func (u *user) sees(texts ...string) {
	u.Helper()
	for _, text := range texts {
		if !strings.Contains(u.screen(), text) {
			u.Fatalf("%q is not on the screen:\n%s", text, u.screen())
		}
	}
}

func (u *user) seesNo(texts ...string) {
	u.Helper()
	for _, text := range texts {
		if strings.Contains(u.screen(), text) {
			u.Fatalf("%q is on the screen:\n%s", text, u.screen())
		}
	}
}

// clicks presses the mouse on the first place where text is.
func (u *user) clicks(text string) {
	u.Helper()
	u.sees(text)
	for y, line := range strings.Split(u.screen(), "\n") {
		if before, _, ok := strings.Cut(line, text); ok {
			u.deliver(tea.MouseClickMsg{X: ansi.StringWidth(before), Y: y, Button: tea.MouseLeft})
			return
		}
	}
}

// sent checks the commands since it was last called, highlights apart.
func (u *user) sent(want ...rec.Command) {
	u.Helper()
	got := slices.DeleteFunc(u.commands, func(c rec.Command) bool { return c.Op == rec.OpShow })
	if u.commands = nil; len(got)+len(want) > 0 && !cmp.Equal(want, got) {
		u.Fatalf("commands (-want +got):\n%s\n%s", cmp.Diff(want, got), u.screen())
	}
}

// fits checks that the frame has exactly the terminal's size.
func (u *user) fits() {
	u.Helper()
	lines := strings.Split(u.screen(), "\n")
	if len(lines) != u.m.Terminal.Height {
		u.Fatalf("%d rows on a terminal of %d:\n%s", len(lines), u.m.Terminal.Height, u.screen())
	}
	for _, line := range lines {
		if ansi.StringWidth(line) != u.m.Terminal.Width || ansi.StringWidthWc(line) != u.m.Terminal.Width {
			u.Fatalf("a row is not %d wide: %q\n%s", u.m.Terminal.Width, line, u.screen())
		}
	}
}

func (u *user) golden(name string) {
	u.Helper()
	u.fits()
	name = fmt.Sprintf("%s-%dx%d", name, u.m.Terminal.Width, u.m.Terminal.Height)
	var got strings.Builder
	for line := range strings.Lines(u.screen()) {
		got.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	write := func(path, content string) {
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			u.Fatal(err)
		}
	}
	path := filepath.Join("testdata", name+".txt")
	if *shots != "" {
		write(filepath.Join(*shots, name+".ansi"), u.m.View().Content)
	}
	if *update {
		write(path, got.String())
	}
	want, err := os.ReadFile(path)
	if err != nil {
		u.Fatal(err)
	}
	if diff := cmp.Diff(string(want), got.String()); diff != "" {
		u.Errorf("%s differs; look, then run with -update (-want +got):\n%s", path, diff)
	}
}
