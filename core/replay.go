package core

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/replay"
	"github.com/pitwall-dev/pitwall/core/internal/secrets"
	"github.com/pitwall-dev/pitwall/recordings"
)

// Replay describes running a recorded run again.
type Replay struct {
	// ID names the recording.
	ID string
	// Steps are all of its steps.
	Steps []recordings.Step
	// Blobs is the recording itself. It is nil for imported steps, of which only
	// outcomes and URLs are checked.
	Blobs recordings.Feed
	// From and Until are the first and the last step to run; zero is no limit.
	From, Until int
	// BaseURL replaces the origin of the run's first page.
	BaseURL string
	// Offline answers requests from the recording.
	Offline bool
	// Strict also checks the page's text and the results of evaluate.
	Strict bool
	// Pick asks the human for an element that cannot be found.
	Pick bool
	// Ignore has patterns for console messages, and for requests as METHOD /path, that fail no step.
	Ignore []string
	// KeepGoing goes on after a step that diverges.
	KeepGoing bool
	// OnlyPreviewedRisks stops at a risky step that Preview could not list, such as Enter in a form that deletes.
	OnlyPreviewedRisks bool
	// Flow, if set, is run in the place of Steps.
	Flow *Flow
	// Agent describes the agent that runs the steps. Its grants hold the secrets.
	Agent AgentOptions
	// Progress, if set, is told of each step as it ends.
	Progress func(ReplayStep)
}

// ReplayPreview is what a replay would do.
type ReplayPreview struct {
	// Steps counts the steps that it would run.
	Steps int
	// Risks describes those that look hard to undo, with their origins.
	Risks []string
	// Vars are the names of a flow's variables.
	Vars []string
	// Lacks names what an offline replay will not be able to answer with.
	Lacks []string
}

// ReplayStep is what came of one step.
type ReplayStep struct {
	// N is its number in the recording.
	N        int
	Title    string
	Duration time.Duration
	// Notes name the fallbacks by which its elements were found, and content that differs.
	Notes []string
	// Differences has what was recorded as A and what happened as B.
	Differences []recordings.Difference
	// Reply is that of a step with differences.
	Reply string
}

// ReplayResult is what came of a replay.
type ReplayResult struct {
	// Steps end with the first that diverged, unless the replay kept going.
	Steps []ReplayStep
	// Recording is the id of the replay's own.
	Recording string
	// Tab is where it ended, unless its tabs were closed.
	Tab string
	// Edits are the changes to a flow that Flow.Update found or the human picked. They are not written.
	Edits []FlowEdit
}

// Divergence returns the first step that did not go as recorded, or nil.
func (r ReplayResult) Divergence() *ReplayStep {
	for i, step := range r.Steps {
		if len(step.Differences) > 0 {
			return &r.Steps[i]
		}
	}
	return nil
}

// Preview says what the replay would do, and what keeps it from running, such
// as a missing secret.
func (r Replay) Preview() (ReplayPreview, error) {
	if r.Flow != nil {
		return r.previewFlow()
	}
	script, err := r.script()
	if err != nil {
		return ReplayPreview{}, err
	}
	_, err = r.secrets(script.Secrets(), nil)
	preview := ReplayPreview{Steps: script.Len(), Risks: script.Risks()}
	if r.Offline {
		preview.Lacks = replay.Lacks(r.Steps)
	}
	return preview, err
}

func (r Replay) script() (*replay.Script, error) {
	if r.Offline && r.Blobs == nil {
		return nil, errors.New("it holds no responses to replay offline")
	}
	if r.Offline && r.BaseURL != "" {
		return nil, errors.New("an offline replay uses no server, so it takes no base URL")
	}
	return replay.NewScript(r.Steps, r.From, r.Until, r.BaseURL)
}

// Replay runs the steps as an agent of this workbench, without asking about
// risky ones beyond what the gate asks. An error means that it could not run or
// could not go on; a step that diverges is in the result.
func (w *Workbench) Replay(ctx context.Context, r Replay) (result ReplayResult, err error) {
	if r.Flow != nil {
		return w.replayFlow(ctx, r)
	}
	script, err := r.script()
	if err != nil {
		return result, err
	}
	r.Agent.Grants.Secrets, err = r.secrets(script.Secrets(), w.engine.Secrets(r.ID))
	if err != nil {
		return result, err
	}
	config := w.replayAgent(r, script.StartsBlank())
	runner := replay.Runner{
		Script:    script,
		Blobs:     r.Blobs,
		Pick:      r.Pick,
		Strict:    r.Strict,
		Ignore:    r.Ignore,
		KeepGoing: r.KeepGoing,
		Resize:    config.CloseTabs,

		OnlyListedRisks: r.OnlyPreviewedRisks,
	}
	if r.Offline {
		runner.Archive = replay.NewArchive(r.Steps, r.Blobs, w.engine.Log.Redactor())
		config.Network = runner.Archive.Answer
	}
	runner.Report = func(o replay.Outcome) {
		result.Steps = append(result.Steps, ReplayStep(o))
		if r.Progress != nil {
			r.Progress(ReplayStep(o))
		}
	}
	runner.Agent, err = w.engine.Connect(config)
	if err != nil {
		return result, err
	}
	defer runner.Agent.Close()
	result.Recording, err = runner.Run(ctx)
	tab := runner.Agent.Current()
	if tab != nil && !config.CloseTabs {
		result.Tab = tab.ID
	}
	return result, err
}

func (w *Workbench) replayAgent(r Replay, startsBlank bool) engine.AgentConfig {
	config := r.Agent.config()
	config.Name = cmp.Or(config.Name, "replay")
	config.Grants.Tools = "all"
	config.Run.Via = "replay"
	config.Run.Scripted = true
	config.Run.ReplayOf = cmp.Or(r.ID, "unnamed")
	// Cookies that earlier agents left would send a sign-in another way.
	config.Isolated = config.Isolated || (startsBlank && w.engine.Desk.Browser.IsOnBlankProfile())
	config.KeepContext = !config.CloseTabs
	return config
}

// secrets returns the replay's own secrets, each kept to the origins on which it
// was recorded. shared are those that every agent has.
func (r Replay) secrets(needed map[string][]string, shared map[string]secrets.Secret) (map[string]Secret, error) {
	given := map[string]Secret{}
	for name, s := range shared {
		given[strings.ToUpper(name)] = Secret(s)
	}
	for name, s := range r.Agent.Grants.Secrets {
		given[strings.ToUpper(name)] = s
	}
	own := map[string]Secret{}
	var missing []string
	for _, name := range slices.Sorted(maps.Keys(needed)) {
		s, ok := given[name]
		if !ok && r.Offline {
			s.Value = "4000056655665556" // no server checks it, and it fits most fields
		} else if !ok {
			missing = append(missing, "PITWALL_SECRET_"+name)
		}
		if len(s.Origins) == 0 {
			s.Origins = needed[name]
		}
		own[name] = s
	}
	if len(missing) > 0 {
		return nil, fmt.Errorf("it types secrets that it does not hold; set %s", strings.Join(missing, ", "))
	}
	return own, nil
}
