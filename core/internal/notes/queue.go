package notes

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/recordings"
)

const (
	// maxOpen is how many notes may be unresolved, and keptResolved how many others are remembered.
	maxOpen      = 200
	keptResolved = 50
	// MaxText is the most characters of a comment or an answer.
	MaxText = 4000
)

// Config says where a queue is kept, and whom it tells.
type Config struct {
	// Dir is the queue's own folder. Without one, it ends with the workbench.
	Dir string
	// Changed is called, with nothing locked, after each change.
	Changed func()
	// Warn is told when the folder cannot be read or written. The queue goes on in memory.
	Warn func(error)
}

// Queue holds the notes of a workbench. It is safe for concurrent use.
type Queue struct {
	config Config
	store  store

	mu sync.Mutex
	contents
	// changed is closed by the next change.
	changed chan struct{}
}

// Open reads the notes that an earlier workbench left. Those that were not resolved wait again.
func Open(config Config) *Queue {
	q := &Queue{config: config, store: store(config.Dir), changed: make(chan struct{})}
	var err error
	if q.contents, err = q.store.load(); err != nil {
		config.Warn(err)
	}
	for i := range q.Notes {
		n := &q.Notes[i]
		if n.State != recordings.NoteResolved {
			n.requeue()
		}
		for j := range n.Marks {
			n.Marks[j].Tab = ""
			n.Marks[j].Ref = ""
		}
	}
	return q
}

func (n *Note) requeue() {
	n.State = recordings.NoteWaiting
	n.Agent = ""
	n.Answer = ""
	n.announced = false
}

// update runs edit under the lock. If that reports a change, the queue is saved and announced.
func (q *Queue) update(edit func() (changed bool)) {
	q.mu.Lock()
	if !edit() {
		q.mu.Unlock()
		return
	}
	err := q.store.save(q.contents)
	close(q.changed)
	q.changed = make(chan struct{})
	q.mu.Unlock()
	if err != nil {
		q.config.Warn(fmt.Errorf("the notes will not outlast this workbench: %w", err))
	}
	q.config.Changed()
}

// Add puts a new note at the end of the queue. jpeg may be nil.
func (q *Queue) Add(n Note, jpeg []byte) (Note, error) {
	err := checkLength(n.Comment)
	var unsaved error
	q.update(func() bool {
		if len(q.Notes)-q.resolved() >= maxOpen {
			err = fmt.Errorf("%d notes are unresolved, which is the limit; withdraw some", maxOpen)
		}
		if err != nil {
			return false
		}
		q.Last++
		n.ID = "n" + strconv.Itoa(q.Last)
		n.State = recordings.NoteWaiting
		n.Subject = n.subject()
		n.Made = time.Now()
		n.Picture, unsaved = q.store.savePicture(n.ID, jpeg)
		q.Notes = append(q.Notes, n)
		return true
	})
	if unsaved != nil {
		q.config.Warn(fmt.Errorf("note %s has no picture: %w", n.ID, unsaved))
	}
	return n, err
}

func checkLength(text string) error {
	if length := len([]rune(text)); length > MaxText {
		return fault.New(fault.TooLarge, "The text has %d characters, and the limit is %d.", length, MaxText)
	}
	return nil
}

func isResolved(n Note) bool { return n.State == recordings.NoteResolved }

func (q *Queue) resolved() (count int) {
	for _, n := range q.Notes {
		if isResolved(n) {
			count++
		}
	}
	return count
}

// All lists the notes, oldest first.
func (q *Queue) All() []Note {
	q.mu.Lock()
	defer q.mu.Unlock()
	return slices.Clone(q.Notes)
}

// Get returns one note.
func (q *Queue) Get(id string) (Note, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	i, err := q.find(id)
	if err != nil {
		return Note{}, err
	}
	return q.Notes[i], nil
}

// Picture returns a note's picture, or nil.
func (q *Queue) Picture(n Note) []byte { return q.store.loadPicture(n) }

// find takes n3, N3, #3 and 3 alike.
func (q *Queue) find(id string) (int, error) {
	wanted := "n" + strings.TrimLeft(strings.TrimSpace(id), "nN#")
	i := slices.IndexFunc(q.Notes, func(n Note) bool { return n.ID == wanted })
	if i < 0 {
		return 0, fault.New(fault.NotFound, "There is no note %s. It may have been withdrawn.", ax.Quote(ax.Clip(id, 40)))
	}
	return i, nil
}

// change edits one note, and returns it as it was before.
func (q *Queue) change(id string, edit func(i int) error) (was Note, err error) {
	q.update(func() bool {
		var i int
		if i, err = q.find(id); err == nil {
			was = q.Notes[i]
			err = edit(i)
		}
		return err == nil
	})
	return was, err
}

// Edit changes a note's comment. The note then waits again, first for the agent that had it.
func (q *Queue) Edit(id, comment string) (was Note, err error) {
	return q.change(id, func(i int) error {
		if err := checkLength(comment); err != nil {
			return err
		}
		n := &q.Notes[i]
		n.Comment = comment
		if n.State == recordings.NoteDelivered {
			n.Near = n.Agent
			n.unseenEdit = true
		}
		n.requeue()
		return nil
	})
}

// Assign has a note wait for one agent, or for any if agent is empty.
func (q *Queue) Assign(id, agent string) (was Note, err error) {
	return q.change(id, func(i int) error {
		n := &q.Notes[i]
		n.To = agent
		n.Near = ""
		n.requeue()
		return nil
	})
}

