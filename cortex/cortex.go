// Package cortex tells what kind of page an agent is on, learns which tool tends
// to come next, and notices when the agent is stuck. It uses no model and no
// network, and stores page types and tool names only.
//
// Classify, Read and Reset are for any program. The rest serves package core.
package cortex

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/pitwall-dev/pitwall/cortex/internal/store"
)

const (
	// openWait and writeWait bound the wait for another process's lock.
	openWait  = time.Second
	writeWait = 5 * time.Second
	// maxUnsaved is how many runs are kept in memory when there is nowhere to save them.
	maxUnsaved = 500
)

// Options configures a Cortex. The zero value learns in memory alone.
//
// Deprecated: This is Pitwall's own wiring. A workbench runs Cortex itself.
type Options struct {
	// Dir is the store. Several processes may share it.
	Dir string
	// FrictionLog counts friction in Dir.
	FrictionLog bool
	// Warn, if not nil, is told of trouble with the store, which stops nothing.
	Warn func(string)
}

// Cortex is what has been learned. It is safe for concurrent use.
//
// Deprecated: This is Pitwall's own wiring. A workbench runs Cortex itself.
type Cortex struct {
	opts    Options
	starter starter
	wake    chan struct{}
	worker  sync.WaitGroup
	// disk and warned are the worker's, so that no call waits for a file.
	disk   store.Store
	warned string

	mu             sync.Mutex
	saved, unsaved []store.Entry
	friction       []string
	table          *table
	closed         bool
}

// Open reads the store, if there is one.
//
// Deprecated: This is Pitwall's own wiring. A workbench runs Cortex itself.
func Open(opts Options) *Cortex {
	c := &Cortex{opts: opts, disk: store.Store{Dir: opts.Dir}, wake: make(chan struct{}, 1)}
	var err error
	c.starter, err = readStarter(starterFile)
	c.warnOf(err)
	c.table = newTable(c.starter, nil)
	if opts.Dir != "" {
		c.sync(openWait)
		c.worker.Go(func() {
			for range c.wake {
				c.sync(writeWait)
			}
		})
	}
	return c
}

// Close returns once all is saved. Close its watchers first.
func (c *Cortex) Close() {
	c.mu.Lock()
	if !c.closed {
		if len(c.unsaved) > 0 {
			c.requestSync()
		}
		c.closed = true
		close(c.wake)
	}
	c.mu.Unlock()
	c.worker.Wait()
}

// requestSync wakes the worker. The lock is held.
func (c *Cortex) requestSync() {
	if c.closed {
		return
	}
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

// refresh picks up, soon, what other processes have learned or reset.
func (c *Cortex) refresh() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.requestSync()
}

func (c *Cortex) learn(e store.Entry) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.opts.Dir == "" {
		c.unsaved = slices.Delete(c.unsaved, 0, max(len(c.unsaved)+1-maxUnsaved, 0))
	}
	if len(c.unsaved) < maxUnsaved {
		c.unsaved = append(c.unsaved, e)
	}
	c.table.add(e)
	c.requestSync()
}

func (c *Cortex) countFriction(kind string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.opts.FrictionLog && c.opts.Dir != "" {
		c.friction = append(c.friction, kind)
		c.requestSync()
	}
}

func (c *Cortex) predict(from state) []Prediction {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !time.Now().Before(c.table.until) {
		c.table = newTable(c.starter, slices.Concat(c.saved, c.unsaved))
	}
	return c.table.predict(from)
}

// sync saves what is new and reads what others have saved.
func (c *Cortex) sync(wait time.Duration) {
	ctx, cancel := context.WithTimeout(context.Background(), wait)
	defer cancel()
	c.mu.Lock()
	added := slices.Clone(c.unsaved)
	friction := c.friction
	c.friction = nil
	c.mu.Unlock()
	if len(friction) > 0 {
		c.warnOf(c.disk.Count(ctx, friction))
	}
	var err error
	before := c.disk.Head
	if len(added) == 0 {
		err = c.disk.Load(ctx)
	}
	if len(added) > 0 || errors.Is(err, store.ErrDamaged) {
		var warning string
		warning, err = c.disk.Add(ctx, added)
		c.warn(warning)
	}
	c.warnOf(err)
	unchanged := c.disk.Head == before && len(added) == 0
	if err != nil || unchanged {
		return
	}
	fresh := newTable(c.starter, c.disk.Entries)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.saved = c.disk.Entries
	c.unsaved = c.unsaved[len(added):]
	c.table = fresh
	for _, e := range c.unsaved {
		fresh.add(e)
	}
}

func (c *Cortex) warnOf(err error) {
	if err != nil {
		c.warn(err.Error())
	}
}

func (c *Cortex) warn(text string) {
	if text != "" && text != c.warned && c.opts.Warn != nil {
		c.warned = text
		c.opts.Warn("Cortex: " + text)
	}
}
