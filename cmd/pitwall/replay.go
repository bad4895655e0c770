package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/pitwall-dev/pitwall/cmd/internal/config"
	"github.com/pitwall-dev/pitwall/cmd/internal/rerun"
	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/recordings/flow"
)

// replayer is one `pitwall replay`.
type replayer struct {
	cmd      *cobra.Command
	config   *config.Config
	request  rerun.Request
	yes      bool
	watch    bool
	junit    string
	parallel int
	// failedDir is where the recordings of failed runs are saved.
	failedDir string
	givenVars []string
	vars      map[string]string
	update    bool
	runs      []*replayRun
}

// replayRun is one of its recordings or flows.
type replayRun struct {
	request rerun.Request
	job     *rerun.Job
	steps   int
	result  core.ReplayResult
	took    time.Duration
	err     error
}

func replayCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "replay REC|FLOW|FOLDER...",
		Short: "Run recordings and flows as tests; exit 0 same, 1 diverged, 2 could not run",
		Long: "Replay runs the executed steps of a recording, or of a Chrome DevTools Recorder file, in a fresh\n" +
			"browser with no model, and stops at the first step whose effects differ from those recorded.\n" +
			"It also runs flow files, by path or by their name in .pitwall/flows, and folders of them.",
		Example: "  pitwall replay last\n  pitwall replay --yes --base-url http://localhost:3000 --junit replay.xml --parallel 4 runs/*.zip\n" +
			"  pitwall replay last --until 6\n  pitwall replay .pitwall/flows --var item=Tyre --keep-going\n  pitwall replay add-order --update",
		ValidArgsFunction: completeRecordings,
	}
	r := &replayer{cmd: cmd}
	flags := cmd.Flags()
	flags.BoolVarP(&r.yes, "yes", "y", false, "run risky steps without asking")
	flags.IntVar(&r.request.From, "from", 0, "start at step `N`, on the page where it began")
	flags.IntVar(&r.request.Until, "until", 0, "stop after step `N` and leave the page open in the workbench")
	flags.StringVar(&r.request.BaseURL, "base-url", "", "run against this `ORIGIN` in place of the recording's")
	flags.BoolVar(&r.request.Offline, "offline", false, "answer requests from the recording")
	flags.BoolVar(&r.request.Strict, "strict", false, "also check the page's text and the results of evaluate")
	flags.StringArrayVar(&r.request.Ignore, "ignore", nil, "let console messages, or requests as METHOD /path, that match `PATTERN` fail no step")
	flags.BoolVar(&r.request.KeepGoing, "keep-going", false, "go on after a step that fails, and report every one")
	flags.StringArrayVar(&r.givenVars, "var", nil, "give a flow's variable a value, as `NAME=VALUE`")
	flags.BoolVar(&r.update, "update", false, "rewrite what a flow expects to what happens now")
	flags.StringVar(&r.failedDir, "save-failed", "", "save each failed run in `FOLDER`, as a zip and a report")
	flags.BoolVar(&r.watch, "watch", false, "run in the workbench, on its screen, where a lost element can be picked")
	flags.StringVar(&r.junit, "junit", "", "write a JUnit report to `FILE`")
	flags.IntVar(&r.parallel, "parallel", 1, "run `N` recordings or flows at once, each with its own cookies and storage")
	schema := flags.Bool("schema", false, "print the JSON Schema of a flow file, for an editor")
	cmd.Args = func(cmd *cobra.Command, refs []string) error {
		if *schema {
			return cobra.NoArgs(cmd, refs)
		}
		return recordingArgs(1, math.MaxInt)(cmd, refs)
	}
	r.config = configured(cmd)
	cmd.RunE = func(_ *cobra.Command, refs []string) error {
		if *schema {
			_, err := cmd.OutOrStdout().Write(core.FlowSchema())
			return err
		}
		defer r.close()
		if err := r.prepare(refs); err != nil {
			return exitError{code: 2, cause: err}
		}
		if r.request.Until > 0 || r.watch {
			return r.inWorkbench()
		}
		r.inOwnBrowser(cmd.Context())
		return r.verdict()
	}
	return cmd
}

func (r *replayer) close() {
	for _, run := range r.runs {
		_ = run.job.Close() // it only read
	}
}

// prepare finds all that could stop the replays before any of them runs.
func (r *replayer) prepare(refs []string) error {
	switch {
	case r.parallel < 1:
		return errors.New("--parallel must be 1 or more")
	case r.cmd.Flags().Changed("until") && r.request.Until < 1, r.cmd.Flags().Changed("from") && r.request.From < 1:
		return errors.New("steps are counted from 1")
	case r.watch && !interactive():
		return errors.New("--watch needs a terminal")
	}
	r.request.OnlyPreviewedRisks = !r.yes
	r.request.Agent = r.config.Agent()
	r.request.Agent.Grants.WorkDir = config.WorkDir()
	if err := r.load(refs); err != nil {
		return err
	}
	var risks, declared []string
	var problems error
	for _, run := range r.runs {
		preview, err := run.job.Preview()
		problems = errors.Join(problems, previewProblem(run, err))
		run.steps = preview.Steps
		declared = append(declared, preview.Vars...)
		for _, lack := range preview.Lacks {
			fmt.Fprintf(r.cmd.OutOrStdout(), "%sOffline: the recording lacks %s.\n", r.prefix(run), printableLine(lack))
		}
		for _, risk := range preview.Risks {
			risks = append(risks, r.prefix(run)+printableLine(risk))
		}
	}
	if problems == nil {
		problems = r.checkFlowFlags(declared)
	}
	if len(risks) > 0 {
		fmt.Fprintf(r.cmd.OutOrStdout(), "These steps look hard to undo, and will run for real:\n  %s\n", strings.Join(risks, "\n  "))
	}
	if problems != nil || len(risks) == 0 || r.yes {
		return problems
	}
	return r.confirm()
}

