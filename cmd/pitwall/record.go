package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/pitwall-dev/pitwall/cmd/internal/config"
	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/recordings/flow"
	"github.com/pitwall-dev/pitwall/tui"
)

// recorder is one `pitwall record`.
type recorder struct {
	cmd    *cobra.Command
	config *config.Config
	// onScreen is true while the screen has the terminal.
	onScreen atomic.Bool
}

func recordCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "record URL -o FLOW",
		Short: "Show a task in the browser, and keep it as a flow",
		Long: "Record opens a page in a browser of its own, notes what you do there and what comes of it, and writes a flow.\n" +
			"Close the window, or press Enter or Ctrl-C here, when you are done. With no display, you work on Pitwall's screen.",
		Example: "  pitwall record localhost:3000/login -o .pitwall/flows/sign-in.flow.yaml\n  pitwall record localhost:3000 --var item=Tyre -o add.flow.yaml",
		Args:    cobra.ExactArgs(1),
	}
	output := cmd.Flags().StringP("output", "o", "", "the `FLOW` file to write")
	givenVars := cmd.Flags().StringArray("var", nil, "turn a value that you will enter into a variable, as `NAME=VALUE`")
	r := &recorder{cmd: cmd, config: configured(cmd)}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		vars, err := parseVars(*givenVars)
		if err := errors.Join(err, checkFlowOutput(*output)); err != nil {
			return exitError{code: 2, cause: err}
		}
		options := r.config.Options(version())
		if options.RecordingsDir == "" {
			// A flow is made from a recording, which --no-record says not to keep.
			options.RecordingsDir, err = os.MkdirTemp("", "pitwall-record-")
			if err != nil {
				return err
			}
			defer os.RemoveAll(options.RecordingsDir)
		}
		id, err := r.record(options, args[0])
		if err != nil {
			return exitError{code: 2, cause: errors.New(printable(err.Error()))}
		}
		opts := recordings.ExportOptions{Format: "flow", Choices: &recordings.ExportChoices{Name: flow.NameOf(*output), Vars: vars}}
		recording := filepath.Join(options.RecordingsDir, id)
		err = r.write(recording, *output, opts)
		if err != nil && len(vars) > 0 {
			// A value that was never entered must not cost the person their work.
			printNotes(cmd, err.Error()+". Writing the flow without variables.")
			opts.Choices.Vars = nil
			err = r.write(recording, *output, opts)
		}
		if err != nil {
			return fmt.Errorf("%w\nUnless recording is off, what you did is kept: pitwall export %s -o FLOW", err, id)
		}
		return nil
	}
	return cmd
}

// checkFlowOutput finds out before the person begins that their work could not be saved.
func checkFlowOutput(path string) error {
	if !flow.IsPath(path) {
		return fmt.Errorf("name the flow to write, as in -o sign-in%s", flow.Extension)
	}
	if err := flow.MakeFolderFor(path); err != nil {
		return err
	}
	probe, err := os.CreateTemp(filepath.Dir(path), ".pitwall-*")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

func (r *recorder) record(options core.Options, url string) (id string, err error) {
	// The person is the only one who acts.
	options.Ask = "none"
	options.Rules = answered(options.Rules, true)
	options.CortexDir = ""
	w, err := core.Open(r.cmd.Context(), options)
	if err != nil {
		return "", err
	}
	var screen sync.WaitGroup
	ctx, done := context.WithCancel(r.cmd.Context())
	agent := r.config.Agent()
	agent.Ask = ""
	agent.CloseTabs = true
	id, err = w.Record(ctx, core.Record{URL: url, Agent: agent, Progress: r.printStep, Began: func(headless bool) {
		if headless && interactive() {
			r.onScreen.Store(true)
			screen.Go(func() { r.showScreen(ctx, w, done) })
			return
		}
		if headless {
			r.cmd.PrintErrln("The browser has no window, and there is no terminal to show the page in.")
		}
		r.cmd.PrintErrln("Recording. Do the task in the browser; then close its window, or press Enter or Ctrl-C here.")
		go awaitEnter(done) // a read of the terminal cannot be interrupted; it ends with the process
	}})
	done()
	screen.Wait()
	return id, errors.Join(err, w.Close())
}

// awaitEnter takes the end of the input for no answer: there may be no keyboard at all.
func awaitEnter(done func()) {
	if _, err := bufio.NewReader(os.Stdin).ReadString('\n'); err == nil {
		done()
	}
}

func (r *recorder) showScreen(ctx context.Context, w *core.Workbench, done func()) {
	defer done()
	w.Control().Notify(recordings.Notice{Level: "hint", Text: "Do the task on the Page or Screen pane. Hand back with t, or quit, to save the flow."})
	if err := tui.Run(ctx, tui.Options{Name: "record", Feed: w.Control(), Steerer: w.Control()}); err != nil {
		printNotes(r.cmd, err.Error())
	}
}

func (r *recorder) printStep(step recordings.Step) {
	if !r.onScreen.Load() {
		fmt.Fprintln(r.cmd.OutOrStdout(), " ", printableLine(step.String()))
	}
}

func (r *recorder) write(recording, path string, opts recordings.ExportOptions) error {
	opened, err := recordings.Open(recording)
	if err != nil {
		return err
	}
	defer opened.Close()
	var notes []string
	err = writeExport(path, func(w io.Writer) (err error) {
		// Ctrl-C is one of the ways to say that the task is done.
		notes, err = recordings.Export(context.WithoutCancel(r.cmd.Context()), w, opened, opts)
		return err
	})
	if err != nil {
		return err
	}
	r.cmd.PrintErrln("Wrote", path)
	for _, note := range notes {
		r.cmd.PrintErrln(printableLine(note))
	}
	r.cmd.PrintErrln("Try it: pitwall replay", path)
	return nil
}
