//go:build apps || full

package realapps_test

import (
	"encoding/xml"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/cmd/internal/e2e"
	"github.com/pitwall-dev/pitwall/cmd/internal/realapps"
)

func TestMain(m *testing.M) { e2e.Main(m) }

// slowInit is what Gitea logs as an error when the machine is busy.
const slowInit = "slow init*"

// round is an application's task, recorded once and exported as it is.
type round struct {
	app  *realapps.App
	home *e2e.Home
	// recorded has the recording's number for each line of the task.
	recorded []int
}

func record(t *testing.T, kind realapps.Kind) *round {
	t.Helper()
	r := &round{app: realapps.Start(t, kind), home: e2e.NewHome(t)}
	task, err := r.app.Task()
	if err != nil {
		t.Fatal(err)
	}
	agent := r.home.Agent()
	calls := 0
	before := ""
	var told shown
	for _, call := range task {
		reply := agent.Begins(call.Tool, call.Args).Reply()
		calls++
		// Like a model, it tries again when the page was not ready for it.
		for start := time.Now(); cameTooSoon(reply) && time.Since(start) < e2e.Patience; {
			reply = agent.Begins(call.Tool, call.Args).Reply()
			calls++
		}
		if reply.IsError {
			t.Fatalf("%s %v:\n%s\n\nThe reply before:\n%s", call.Tool, call.Args, reply.Text, before)
		}
		before = reply.Text
		told.follow(call, reply.Text)
		r.recorded = append(r.recorded, calls)
		// Django's pages do nothing after they have loaded.
		if kind.Name != realapps.Django.Name {
			r.app.AwaitQuiet()
		}
	}
	t.Logf("%d of %d targets needed an extra read: %q", len(told.missed), told.targets, told.missed)
	if kind.Name != realapps.Syncthing.Name && (len(told.missed) > mostExtraReads || told.targets < 25) {
		t.Errorf("want 25 targets or more, and at most %d extra reads", mostExtraReads)
	}
	agent.Leaves()
	r.home.Must("stop")
	r.home.Env = append(r.home.Env, "PITWALL_SECRET_PASSWORD="+realapps.Password)
	r.home.Must("export", "last", "-o", "run.zip")
	for _, file := range []string{"run.flow.yaml", "run.spec.js", "run.plan.json"} {
		r.home.Must("export", "run.zip", "-o", file)
	}
	r.keep(t, kind)
	return r
}

func cameTooSoon(reply e2e.Reply) bool {
	code, _, _ := strings.Cut(reply.Text, ":")
	return slices.Contains([]string{"stale_ref", "not_found", "covered"}, code)
}

// keep copies the recording and its exports to the folder that APPS_KEEP names, if any.
func (r *round) keep(t *testing.T, kind realapps.Kind) {
	t.Helper()
	dir := os.Getenv("APPS_KEEP")
	if dir == "" {
		return
	}
	dir = filepath.Join(dir, kind.Name)
	if err := errors.Join(os.RemoveAll(dir), os.CopyFS(dir, os.DirFS(r.home.WorkDir))); err != nil {
		t.Error(err)
	}
}

func (r *round) reset(t *testing.T) {
	t.Helper()
	if err := r.app.Reset(); err != nil {
		t.Fatal(err)
	}
}

// replay has no time limit but the test's, since a busy machine may take minutes.
func (r *round) replay(t *testing.T, args ...string) (output string, exit int) {
	t.Helper()
	cmd := r.home.Command(append([]string{"replay", "--yes", "--ignore", slowInit}, args...)...)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return string(out), cmd.ProcessState.ExitCode()
}

// passes replays the run on the application as it began.
func (r *round) passes(t *testing.T, args []string) bool {
	t.Helper()
	r.reset(t)
	out, exit := r.replay(t, args...)
	if exit != 0 {
		t.Errorf("replay %v exited %d:\n%s", args, exit, out)
	}
	return exit == 0
}

// catches runs the flow on a faulty application. It returns "" if that fails at
// the step which first shows the fault, and otherwise what happened instead.
func (r *round) catches(t *testing.T, planted regression) string {
	t.Helper()
	r.reset(t)
	r.app.Plant(planted.fault)
	out, exit := r.replay(t, "run.flow.yaml", "--junit", "report.xml")
	if planted.fault.Hits() == 0 {
		return "it changed no answer:\n" + out
	}
	// A flow leaves out idle steps, so its numbers are not the recording's.
	upToIt := r.home.Must("export", "run.zip", "--format", "flow", "--steps", "1-"+strconv.Itoa(r.recorded[planted.step-1]))
	want := strings.Count(upToIt[strings.Index(upToIt, "\nsteps:"):], "\n  - ")
	got := r.failedCase(t)
	if exit == 1 && got == want {
		return ""
	}
	return fmt.Sprintf("exit %d at step %d of the flow, and not at %d:\n%s", exit, got, want, out)
}

// failedCase is the number of the first step that failed in the JUnit report, or 0.
func (r *round) failedCase(t *testing.T) int {
	t.Helper()
	var report struct {
		Cases []struct {
			Failure *struct{} `xml:"failure"`
		} `xml:"testsuite>testcase"`
	}
	data, err := os.ReadFile(filepath.Join(r.home.WorkDir, "report.xml"))
	if err == nil {
		err = xml.Unmarshal(data, &report)
	}
	if err != nil {
		t.Fatal(err)
	}
	for i, c := range report.Cases {
		if c.Failure != nil {
			return i + 1
		}
	}
	return 0
}

func (r *round) passesAsPlan(t *testing.T) bool {
	t.Helper()
	r.reset(t)
	plan, err := os.Open(filepath.Join(r.home.WorkDir, "run.plan.json"))
	if err != nil {
		t.Fatal(err)
	}
	defer plan.Close()
	defer r.home.Run("stop")
	cmd := r.home.Command("call", "run_plan", "-")
	cmd.Stdin = plan
	return succeeds(t, cmd)
}

func (r *round) passesInPlaywright(t *testing.T) bool {
	t.Helper()
	r.reset(t)
	chrome, err := cdp.Find(os.Getenv("CHROME_PATH"))
	if err != nil {
		t.Fatal(err)
	}
	dir := r.home.WorkDir
	config := os.DirFS(filepath.Join(e2e.Root(), "cmd", "internal", "e2e", "testdata", "exports"))
	if err := errors.Join(os.CopyFS(dir, config), os.Symlink(e2e.NPM(t, "."), filepath.Join(dir, "node_modules"))); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), "node", e2e.NPM(t, "@playwright/test/cli.js"), "test")
	cmd.Dir = dir
	cmd.Env = append(slices.Clone(r.home.Env), "CHROME_PATH="+chrome)
	return succeeds(t, cmd)
}

func succeeds(t *testing.T, cmd *exec.Cmd) bool {
	t.Helper()
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Errorf("%v: %v\n%s", cmd.Args[1:], err, out)
	}
	return err == nil
}
