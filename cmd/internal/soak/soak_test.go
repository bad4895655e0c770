//go:build unix && (race || full)

package soak

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/pitwall-dev/pitwall/cmd/internal/discovery"
	"github.com/pitwall-dev/pitwall/cmd/internal/e2e"
	"github.com/pitwall-dev/pitwall/cmd/internal/link"
	"github.com/pitwall-dev/pitwall/recordings"
)

var (
	total = flag.Int64("soak.calls", 300, "how many calls to make")
	seed  = flag.Uint64("soak.seed", 1, "the seed of the agents' choices")
)

// longRun is the number of calls from which the workbench's bounded buffers are
// full by half-way, so that any growth after that is a leak.
const longRun = 10_000

func TestMain(m *testing.M) { e2e.Main(m) }

type run struct {
	t       *testing.T
	home    *e2e.Home
	site    *site
	profile string
	total   int64
	calls   atomic.Int64
	// faults rises before and after each fault that can reach any agent.
	faults atomic.Int64

	mu       sync.Mutex
	injected map[string]int
}

func (r *run) count(fault string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.injected[fault]++
}

func TestSoak(t *testing.T) {
	r := &run{t: t, home: e2e.NewHome(t), site: openSite(t), profile: t.TempDir(), total: *total, injected: map[string]int{}}
	r.home.Env = append(r.home.Env, "PITWALL_USER_DATA_DIR="+r.profile, "PITWALL_RULE=deny name:Forbidden", "PITWALL_KEEP_SIZE=0",
		"PITWALL_CHROME_ARG=--window-size=640,560") // pictures take most of the time
	r.home.Must("serve", "--detach")
	began := time.Now()

	ctx, finish := context.WithCancel(t.Context())
	defer finish()
	var working, watching sync.WaitGroup
	agents := make([]*agent, 4)
	for i := range agents {
		agents[i] = &agent{run: r, number: i, random: rand.New(rand.NewPCG(*seed, uint64(i))), claims: map[string]claim{}}
		working.Go(agents[i].work)
	}
	var events int
	var memory []int
	watching.Go(func() { events = r.view(ctx) })
	watching.Go(func() { memory = r.disturb(ctx) })
	working.Wait()
	finish()
	watching.Wait()
	r.home.Must("stop")

	t.Logf("%d calls in %s, with %v", r.calls.Load(), time.Since(began).Round(time.Second), r.injected)
	if r.calls.Load() < r.total {
		t.Errorf("the run ended before its %d calls", r.total)
	}
	refusals := r.checkRecordings(agents)
	r.checkClaims(agents, refusals)
	t.Logf("a viewer saw %d events", events)
	if int64(events) < r.total {
		t.Error("the viewer saw fewer events than there were calls")
	}
	for _, fault := range []string{"killed workbench", "killed renderers", "killed browser"} {
		if r.total >= longRun && r.injected[fault] == 0 {
			t.Errorf("the run had no %s", fault)
		}
	}
	r.checkMemory(memory)
	if left := r.browserProcesses(); len(left) > 0 {
		t.Errorf("%d browser processes are left", len(left))
	}
}

// view follows the workbench as the screen does, and counts its events.
func (r *run) view(ctx context.Context) (events int) {
	for ; ctx.Err() == nil; time.Sleep(discovery.Poll) {
		info, err := r.workbench()
		if err != nil {
			continue
		}
		viewer, err := link.Dial(ctx, info.Socket, link.Hello{Role: link.RoleViewer, Version: info.Version})
		if err != nil {
			continue
		}
		for last := uint64(0); err == nil; {
			var batch []recordings.Event
			batch, err = viewer.Events(ctx, last)
			for _, e := range batch {
				if e.Seq != last+1 {
					r.t.Errorf("the viewer got event %d after %d", e.Seq, last)
				}
				last = e.Seq
				events = events + 1
			}
		}
		viewer.Close()
	}
	return events
}

func (r *run) workbench() (discovery.Info, error) {
	return discovery.Place{State: r.home.Dir, Name: "default"}.Read()
}

// disturb injects a fault at each twentieth of the run, or every 100 calls of a
// short one, and returns the workbench's resident megabytes at each hundredth. The
// workbench is killed only at the start, so that one process is measured.
func (r *run) disturb(ctx context.Context) (memory []int) {
	gap := max(r.total/20, 100)
	for faults := int64(0); ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
		info, err := r.workbench()
		if err != nil {
			continue
		}
		if int64(len(memory)) < r.calls.Load()*100/r.total {
			out, _ := exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(info.PID)).Output()
			kilobytes, _ := strconv.Atoi(strings.TrimSpace(string(out)))
			memory = append(memory, kilobytes>>10)
		}
		if r.calls.Load() < faults*gap+gap/2 {
			continue
		}
		faults++
		victims := r.browserProcesses()
		switch {
		case faults == 1:
			r.kill("killed workbench", map[int]string{info.PID: ""}, func(string) bool { return true })
		case faults%2 == 0:
			r.kill("killed renderers", victims, func(command string) bool { return strings.Contains(command, "--type=renderer") })
		default:
			r.kill("killed browser", victims, func(command string) bool { return !strings.Contains(command, "--type=") })
		}
	}
	return memory
}