// Withdraw removes a note.
func (q *Queue) Withdraw(id string) (was Note, err error) {
	return q.change(id, func(i int) error {
		q.remove(i)
		return nil
	})
}

func (q *Queue) remove(i int) {
	q.store.removePicture(q.Notes[i])
	q.Notes = slices.Delete(q.Notes, i, i+1)
}

// Resolve closes a note with an agent's answer.
func (q *Queue) Resolve(id string, by Reader, answer string) (Note, error) {
	return q.change(id, func(i int) error {
		n := &q.Notes[i]
		if err := checkLength(answer); err != nil {
			return err
		}
		if other := n.keptFrom(by); other != "" {
			return fault.New(fault.Forbidden, "%s is %s's to resolve.", n.ID, other)
		}
		if n.unseenEdit {
			n.unseenEdit = false
			return fault.New(fault.StaleRef, "The human has changed %s since you got it, so it stays open. It now says: %s", n.ID, ax.Plain(n.Comment))
		}
		n.State = recordings.NoteResolved
		n.Agent = by.Name
		n.Answer = answer
		if q.resolved() > keptResolved {
			q.remove(slices.IndexFunc(q.Notes, func(old Note) bool { return isResolved(old) && old.ID != n.ID }))
		}
		return nil
	})
}

// Kind is what an agent is, as far as notes go.
type Kind int

// The kinds.
const (
	// Script never finds a note in a reply that it did not ask for one.
	Script Kind = iota
	// Program finds those that were made in its tabs or addressed to it.
	Program
	// Model also finds those that are nobody's.
	Model
)

// Reader is an agent that may get notes.
type Reader struct {
	Name string
	Kind Kind
}

// keptFrom returns the other agent whose note it is, if any. A shell may be any
// agent's, so nothing is kept from a script.
func (n Note) keptFrom(r Reader) string {
	for _, holder := range []string{n.Agent, n.To} {
		if holder != "" && holder != r.Name && r.Kind != Script {
			return holder
		}
	}
	return ""
}

// IsFor reports whether a reader has a note or could ask for it.
func (n Note) IsFor(r Reader) bool { return !isResolved(n) && n.keptFrom(r) == "" }

func (n Note) waitsFor(r Reader) bool {
	return n.State == recordings.NoteWaiting && (n.To == "" || n.To == r.Name)
}

func (n Note) comesUnaskedTo(r Reader) bool {
	isOwn := n.To == r.Name || n.Near == r.Name
	return n.waitsFor(r) && r.Kind != Script && (isOwn || n.Near == "" && r.Kind == Model)
}

func (q *Queue) claim(r Reader, most int, wanted func(Note, Reader) bool) (claimed []Note) {
	q.update(func() bool {
		for i := range q.Notes {
			n := &q.Notes[i]
			if len(claimed) < most && wanted(*n, r) {
				n.State = recordings.NoteDelivered
				n.Agent = r.Name
				n.unseenEdit = false
				claimed = append(claimed, *n)
			}
		}
		return len(claimed) > 0
	})
	return claimed
}

// TakeUnasked claims the notes that go with a reader's next reply.
func (q *Queue) TakeUnasked(r Reader, most int) []Note { return q.claim(r, most, Note.comesUnaskedTo) }

// Take waits for notes that nobody has claimed, and claims them. It returns none if ctx ends first.
func (q *Queue) Take(ctx context.Context, r Reader, most int) (claimed []Note) {
	q.await(ctx, func() bool {
		claimed = q.claim(r, most, Note.waitsFor)
		return len(claimed) > 0
	})
	return claimed
}

// Announce waits for notes that an agent whose name starts with client could take, and
// counts them. Each is announced once, or an agent that ignores it would be woken for ever.
func (q *Queue) Announce(ctx context.Context, client string) (count int) {
	q.await(ctx, func() bool {
		q.mu.Lock()
		defer q.mu.Unlock()
		for i := range q.Notes {
			n := &q.Notes[i]
			isOthers := n.To != "" && !strings.HasPrefix(n.To, client) || n.To == "" && n.Near != "" && !strings.HasPrefix(n.Near, client)
			if n.State == recordings.NoteWaiting && !n.announced && !isOthers {
				n.announced = true
				count++
			}
		}
		return count > 0
	})
	return count
}

func (q *Queue) await(ctx context.Context, done func() bool) {
	for ctx.Err() == nil {
		q.mu.Lock()
		changed := q.changed
		q.mu.Unlock()
		if done() {
			return
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}

// Return puts back notes whose reply never reached its agent.
func (q *Queue) Return(claimed []Note) {
	for _, was := range claimed {
		_, _ = q.change(was.ID, func(i int) error { // it may have been withdrawn
			if q.Notes[i].State == recordings.NoteDelivered {
				q.Notes[i].requeue()
			}
			return nil
		})
	}
}

// Leave puts back the unresolved notes of an agent that leaves, for anybody.
func (q *Queue) Leave(agent string) {
	q.update(func() (changed bool) {
		for i := range q.Notes {
			n := &q.Notes[i]
			if !isResolved(*n) && slices.Contains([]string{n.Agent, n.To}, agent) {
				n.To = ""
				n.requeue()
				changed = true
			}
			if n.Near == agent {
				n.Near = ""
				changed = true
			}
		}
		return changed
	})
}
