// Package app is the screen's one Bubble Tea model: it folds events, lays out
// the panes and turns keys into commands.
package app

import (
	"context"
	"image"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/picture"
)

// Config is tui.Options, and the environment.
type Config struct {
	Feed          recordings.Feed
	Steerer       recordings.Steerer
	Name          string
	Connect       []Snippet
	RecordingsDir string
	RecordingPath string
	OwnsBrowser   bool
	Rerun         func(ctx context.Context, recordingPath string, untilStep int) error
	Tour          func(ctx context.Context, goOn <-chan struct{}) error
	Getenv        func(string) string
	// CellSize is in pixels, or zero if unknown. It may be nil.
	CellSize func() image.Point
}

// Snippet is one way to connect a client.
type Snippet struct{ Label, Text string }

// Model is the whole screen.
type Model struct {
	config Config
	ctx    context.Context
	cancel func()
	// working is read-locked by each piece of background work, so that Close can wait.
	working sync.RWMutex
	pending []tea.Cmd
	clock   func() time.Time
	timer   func(time.Duration, result) tea.Cmd

	width, height int
	profile       colorprofile.Profile
	dark          bool
	theme         *draw.Theme
	graphics      graphics
	pictures      picture.Renderer

	// home is what Run was given; s is on the screen, and may be a recording
	// that was opened on top of it.
	home, s *session
	assets  assets
	prompt  *prompt
	overlay *overlay
	gate    gate
	lanes   map[lane][]job
	reruns  reruns
	// tour is nil except in the demo.
	tour *tour
	// snippet is the cursor of the welcome screen, and recent what it offers.
	snippet int
	recent  *recordings.Info

	flash   flash
	ticking bool
	// areas say where the panes were last drawn, for the mouse.
	areas []area
	view  tea.View
}

// result is what background work or a timer hands back to the update loop.
type result func()

// New makes a screen. Close it when the program has ended.
func New(ctx context.Context, config Config) *Model {
	m := &Model{
		config: config, clock: time.Now, profile: colorprofile.TrueColor, dark: true,
		lanes: map[lane][]job{},
		timer: func(d time.Duration, then result) tea.Cmd {
			return tea.Tick(d, func(time.Time) tea.Msg { return then })
		},
	}
	m.ctx, m.cancel = context.WithCancel(ctx)
	m.theme = draw.NewTheme(m.profile, m.dark)
	m.home = newSession(config.Feed, config.Steerer, config.Name)
	m.home.path = config.RecordingPath
	m.s = m.home
	m.view.AltScreen = true
	return m
}

// Close stops the background work and waits for it.
func (m *Model) Close() {
	m.cancel()
	m.working.Lock()
	defer m.working.Unlock()
	m.leaveRecording()
}

// Init starts reading the feed and asks the terminal what it can do.
func (m *Model) Init() tea.Cmd {
	m.run(tea.RequestBackgroundColor)
	m.detectGraphics()
	m.read(m.home)
	m.findRecent()
	m.startTour()
	return m.flush()
}

// Update handles one message and draws the next frame.
func (m *Model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case result:
		msg()
	case tea.KeyPressMsg:
		m.tour.stir(m.clock())
		m.press(msg)
	case tea.PasteMsg:
		if m.prompt != nil {
			m.prompt.edit(msg)
		}
	case tea.MouseClickMsg:
		m.tour.stir(m.clock())
		m.click(tea.Mouse(msg))
	case tea.MouseWheelMsg:
		m.wheel(tea.Mouse(msg))
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
		m.resizeGraphics()
	case tea.BackgroundColorMsg:
		m.dark = msg.IsDark()
		m.theme = draw.NewTheme(m.profile, m.dark)
	case tea.ColorProfileMsg:
		m.profile = msg.Profile
		m.theme = draw.NewTheme(m.profile, m.dark)
	default:
		if !m.learnGraphics(msg) {
			return m, nil
		}
	}
	m.watchGate()
	m.searchBlobs()
	m.watchTour()
	m.s.settle(m.card())
	m.view = tea.View{
		Content: m.theme.Paint(m.frame()), WindowTitle: m.title(), AltScreen: true, MouseMode: tea.MouseModeCellMotion,
	}
	m.highlight()
	m.placeGraphics()
	m.tick()
	return m, m.flush()
}

// View returns the frame that Update drew.
func (m *Model) View() tea.View { return m.view }

func (m *Model) run(cmd tea.Cmd) { m.pending = append(m.pending, cmd) }

func (m *Model) flush() tea.Cmd {
	cmds := m.pending
	m.pending = nil
	return tea.Batch(cmds...)
}

// spawn does work off the update loop. The work must not touch the model; what
// it returns may.
func (m *Model) spawn(work func(context.Context) result) {
	m.run(func() tea.Msg {
		m.working.RLock()
		defer m.working.RUnlock()
		if m.ctx.Err() != nil {
			return nil
		}
		return work(m.ctx)
	})
}

func (m *Model) later(d time.Duration, then result) { m.run(m.timer(d, then)) }

// tick keeps the durations of running calls current. An idle screen has no timer.
func (m *Model) tick() {
	if !m.ticking && (m.s.live() && m.s.run.Running()+len(m.s.run.Holds) > 0 || m.tour.counting()) {
		m.ticking = true
		m.later(time.Second, func() { m.ticking = false })
	}
}
