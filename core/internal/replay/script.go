// Package replay runs the steps of a recording again through the pipeline, and
// stops at the first whose effects differ from those recorded.
package replay

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/origins"
	"github.com/pitwall-dev/pitwall/core/internal/secrets"
	"github.com/pitwall-dev/pitwall/recordings"
)

// Script is the part of a recorded run that is to be replayed.
type Script struct {
	// all has every call, because a step is judged with its neighbours.
	all []recordings.Step
	// chosen are indexes into all.
	chosen []int
	// origin is what takes the place of the recording's own.
	origin string
}

// NewScript chooses the executed steps between two numbers, either of which may
// be zero. baseURL, if set, replaces the origin of the run's first page.
func NewScript(steps []recordings.Step, from, until int, baseURL string) (*Script, error) {
	if len(steps) == 0 {
		return nil, errors.New("the recording has no calls")
	}
	s := &Script{all: steps, origin: steps[0].Origin()}
	last := steps[len(steps)-1].N
	switch {
	case from < 0 || from > last || until < 0 || until > last:
		return nil, fmt.Errorf("the recording has steps 1 to %d", last)
	case until > 0 && from > until:
		return nil, fmt.Errorf("step %d comes after step %d", from, until)
	}
	if baseURL != "" {
		if !isOrigin(baseURL) {
			return nil, fmt.Errorf("the base URL must be an origin such as http://localhost:3000, not %q", baseURL)
		}
		s.origin = origins.Of(baseURL)
	}
	var plan int64 // to run up to a plan is to run its steps
	for i, step := range steps {
		if step.N == until {
			plan = step.Call
		}
		beforeEnd := until == 0 || step.N <= until || (plan != 0 && step.Parent == plan)
		if step.Executed() && step.N >= from && beforeEnd {
			s.chosen = append(s.chosen, i)
		}
	}
	if len(s.chosen) == 0 {
		return nil, errors.New("none of those steps was executed, so there is nothing to replay")
	}
	return s, nil
}

func isOrigin(address string) bool {
	u, err := url.Parse(address)
	if err != nil {
		return false
	}
	web := u.Scheme == "http" || u.Scheme == "https"
	bare := strings.Trim(u.Path, "/") == "" && u.RawQuery == "" && u.User == nil
	return web && bare && u.Host != ""
}

// Len counts the steps to run.
func (s *Script) Len() int { return len(s.chosen) }

// followUp is how long after its reply step i went on to write or to load a page, up to a few seconds.
func (s *Script) followUp(i int) time.Duration {
	const most = 3 * time.Second
	step := s.all[i]
	var latest time.Duration
	for _, r := range step.Requests {
		after := r.Started.Sub(step.Time.Add(step.Reply.Duration))
		if after < most && (r.Method != "GET" || r.Type == "Document") {
			latest = max(latest, after)
		}
	}
	return latest
}

// StartsBlank reports whether the first step needs no page to be there already.
func (s *Script) StartsBlank() bool { return origins.Of(s.all[s.chosen[0]].Target.URL) == "" }

// Secrets returns the secrets in the steps' arguments, each with the origins that it
// goes to. A secret that goes into a frame has none, as those are not recorded.
func (s *Script) Secrets() map[string][]string {
	needed := map[string][]string{}
	unplaced := map[string]bool{}
	for _, i := range s.chosen {
		step := s.all[i]
		origin := s.destination(step)
		for _, name := range step.Secrets() {
			name = strings.ToUpper(name)
			unplaced[name] = unplaced[name] || origin == ""
			if unplaced[name] {
				needed[name] = nil
			} else if !slices.Contains(needed[name], origin) {
				needed[name] = append(needed[name], origin)
			}
		}
	}
	return needed
}

// destination is the origin that a step's arguments go to, or "" if that is not known.
func (s *Script) destination(step recordings.Step) string {
	originOf := func(url string) string { return origins.Of(s.rebase(url)) }
	inFrame := func(el recordings.Element) bool { return len(el.Locator.Frames) > 0 }
	switch {
	case step.Address() != "":
		return secrets.Destination(step.Address(), originOf)
	case len(step.Intent().Credentials) > 0:
		return originOf(textArg(step, "origin"))
	case slices.ContainsFunc(step.Target.Elements, inFrame), step.Intent().Script && step.Tab == "":
		return ""
	}
	return originOf(step.Target.URL)
}

// rebase moves the addresses in text from the recording's origin to the new one.
func (s *Script) rebase(text string) string {
	home := s.all[0].Origin()
	if home == "" || home == s.origin {
		return text
	}
	_, host, _ := strings.Cut(home, "://")
	// An agent may have left out the scheme.
	old := regexp.MustCompile(`(?:` + regexp.QuoteMeta(home) + `|^` + regexp.QuoteMeta(host) + `)([^\w.:-]|$)`)
	return old.ReplaceAllString(text, strings.ReplaceAll(s.origin, "$", "$$")+"${1}")
}

// rebaseArgs rebases the arguments that can hold an address.
func (s *Script) rebaseArgs(args map[string]any) {
	for _, name := range []string{"url", "urls", "origin", "pattern", "until", "expression", "js", "init_script"} {
		switch v := args[name].(type) {
		case string:
			args[name] = s.rebase(v)
		case []any:
			for i := range v {
				text, isText := v[i].(string)
				if isText {
					v[i] = s.rebase(text)
				}
			}
		}
	}
}
