package plan

import (
	"crypto/sha256"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/schema"
)

const (
	maxShelved = 32
	shelfLife  = 30 * time.Minute
)

// Shelf keeps one agent's plans that have stopped part way. The zero value is empty.
type Shelf struct {
	mu   sync.Mutex
	last int
	runs []*run
}

// take removes and returns the stopped run that a call resumes. If the call resumes
// none, it begins a new run.
func (s *Shelf) take(p *Plan, host Host) (*run, error) {
	from, err := p.resumption()
	if err != nil {
		return nil, err
	}
	key := sha256.Sum256(schema.Encode(p))
	r := s.remove(func(r *run) bool {
		if from != nil {
			return r.id == from.ID
		}
		return r.held && r.key == key
	})
	switch {
	case r == nil && from != nil:
		return nil, fault.New(fault.NotFound, "No plan %s is waiting: it has ended, is running or was never begun. No step ran.", ax.Quote(ax.Clip(from.ID, 40)))
	case r == nil:
		r, err = compile(p, host)
		if err != nil {
			return nil, err
		}
		r.key = key
		r.texts = p.Texts()
	case time.Since(r.shelved) > shelfLife:
		return nil, fault.New(fault.Timeout, "Plan %s waited more than %.0f minutes and has lapsed. %s Sending it again starts it from its first step.",
			r.id, shelfLife.Minutes(), r.account())
	case from != nil:
		r.texts = append(r.texts, p.Texts()...)
		for name, value := range p.Vars {
			r.main.values.give(name, value)
		}
		if !r.held {
			r.main.values.give(answerName, from.Answer)
		}
	}
	return r, nil
}

// Texts returns what the stopped plans may type once they go on.
func (s *Shelf) Texts() (texts []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, r := range s.runs {
		texts = append(texts, r.texts...)
	}
	return texts
}

func (s *Shelf) remove(which func(*run) bool) *run {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.runs, which)
	if i < 0 {
		return nil
	}
	r := s.runs[i]
	s.runs = slices.Delete(s.runs, i, i+1)
	return r
}

// name gives a run its id, if it has none.
func (s *Shelf) name(r *run) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if r.id == "" {
		s.last++
		r.id = "p" + strconv.Itoa(s.last)
	}
}

func (s *Shelf) put(r *run) {
	s.mu.Lock()
	defer s.mu.Unlock()
	r.shelved = time.Now()
	s.runs = append(s.runs, r)
	if len(s.runs) > maxShelved {
		s.runs = slices.Delete(s.runs, 0, 1)
	}
}
