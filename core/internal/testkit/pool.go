package testkit

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core"
)

// byTest keeps a value for a test and its subtests, until that test ends.
type byTest[T any] struct{ values sync.Map }

func (b *byTest[T]) set(t testing.TB, value T) {
	b.values.Store(t.Name(), value)
	t.Cleanup(func() { b.values.Delete(t.Name()) })
}

// get returns the value of t, or else that of its nearest ancestor with one.
func (b *byTest[T]) get(t testing.TB) (value T, ok bool) {
	name := t.Name()
	for {
		found, ok := b.values.Load(name)
		if ok {
			return found.(T), true
		}
		slash := strings.LastIndexByte(name, '/')
		if slash < 0 {
			return value, false
		}
		name = name[:slash]
	}
}

// pool lends each workbench to one test at a time. Parallel tests then share no
// gate, cookies or tabs, and no more browsers start than tests run at once.
type pool struct {
	mu   sync.Mutex
	idle []*core.Workbench
	lent byTest[*core.Workbench]
}

var workbenches pool

// borrow returns the workbench that t or an ancestor has, or lends it one.
func (p *pool) borrow(t testing.TB) (*core.Workbench, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	w, ok := p.lent.get(t)
	if ok {
		return w, nil
	}
	w, err := p.take()
	if err != nil {
		return nil, err
	}
	p.lent.set(t, w)
	t.Cleanup(func() { p.giveBack(w) })
	return w, nil
}

func (p *pool) take() (*core.Workbench, error) {
	if len(p.idle) == 0 {
		// This is quick: Chrome starts at the first call.
		browser := cdp.Options{Headless: true, Args: []string{loopbackOnly}}
		return core.Open(context.Background(), core.Options{Browser: browser, DownloadHash: true})
	}
	last := len(p.idle) - 1
	w := p.idle[last]
	p.idle = p.idle[:last]
	return w, nil
}

func (p *pool) giveBack(w *core.Workbench) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, w)
}

// close closes every workbench. All tests must have ended.
func (p *pool) close() error {
	errs := make([]error, len(p.idle))
	var closing sync.WaitGroup
	for i, w := range p.idle {
		closing.Go(func() { errs[i] = w.Close() })
	}
	closing.Wait()
	return errors.Join(errs...)
}
