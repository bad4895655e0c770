// Package app is the screen's one Bubble Tea model. It joins the parts, which
// own their state, hands each message to one of them and draws the frame.
package app

import (
	"context"
	"image"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/commands"
	"github.com/pitwall-dev/pitwall/tui/internal/dialog"
	"github.com/pitwall-dev/pitwall/tui/internal/library"
	"github.com/pitwall-dev/pitwall/tui/internal/live"
	"github.com/pitwall-dev/pitwall/tui/internal/loop"
	"github.com/pitwall-dev/pitwall/tui/internal/panes"
	"github.com/pitwall-dev/pitwall/tui/internal/session"
	"github.com/pitwall-dev/pitwall/tui/internal/steer"
	"github.com/pitwall-dev/pitwall/tui/internal/terminal"
	"github.com/pitwall-dev/pitwall/tui/internal/timeline"
	"github.com/pitwall-dev/pitwall/tui/internal/tour"
)

// Config is tui.Options, and the environment.
type Config struct {
	Feed    recordings.Feed
	Steerer recordings.Steerer
	// Viewer may be nil.
	Viewer        recordings.Viewer
	Name          string
	Connect       []panes.Snippet
	RecordingsDir string
	RecordingPath string
	OwnsBrowser   bool
	Rerun         library.RerunFunc
	Tour          tour.Script
	Project       string
	Getenv        func(string) string
	Clipboard     func(text string) error
	// CellSize is in pixels, or zero if unknown. It may be nil.
	CellSize func() image.Point
	Clock    loop.Clock
	// Panes takes the place of panes.Table, if it is set.
	Panes []panes.Spec
}

// Model is the whole screen.
type Model struct {
	*panes.Services
	config   Config
	decks    *panes.Decks
	steering *steer.Steering
	library  *library.Library
	// tour is nil except in the demo.
	tour *tour.Tour

	ticking bool
	view    tea.View
}

// New makes a screen. Close it when the program has ended.
func New(ctx context.Context, config Config) *Model {
	m := &Model{config: config, view: tea.View{AltScreen: true}}
	l := loop.New(ctx, config.Clock)
	flash := dialog.NewFlash(l)
	m.Services = &panes.Services{
		Loop:      l,
		Terminal:  terminal.New(l, config.CellSize),
		Flash:     flash,
		Prompts:   &dialog.Prompts{},
		Commands:  commands.NewSender(l, flash, config.Steerer),
		Frames:    live.New(l, config.Viewer),
		Getenv:    config.Getenv,
		Clipboard: config.Clipboard,
		KeyTable:  m.keyTable,
		Connect:   config.Connect,
	}
	if config.Panes == nil {
		config.Panes = panes.Table()
	}
	home := session.Source{Feed: config.Feed, Name: config.Name, Path: config.RecordingPath, Workbench: config.Steerer != nil}
	m.decks = panes.NewDecks(m.Services, home, config.Panes)
	m.steering = steer.New(m.decks)
	m.library = library.New(m.decks, config.RecordingsDir, config.Project, config.Rerun)
	if config.Tour != nil {
		m.tour = tour.New(m.decks, m.steering)
	}
	return m
}

// Close stops the background work and waits for it.
func (m *Model) Close() {
	m.Loop.Close()
	m.decks.GoHome()
}

// Init starts reading the feed and asks the terminal what it can do.
func (m *Model) Init() tea.Cmd {
	m.Terminal.Query(m.config.Getenv)
	m.decks.Home.Session.Read()
	m.library.FindLastRun()
	if m.tour != nil {
		m.tour.Play(m.config.Tour)
	}
	return m.Loop.Flush()
}

// Update handles one message and draws the next frame.
func (m *Model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if !m.handle(msg) {
		return m, m.Loop.Flush()
	}
	shown := m.decks.Shown.Session
	m.steering.BeforeFrame()
	shown.Rows.ContinueSearch()
	m.tour.Watch()
	shown.Selection.Update(m.waitingCall())

	m.view = tea.View{
		Content:     m.frame().String(),
		WindowTitle: m.title(),
		AltScreen:   true,
		MouseMode:   tea.MouseModeCellMotion,
	}
	if m.steering.Working() != nil {
		m.view.MouseMode = tea.MouseModeAllMotion
	}
	m.steering.AfterFrame()
	m.Frames.EndFrame()
	m.Terminal.Graphics.EndFrame()
	m.tick()
	return m, m.Loop.Flush()
}

// View returns the frame that Update drew.
func (m *Model) View() tea.View { return m.view }

// handle reports whether the message may have changed the screen.
func (m *Model) handle(msg tea.Msg) bool {
	switch msg := msg.(type) {
	case loop.Result:
		msg()
	case tea.KeyPressMsg:
		m.tour.NoteActivity()
		m.press(msg)
	case tea.PasteMsg:
		m.paste(msg)
	case tea.MouseMsg:
		return m.steering.Mouse(msg) || m.mouse(msg)
	default:
		return m.Terminal.Update(msg)
	}
	return true
}

func (m *Model) press(msg tea.KeyPressMsg) {
	m.Flash.Clear()
	if m.Prompts.Open() {
		m.Prompts.Press(msg)
		return
	}
	if m.steering.Hands.OnPage() {
		m.steering.Hands.Press(msg)
		return
	}
	m.keyTable().Press(msg.String())
}

func (m *Model) paste(msg tea.PasteMsg) {
	if m.steering.Hands.OnPage() && !m.Prompts.Open() {
		m.steering.Hands.Paste(msg.Content)
		return
	}
	m.Prompts.Paste(msg)
}

// mouse reports whether the message was one that the panes take.
func (m *Model) mouse(msg tea.MouseMsg) bool {
	switch msg := msg.(type) {
	case tea.MouseClickMsg:
		m.tour.NoteActivity()
		if msg.Button == tea.MouseLeft && !m.Prompts.Open() {
			m.decks.Shown.Click(image.Pt(msg.X, msg.Y))
		}
	case tea.MouseWheelMsg:
		m.wheel(msg)
	default:
		return false
	}
	return true
}

func (m *Model) wheel(msg tea.MouseWheelMsg) {
	at := image.Pt(msg.X, msg.Y)
	switch msg.Button {
	case tea.MouseWheelUp:
		m.decks.Shown.Wheel(at, -1)
	case tea.MouseWheelDown:
		m.decks.Shown.Wheel(at, 1)
	}
}

// waitingCall is the call on the card, or nil.
func (m *Model) waitingCall() *timeline.Row {
	card := m.steering.Cards.Front()
	if card == nil {
		return nil
	}
	return card.Row
}

// tick keeps the durations of running calls current. An idle screen has no timer.
func (m *Model) tick() {
	run := m.decks.Shown.Session.Run
	busy := m.decks.Live() && run.Running()+len(run.Holds) > 0
	if !m.ticking && (busy || m.tour.Counting()) {
		m.ticking = true
		m.Loop.After(time.Second, func() { m.ticking = false })
	}
}
