package gate

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/pitwall-dev/pitwall/recordings"
)

// Pause stops an agent's calls, or with "" those of all agents.
func (g *Gate) Pause(agent string) {
	defer g.config.Changed()
	g.mu.Lock()
	defer g.mu.Unlock()
	clear(g.mayPassPause)
	g.pauses++
	if agent == "" {
		g.paused = true
	} else {
		g.pausedBy[agent] = true
	}
}

// Resume ends an agent's pause, or with "" every pause.
func (g *Gate) Resume(agent string) error {
	defer g.config.Changed()
	g.mu.Lock()
	defer g.mu.Unlock()
	switch {
	case agent == "":
		g.paused = false
		clear(g.pausedBy)
	case g.paused:
		return errors.New("all agents are paused; resume them all first")
	default:
		delete(g.pausedBy, agent)
	}
	g.release()
	return nil
}

// Step lets one paused call through, of that agent or with "" of any: the one
// that has waited longest, or else the next to come. It returns what it let go.
func (g *Gate) Step(agent string) (string, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.takeover {
		return "", errors.New("hand back first")
	}
	if !g.paused && len(g.pausedBy) == 0 {
		return "", errors.New("nothing is paused")
	}
	for _, h := range slices.SortedStableFunc(slices.Values(g.holds), func(a, b *hold) int { return cmp.Compare(a.Call, b.Call) }) {
		if h.Kind == recordings.HoldPaused && h.attended && !h.decided() && (agent == "" || agent == h.Agent) {
			g.answerHold(h, Answer{Verdict: Resumed})
			return h.What, nil
		}
	}
	g.mayPassPause[agent] = true
	return "", nil
}

// SetTakeover begins or ends a takeover, which holds every call, and reports
// whether that is a change.
func (g *Gate) SetTakeover(on bool) bool {
	defer g.config.Changed()
	g.mu.Lock()
	defer g.mu.Unlock()
	changed := g.takeover != on
	g.takeover = on
	g.release()
	return changed
}

// TakenOver is true during a takeover.
func (g *Gate) TakenOver() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.takeover
}

// PauseOf numbers the pause that an agent is in, or is zero if it is in none. A
// call that was let through one pause is held by the next.
func (g *Gate) PauseOf(agent string) int {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.paused || g.pausedBy[agent] {
		return g.pauses
	}
	return 0
}

// Concerns is true if an agent is stopped or has a hold. Other agents' calls need
// no ticket unless they are to be asked about.
func (g *Gate) Concerns(agent string) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.stopped(agent) || slices.ContainsFunc(g.holds, func(h *hold) bool { return h.Agent == agent })
}

func (g *Gate) stopped(agent string) bool { return g.takeover || g.paused || g.pausedBy[agent] }

func (g *Gate) release() {
	g.dropAll(Resumed, func(h *hold) bool { return h.Kind == recordings.HoldPaused && !h.decided() && !g.stopped(h.Agent) })
}

// Pass waits while the ticket's agent is stopped. The verdict is empty if it
// did not have to, and otherwise Resumed or Denied.
func (g *Gate) Pass(ctx context.Context, t Ticket) (Answer, error) {
	g.mu.Lock()
	t.Kind = recordings.HoldPaused
	t.Reason = "paused"
	if g.takeover {
		t.Reason = "takeover"
	}
	refused := g.earlier(t) != nil && g.earlier(t).decided()
	if !refused && (!g.stopped(t.Agent) || g.useSpare(t.Agent)) {
		g.dropAll(Resumed, leftBehind(t.Agent))
		g.mu.Unlock()
		return Answer{}, nil
	}
	h := g.attend(t)
	// An agent that tries one call after another must not pile up holds.
	g.dropAll(Lapsed, leftBehind(t.Agent))
	g.mu.Unlock()
	return g.await(ctx, h, t)
}

func leftBehind(agent string) func(*hold) bool {
	return func(h *hold) bool {
		return h.Kind == recordings.HoldPaused && h.Agent == agent && !h.attended && !h.decided()
	}
}

func (g *Gate) useSpare(agent string) bool {
	names := []string{agent, ""}
	i := slices.IndexFunc(names, func(name string) bool { return g.mayPassPause[name] })
	if i < 0 || g.takeover {
		return false
	}
	delete(g.mayPassPause, names[i])
	return true
}