func (r *run) kill(fault string, processes map[int]string, chosen func(command string) bool) {
	r.faults.Add(1)
	defer r.faults.Add(1)
	count := sync.OnceFunc(func() { r.count(fault) })
	for pid, command := range processes {
		if chosen(command) && syscall.Kill(pid, syscall.SIGKILL) == nil {
			count()
		}
	}
}

// browserProcesses are the command lines of those that use this run's profile.
func (r *run) browserProcesses() map[int]string {
	out, err := exec.Command("ps", "-axww", "-o", "pid=,args=").Output()
	if err != nil {
		r.t.Error(err)
	}
	found := map[int]string{}
	for line := range strings.Lines(string(out)) {
		first, command, _ := strings.Cut(strings.TrimSpace(line), " ")
		if pid, err := strconv.Atoi(first); err == nil && slices.Contains(strings.Fields(command), "--user-data-dir="+r.profile) {
			found[pid] = command
		}
	}
	return found
}

func (r *run) checkClaims(agents []*agent, refusals map[string]bool) {
	tally := map[string]int{}
	for _, a := range agents {
		for token, c := range a.claims {
			if refusals[c.failure] {
				c = claim{}
			}
			got := r.site.hits[token]
			delete(r.site.hits, token)
			if !c.allows(got) {
				r.t.Errorf("%s: the replies meant %+v, and the site received %q", token, c, got)
			}
			switch {
			case c.certain:
				tally["exactly once"]++
			case c.what == "":
				tally["never"]++
			default:
				tally["at most once"]++
			}
		}
	}
	if tally["never"] > 0 && len(refusals) == 0 {
		r.t.Error("no recording marks a failed call as having sent nothing")
	}
	if len(r.site.hits) > 0 || tally["exactly once"] < int(r.total/20) {
		r.t.Errorf("of %v, the site also received %v", tally, r.site.hits)
	}
	r.t.Logf("tokens that had to reach the site: %v", tally)
}

// checkRecordings looks for every reply that an agent got, the reply to every
// call of a recording that was closed, and every blob. It returns the replies of
// the calls that failed before they sent any input.
func (r *run) checkRecordings(agents []*agent) (refusals map[string]bool) {
	refusals = map[string]bool{}
	var infos []recordings.Info
	if err := json.Unmarshal([]byte(r.home.Must("list", "--json")), &infos); err != nil {
		r.t.Fatal(err)
	}
	recorded := map[string]int{}
	blobs := 0
	for _, info := range infos {
		recording, err := recordings.Open(info.Path)
		if err != nil {
			r.t.Fatal(err)
		}
		for _, step := range recording.Steps() {
			ids := []recordings.BlobID{step.Page.Tree, step.Page.Picture}
			if step.Reply != nil {
				recorded[step.Reply.Text]++
				if step.Reply.Code != "" && step.Reply.Outcome.Action == recordings.ActionNotSent {
					refusals[step.Reply.Text] = true
				}
				ids = append(ids, step.Reply.Image)
			} else if !info.CutShort {
				r.t.Errorf("%s: step %d has no reply", info.ID, step.N)
			}
			for _, id := range slices.DeleteFunc(ids, func(id recordings.BlobID) bool { return id == "" }) {
				if _, err := recording.Blob(r.t.Context(), id); err != nil {
					r.t.Errorf("%s: step %d: %v", info.ID, step.N, err)
				}
				blobs++
			}
		}
		_ = recording.Close()
	}
	replies := 0
	for _, a := range agents {
		for _, text := range a.replies {
			recorded[text]--
			if recorded[text] < 0 {
				r.t.Errorf("agent %d got a reply that no recording has:\n%s", a.number, text)
			}
			replies++
		}
	}
	r.t.Logf("looked for %d replies and %d blobs in %d recordings", replies, blobs, len(infos))
	return refusals
}

func (r *run) checkMemory(samples []int) {
	var medians []int
	for tenth := range slices.Chunk(samples, 10) {
		medians = append(medians, slices.Sorted(slices.Values(tenth))[len(tenth)/2])
	}
	summary := fmt.Sprintf("resident MB of the workbench, the median of each tenth: %v", medians)
	r.t.Log(summary)
	if r.total < longRun {
		return
	}
	if len(medians) < 10 || slices.Contains(medians, 0) {
		r.t.Error("memory was not measured throughout")
	} else if halfWay, end := medians[5], medians[9]; end > halfWay+halfWay/10 {
		r.t.Errorf("memory grew by more than a tenth in the second half")
	}
}
