package recordings

import (
	"fmt"
	"math/bits"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/recordings/internal/loose"
)

// What a recording keeps of the requests and messages that no step accounts for.
const (
	// keptAlike are kept of each sort, and as many again each time that their number doubles.
	keptAlike = 32
	// keptOfCall are kept of each sort that one call goes on causing after its reply.
	keptOfCall    = 20
	maxBackground = 10_000
	// maxTrouble are failures and errors, which a flood of other things must not crowd out.
	maxTrouble          = 2_000
	maxBackgroundBodies = 64 << 20
	// fullSize is that of a recording that takes no more pictures, bodies and assets.
	fullSize = 512 << 20

	// afterAction is how long after its reply an action still accounts for what happens.
	afterAction = 2 * time.Second
	// remembered bounds the sorts and the requests that are known.
	remembered = 20_000
)

// thinner bounds a recording's background traffic. What is rare is always kept, and
// what recurs is kept less and less often.
type thinner struct {
	// acting are the actions under way. The last to end was lastAction, at lastActed.
	acting     map[int64]bool
	lastAction int64
	lastActed  time.Time
	// full is true once the recording has reached fullSize.
	full bool

	alike  map[string]int
	ofCall map[sortKey]int
	// A request has several events, which share one verdict. older are the verdicts before those.
	verdicts, older map[string]verdict

	background, trouble int
	bodyBytes           int
	left                LeftOut
}

type sortKey struct {
	call int64
	text string
}

type verdict struct{ kept, ofStep, failed bool }

// LeftOut counts what a recording does not hold, to bound its size.
type LeftOut struct {
	Requests int `json:"requests,omitempty"`
	Messages int `json:"messages,omitempty"`
	// Blobs are pictures, and bodies of requests that were kept.
	Blobs int `json:"blobs,omitempty"`
}

func (l LeftOut) total() int { return l.Requests + l.Messages + l.Blobs }

// String says in a sentence what was left out.
func (l LeftOut) String() string {
	var parts []string
	if l.Requests > 0 {
		parts = append(parts, count(l.Requests, "background request"))
	}
	if l.Messages > 0 {
		parts = append(parts, count(l.Messages, "background message"))
	}
	if l.Blobs > 0 {
		parts = append(parts, fmt.Sprint(l.Blobs, " of its bodies and pictures"))
	}
	return "The recording is thinned: it keeps every step, and has left out " + strings.Join(parts, ", ") + "."
}

func newThinner() *thinner {
	return &thinner{
		acting:   map[int64]bool{},
		alike:    map[string]int{},
		ofCall:   map[sortKey]int{},
		verdicts: map[string]verdict{},
	}
}

// keeps reports whether an event goes into the recording. It must see every event.
func (t *thinner) keeps(e Event) bool {
	switch {
	case e.Kind == KindTarget && e.Target != nil && e.Target.Acts:
		t.acting[e.Call] = true
	case e.Kind == KindReply && t.acting[e.Call]:
		delete(t.acting, e.Call)
		t.lastAction = e.Call
		t.lastActed = e.Time
	case e.Kind == KindRequest && e.Request != nil:
		return t.judge(e.Request, e.Time).kept
	case e.Kind == KindConsole && e.Console != nil:
		return t.keepsMessage(e.Console, e.Time)
	}
	return true
}

func (t *thinner) keepsMessage(m *Console, now time.Time) bool {
	const telling = 200
	headline, _, _ := strings.Cut(m.Text[:min(len(m.Text), telling)], "\n")
	sort := m.Level + " " + m.Source + " " + withoutDigits(loose.Text(headline, ""))
	isError := m.Level == "error"
	if (isError || !t.full) && t.isSteps(m.Cause, sort, now) || t.samples(sort, isError) {
		return true
	}
	t.left.Messages += 1 + m.Dropped
	return false
}

// judge decides on a request when it is first seen, and again if one that was left out fails.
func (t *thinner) judge(r *Request, now time.Time) verdict {
	v, known := t.verdicts[r.ID]
	if !known {
		v, known = t.older[r.ID]
	}
	if known && (v.kept || v.failed || !r.Failed()) {
		return v
	}
	if known {
		t.left.Requests -= 1 + r.Dropped
	}
	v.failed = r.Failed()
	sort := withoutDigits(r.pathKey())
	if v.failed {
		sort += " " + r.Result()
	}
	v.ofStep = (!t.full || v.failed || r.isApplications()) && t.isSteps(r.Cause, sort, now)
	v.kept = v.ofStep || t.samples(sort, v.failed)
	if !v.kept {
		t.left.Requests += 1 + r.Dropped
	}
	if len(t.verdicts) >= remembered {
		t.older = t.verdicts
		t.verdicts = map[string]verdict{}
	}
	t.verdicts[r.ID] = v
	return v
}

// withoutDigits makes "tick 7" and "tick 8" one sort.
func withoutDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if r >= '0' && r <= '9' {
			return -1
		}
		return r
	}, text)
}

// isSteps reports whether a step accounts for something. Where the cause is not known, time decides.
func (t *thinner) isSteps(cause Cause, sort string, now time.Time) bool {
	justActed := now.Sub(t.lastActed) < afterAction
	switch {
	case cause.Background:
		return false
	case cause.Call == 0:
		return len(t.acting) > 0 || justActed
	case t.acting[cause.Call], cause.Call == t.lastAction && justActed:
		return true
	}
	if len(t.ofCall) >= remembered {
		clear(t.ofCall)
	}
	key := sortKey{call: cause.Call, text: sort}
	t.ofCall[key]++
	return t.ofCall[key] <= keptOfCall
}

// samples counts one more of a sort, and reports whether it is among those to keep.
func (t *thinner) samples(sort string, isTrouble bool) bool {
	spent := &t.background
	limit := maxBackground
	if isTrouble {
		spent = &t.trouble
		limit = maxTrouble
	}
	if *spent >= limit {
		return false
	}
	seen := t.alike[sort]
	t.alike[sort]++
	stride := 1 << bits.Len(uint(seen/(2*keptAlike)))
	if seen%stride != 0 {
		return false
	}
	*spent++
	return true
}

// affordsBody reports whether a body of a request that is kept fits in too.
func (t *thinner) affordsBody(v verdict, size int) bool {
	if t.full || !v.ofStep && t.bodyBytes+size > maxBackgroundBodies {
		t.left.Blobs++
		return false
	}
	if !v.ofStep {
		t.bodyBytes += size
	}
	return true
}
