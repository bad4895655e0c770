// Package tui is Pitwall's screen: it follows a workbench or a recording in the
// terminal, and lets the human steer.
package tui

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	tea "charm.land/bubbletea/v2"
	"golang.org/x/term"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/app"
	"github.com/pitwall-dev/pitwall/tui/internal/loop"
	"github.com/pitwall-dev/pitwall/tui/internal/panes"
)

// Options says what the screen shows. Only Feed is required.
type Options struct {
	Feed recordings.Feed
	// Steerer takes the human's commands. It is nil when viewing a recording.
	// If it is a recordings.Viewer too, the page is shown live and can be worked in.
	Steerer recordings.Steerer
	// Name is that of the workbench or the recording.
	Name string
	// Connect is shown until an agent connects.
	Connect []Snippet
	// RecordingsDir holds the recordings that can be opened and compared.
	RecordingsDir string
	// RecordingPath is where Feed was opened from, if it is a recording. It is
	// only needed to rerun one that is not in RecordingsDir.
	RecordingPath string
	// Project is the folder whose .pitwall/flows gets a flow that is saved by name.
	// Empty is the working folder.
	Project string
	// OwnsBrowser says that quitting ends the workbench, so the screen asks first
	// if an agent is connected.
	OwnsBrowser bool
	// Rerun replays a recording up to and including a step, and leaves the
	// browser there. untilStep is a recordings.Step's N. The user has already
	// agreed to the risky steps. It may be nil.
	Rerun func(ctx context.Context, recordingPath string, untilStep int) error
	// Tour plays the agent of `pitwall demo`, while the screen guides the user
	// through its run. goOn is closed once the user is done with the agent's
	// failed request. It is nil for any other screen.
	Tour func(ctx context.Context, goOn <-chan struct{}) error
}

// Snippet is one way to connect a client, ready to copy.
type Snippet struct {
	Label string
	Text  string
}

// Run takes over the terminal until the user quits, ctx ends or the terminal
// hangs up. None of those is an error.
func Run(ctx context.Context, opts Options) error {
	if opts.Feed == nil {
		return errors.New("tui: Options.Feed is nil")
	}
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGHUP)
	defer stop()

	config := app.Config{
		Feed:          opts.Feed,
		Steerer:       opts.Steerer,
		Name:          opts.Name,
		RecordingsDir: opts.RecordingsDir,
		RecordingPath: opts.RecordingPath,
		Project:       opts.Project,
		OwnsBrowser:   opts.OwnsBrowser,
		Rerun:         opts.Rerun,
		Tour:          opts.Tour,
		Getenv:        os.Getenv,
		Clipboard:     copyToSystem,
		CellSize:      cellSize,
		Clock:         loop.RealClock{},
	}
	if opts.Steerer != nil {
		config.Viewer, _ = opts.Steerer.(recordings.Viewer)
		config.Feed = &pacedFeed{Feed: opts.Feed}
	}
	for _, s := range opts.Connect {
		config.Connect = append(config.Connect, panes.Snippet(s))
	}
	model := app.New(ctx, config)
	return show(ctx, model, stop)
}

// show runs the model in the terminal, and closes it.
func show(ctx context.Context, model *app.Model, hangUp func()) error {
	output := &display{File: os.Stdout}
	options := []tea.ProgramOption{tea.WithContext(ctx), tea.WithFPS(120), tea.WithOutput(output)}
	input := int(os.Stdin.Fd())
	cooked, notTerminal := term.GetState(input)
	if notTerminal == nil {
		options = append(options, tea.WithInput(keyboard{File: os.Stdin, hangUp: hangUp}))
	}
	program := tea.NewProgram(model, options...)
	defer followStops(program, model.Terminal.Redraw)()

	var err error
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		defer model.Close()
		_, err = program.Run()
	}()
	if !output.awaitEnd(ctx, ended) {
		if notTerminal == nil {
			_ = term.Restore(input, cooked) // nothing could be told of a failure
		}
		return nil
	}
	if err == nil || errors.Is(err, tea.ErrInterrupted) || ctx.Err() != nil && !errors.Is(err, tea.ErrProgramPanic) {
		return nil
	}
	return fmt.Errorf("the screen: %w", err)
}

// keyboard notices a terminal that goes away without a signal, as one does that
// is not the process's controlling terminal.
type keyboard struct {
	*os.File
	hangUp func()
}

func (k keyboard) Read(p []byte) (int, error) {
	n, err := k.File.Read(p)
	if errors.Is(err, io.EOF) || errors.Is(err, syscall.EIO) {
		k.hangUp()
	}
	return n, err
}