func (r *replayer) load(refs []string) (err error) {
	r.vars, err = parseVars(r.givenVars)
	if err != nil {
		return err
	}
	for _, ref := range refs {
		requests, err := r.findRuns(ref)
		if err != nil {
			return err
		}
		for _, request := range requests {
			job, err := rerun.Load(request)
			if err != nil {
				return err
			}
			r.runs = append(r.runs, &replayRun{request: request, job: job})
		}
	}
	if len(r.runs) > 1 && (r.request.Until > 0 || r.watch) {
		return errors.New("--until and --watch take one recording or flow")
	}
	return nil
}

// previewProblem says whose problem it is, unless it names its own file and line.
func previewProblem(run *replayRun, err error) error {
	_, isPlaced := errors.AsType[*flow.Mistake](err)
	switch {
	case err == nil:
		return nil
	case isPlaced:
		return errors.New(printable(err.Error()))
	}
	return fmt.Errorf("%s: %s", printableLine(run.job.ID), printableLine(err))
}

func (r *replayer) confirm() error {
	if !isTerminal(os.Stdin) {
		return errors.New("nothing was run: add --yes to allow those steps")
	}
	r.cmd.PrintErr("Run them? [y/N] ")
	answer := make(chan string, 1)
	go func() { // a read of the terminal cannot be interrupted; it ends with the process
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n')
		answer <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case word := <-answer:
		if word == "y" || word == "yes" {
			return nil
		}
	case <-r.cmd.Context().Done():
	}
	return errors.New("nothing was run")
}

// inOwnBrowser runs the replays in a workbench that nobody else can join.
func (r *replayer) inOwnBrowser(ctx context.Context) {
	options := r.config.Options(version())
	// Nobody is there to answer the gate, and the risky steps have been confirmed.
	options.Ask = "none"
	options.CortexDir = ""
	options.PauseOnFriction = false
	options.Grants.Secrets = nil
	options.Rules = answered(options.Rules, r.yes)
	workers := min(r.parallel, len(r.runs))
	queue := make(chan *replayRun, len(r.runs))
	for _, run := range r.runs {
		queue <- run
	}
	close(queue)
	// A WebDriver endpoint lends a browser to each worker; otherwise they share one.
	browsers := 1
	if options.Browser.WebDriver != "" {
		browsers = workers
		workers = 1
	}
	var all errgroup.Group
	for range browsers {
		all.Go(func() error { return r.inOneBrowser(ctx, options, workers, queue) })
	}
	if err := all.Wait(); err != nil {
		printNotes(r.cmd, err.Error())
	}
}

// inOneBrowser opens a workbench and has workers take runs from the queue. If it
// cannot be opened, each run that they take reports that.
func (r *replayer) inOneBrowser(ctx context.Context, options core.Options, workers int, queue <-chan *replayRun) error {
	w, openErr := core.Open(ctx, options)
	var working sync.WaitGroup
	for range workers {
		working.Go(func() {
			for run := range queue {
				run.err = openErr
				if openErr == nil {
					r.run(ctx, w, run)
				}
				r.printEnd(run)
			}
		})
	}
	working.Wait()
	if openErr != nil {
		return nil
	}
	return w.Close()
}

// answered turns the rules that would ask into their answer.
func answered(rules []string, yes bool) (out []string) {
	answer := "deny "
	if yes {
		answer = "allow "
	}
	for _, rule := range rules {
		switch effect, conditions, _ := strings.Cut(rule, " "); strings.ToLower(effect) {
		case "allow", "deny":
		case "ask":
			rule = answer + conditions
		default: // a rule that names no effect asks
			rule = answer + rule
		}
		out = append(out, rule)
	}
	return out
}

func (r *replayer) run(ctx context.Context, w *core.Workbench, run *replayRun) {
	replay := run.job.Replay
	start := time.Now()
	// A lone replay keeps the profile's sign-ins, if it was given one.
	replay.Agent.Isolated = replay.Agent.Isolated || len(r.runs) > 1
	replay.Agent.Ask = ""
	replay.Agent.CloseTabs = true
	replay.Progress = func(step core.ReplayStep) { r.printStep(run, step) }
	fmt.Fprintf(r.cmd.OutOrStdout(), "Replaying %s (steps to run: %d)\n", printableLine(replay.ID), run.steps)
	run.result, run.err = w.Replay(ctx, replay)
	run.took = time.Since(start)
}

// verdict writes the report and chooses the exit code.
func (r *replayer) verdict() error {
	var same, diverged, failed int
	for _, run := range r.runs {
		switch {
		case run.err != nil:
			failed++
		case run.result.Divergence() != nil:
			diverged++
		default:
			same++
		}
	}
	if len(r.runs) > 1 {
		fmt.Fprintf(r.cmd.OutOrStdout(), "\n%d same, %d diverged, %d could not run.\n", same, diverged, failed)
	}
	if r.junit != "" {
		if err := replaceFile(r.junit, func(w io.Writer) error { return writeJUnit(w, r.runs) }); err != nil {
			return exitError{code: 2, cause: err}
		}
	}
	if err := errors.Join(r.saveEdits(), r.saveFailed(r.cmd.Context())); err != nil {
		return exitError{code: 2, cause: err}
	}
	if failed > 0 {
		return exitError{code: 2}
	} else if diverged > 0 {
		return exitError{code: 1}
	}
	return nil
}
