package recordings

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/recordings/internal/fact"
	"github.com/pitwall-dev/pitwall/recordings/internal/loose"
)

const (
	// slowRequest is how long a call's request may take.
	slowRequest = 5 * time.Second
	// briefWait is how long a request may be left without an answer. A page that moves on
	// gives up its last requests sooner than that.
	briefWait = time.Second
)

// findRequests returns the messages that only repeat the failure of a request.
func (f *problemFinder) findRequests(step *Step) (explained map[*Console]bool) {
	explained = map[*Console]bool{}
	for _, r := range step.Requests {
		quick := !r.Pending && r.Duration < briefWait
		if quick && !r.Failed() || r.Incidental() {
			continue
		}
		at := f.occurrence(step, r.Cause)
		at.Request = r
		if !r.Failed() || r.wasGivenUp() {
			f.findDelay(step, at)
			continue
		}
		for _, message := range step.Console {
			if r.isRepeatedBy(message) {
				explained[message] = true
			}
			if r.isExplainedBy(message) {
				at.Console = message
			}
		}
		text := strings.TrimSpace(r.Label(step.home) + " " + r.Result() + " " + fact.OneLine(r.Excerpt, urlInLine))
		if r.ThirdParty {
			f.addThirdParty(text, at)
		} else {
			f.add(ProblemRequest, r.pathKey()+" "+loose.Text(r.Result(), step.home), text, at)
		}
	}
	return explained
}

// findDelay notes a request of a call's that was slow or got no answer.
func (f *problemFinder) findDelay(step *Step, at Occurrence) {
	r := at.Request
	waitsForHuman := r.Pending && step.Held != nil
	if !r.isApplications() || !step.ownsRequest(r) || waitsForHuman {
		return
	}
	waited := r.Duration
	if r.Pending && r.Status == 0 {
		waited = f.now.Sub(r.Started)
	}
	waited -= r.Held
	add := func(kind ProblemKind, what string) {
		if !f.polled()[r.pathKey()] {
			f.add(kind, r.pathKey(), r.Label(step.home)+" "+what, at)
		}
	}
	switch {
	case r.Status != 0 && waited > slowRequest:
		add(ProblemSlow, fmt.Sprintf("took %.1f s", waited.Seconds()))
	case r.Pending && r.Status == 0 && waited > slowRequest:
		add(ProblemUnanswered, "has had no answer")
	case r.wasGivenUp() && r.Status == 0 && waited >= briefWait:
		add(ProblemUnanswered, fmt.Sprintf("was never answered (given up after %.1f s)", waited.Seconds()))
	}
}

// ownsRequest reports whether some call set a request off. Where the cause is not
// known, one that began while the step acted counts.
func (s *Step) ownsRequest(r *Request) bool {
	if r.Cause != (Cause{}) {
		return !r.Cause.Background
	}
	acts := s.Target != nil && s.Target.Acts
	return acts && !s.endedBefore(r.Started)
}

func (s *Step) endedBefore(moment time.Time) bool {
	return s.Reply != nil && s.Time.Add(s.Reply.Duration).Before(moment)
}

// polledPaths finds what pages ask for again and again, long after the call that began
// it. A server may keep such a request waiting on purpose.
func (f *problemFinder) polledPaths() map[string]bool {
	type chain struct {
		cause Cause
		path  string
	}
	asked := map[chain]bool{}
	polled := map[string]bool{}
	for i := range f.steps {
		for _, r := range f.steps[i].Requests {
			causer := f.byCall[r.Cause.Call]
			if causer == nil || !r.isApplications() {
				continue
			}
			link := chain{cause: r.Cause, path: r.pathKey()}
			if asked[link] && causer.endedBefore(r.Started) {
				polled[link.path] = true
			}
			// A request that is made again because it got no answer is a retry.
			asked[link] = asked[link] || r.Status != 0
		}
	}
	return polled
}

// pathKey is equal for requests that differ only in their ids and queries.
func (r *Request) pathKey() string {
	address, _, _ := strings.Cut(r.URL, "?")
	return r.Method + " " + loose.Path(address) + " " + r.Operation
}

// isApplications is true for what an application asks for and then waits for.
func (r *Request) isApplications() bool {
	primary := r.Type == "Document" || r.Type == "Fetch" || r.Type == "XHR"
	return primary && !r.ThirdParty && r.MIME != "text/event-stream"
}

func (r *Request) wasGivenUp() bool {
	return r.Status < 400 && (r.Failure == "cancelled" || r.Failure == "net::ERR_ABORTED")
}

// fetchFailures are how scripts and their libraries report a request that got no answer.
var fetchFailures = []string{"TypeError: Failed to fetch", "AxiosError: Network Error"}

// isRepeatedBy reports whether an error says no more than that the request failed.
func (r *Request) isRepeatedBy(message *Console) bool {
	headline, _, _ := strings.Cut(message.Text, "\n")
	isEcho := slices.ContainsFunc(fetchFailures, func(failure string) bool { return strings.HasSuffix(headline, failure) })
	return r.isExplainedBy(message) || r.Status == 0 && isEcho
}

// isExplainedBy reports whether a message is Chrome's reason for blocking the request.
func (r *Request) isExplainedBy(message *Console) bool {
	return r.Failure != "" && message.Level == "error" && strings.Contains(message.Text, "'"+r.URL+"'")
}
