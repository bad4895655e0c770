package steer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/desk"
	"github.com/pitwall-dev/pitwall/core/internal/notes"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/picture"
	"github.com/pitwall-dev/pitwall/core/internal/reply"
	"github.com/pitwall-dev/pitwall/recordings"
)

const (
	// checkLimit bounds looking for the elements of the notes in one reply.
	checkLimit = 5 * time.Second
	maxFinding = 3000
)

// Notebook takes the human's notes to agents, and keeps the screen told of them.
type Notebook struct {
	Queue *notes.Queue

	*surroundings
	recordingsDir string
	// marks lists what has been marked for the next note.
	marks func() []string
	// publishing keeps the events in order.
	publishing sync.Mutex

	mu sync.Mutex
	// hooks are the waits of Await, by the session that each would wake.
	hooks map[string]*context.CancelFunc
}

func newNotebook(around *surroundings, config Config, marks func() []string) *Notebook {
	b := &Notebook{surroundings: around, recordingsDir: config.RecordingsDir, marks: marks, hooks: map[string]*context.CancelFunc{}}
	b.Queue = notes.Open(notes.Config{
		Dir:     config.NotesDir,
		Changed: b.publish,
		Warn:    func(err error) { around.workbench.Notify("", "warning", "Notes: "+err.Error()) },
	})
	if len(b.Queue.All()) > 0 {
		b.publish()
	}
	return b
}

func (b *Notebook) publish() {
	b.publishing.Lock()
	defer b.publishing.Unlock()
	brief := &recordings.Notes{Marks: b.marks()}
	for _, n := range b.Queue.All() {
		brief.Queue = append(brief.Queue, n.Note)
	}
	b.log.Append(recordings.Event{Kind: recordings.KindNotes, Notes: brief})
}

// add queues a note that was made in a seat's tab or about its run, and says what
// becomes of it. seat may be nil.
func (b *Notebook) add(n notes.Note, jpeg []byte, seat *desk.Seat) (string, error) {
	n.Comment = b.log.Redactor().Text(n.Comment)
	if seat != nil && seat.Options.Reads != notes.Script {
		n.Near = seat.Name
	}
	n, err := b.Queue.Add(n, jpeg)
	if err != nil {
		return "", err
	}
	row := "picked " + n.Subject
	if n.Comment != "" || n.Finding != nil {
		row = "note " + n.ID + ": " + cmp.Or(n.Comment, n.Subject)
	}
	agent := ""
	if seat != nil {
		agent = seat.Name
	}
	b.workbench.Notify(agent, "human", row)
	return "Note " + n.ID + " waits for " + cmp.Or(n.To, n.Near, "an agent") + ".", nil
}

// command carries out what the human asks about notes, other than picking.
func (b *Notebook) command(c recordings.Command) (string, error) {
	switch c.Op {
	case recordings.OpEditNote:
		was, err := b.Queue.Edit(c.Note, b.log.Redactor().Text(c.Text))
		b.tellHolder(was, err, "The human has changed note "+was.ID+".")
		return "Changed " + was.ID + ".", err
	case recordings.OpAssignNote:
		was, err := b.Queue.Assign(c.Note, c.To)
		b.tellHolder(was, err, "The human has taken note "+was.ID+" back; leave it unless you get it again.")
		return "Note " + was.ID + " waits for " + cmp.Or(c.To, "any agent") + ".", err
	case recordings.OpWithdrawNote:
		was, err := b.Queue.Withdraw(c.Note)
		b.tellHolder(was, err, "The human has withdrawn note "+was.ID+"; leave it.")
		return "Withdrew " + was.ID + ".", err
	case recordings.OpCopyNote:
		n, err := b.Queue.Get(c.Note)
		return n.Words(), err
	default:
		return b.remark(c)
	}
}

// tellHolder tells the agent that was working on a note what has become of it.
func (b *Notebook) tellHolder(was notes.Note, err error, news string) {
	if err == nil && was.State == recordings.NoteDelivered {
		b.gate.Tell(was.Agent, news)
	}
}

// remark queues a note that marks nothing in a page.
func (b *Notebook) remark(c recordings.Command) (string, error) {
	if c.Text == "" && c.Finding == nil {
		return "", errors.New("the note is empty")
	}
	n := notes.Note{Note: recordings.Note{Comment: c.Text, To: c.To}}
	if c.Finding != nil {
		finding := *c.Finding
		finding.Text = ax.Clip(b.log.Redactor().Text(finding.Text), maxFinding)
		finding.Step = b.stepOf(finding.Recording, c.Call)
		n.Finding = &finding
	}
	var seat *desk.Seat
	if c.Agent != "" {
		seat, _ = b.seatOf(c.Agent) // if it has left, the note is anybody's
	}
	return b.add(n, nil, seat)
}

// stepOf returns a call's number in a recording, or zero if it cannot be read.
func (b *Notebook) stepOf(id string, call int64) int {
	if id == "" || b.recordingsDir == "" {
		return 0
	}
	b.log.Flush("")
	r, err := recordings.Open(filepath.Join(b.recordingsDir, filepath.Base(id)))
	if err != nil {
		return 0
	}
	defer r.Close()
	return slices.IndexFunc(r.Steps(), func(s recordings.Step) bool { return s.Call == call }) + 1
}

// await returns the number of notes that a client should be woken for. A later wait
// for the same session ends it with none, so that a session is woken once.
func (b *Notebook) await(ctx context.Context, client, session string) (string, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(b.ctx, cancel)()
	b.mu.Lock()
	if earlier := b.hooks[session]; earlier != nil {
		(*earlier)()
	}
	b.hooks[session] = &cancel
	b.mu.Unlock()

	count := b.Queue.Announce(ctx, client)

	b.mu.Lock()
	defer b.mu.Unlock()
	if b.hooks[session] == &cancel {
		delete(b.hooks, session)
	}
	return strconv.Itoa(count), context.Cause(b.ctx)
}

// Delivery is notes on their way to an agent.
type Delivery struct {
	Notes []notes.Note
	// Picture is a JPEG of them all, or nil.
	Picture []byte
	// tabs says how the agent can get at the notes' pages.
	tabs []reply.Fact
}

// Facts are what a reply says of the delivery.
func (d Delivery) Facts() []reply.Fact {
	var facts []reply.Fact
	for _, n := range d.Notes {
		facts = append(facts, n)
	}
	if len(facts) > 0 {
		facts = append(facts, d.tabs...)
		facts = append(facts, reply.ResolveNotes{First: d.Notes[0].ID, Count: len(d.Notes)})
	}
	return facts
}

// Deliver brings claimed notes up to date for their agent. mayOpen says why the
// agent may not have a page, if it may not.
func (b *Notebook) Deliver(ctx context.Context, seat *desk.Seat, claimed []notes.Note, mayOpen func(url string) error) Delivery {
	ctx, cancel := context.WithTimeout(ctx, checkLimit)
	defer cancel()
	var d Delivery
	var pictures [][]byte
	var tabs []*desk.OwnedTab
	for _, n := range claimed {
		n.Marks = slices.Clone(n.Marks)
		for i, m := range n.Marks {
			t := b.tabShowing(seat, m)
			n.Marks[i] = current(ctx, t, m)
			if t != nil && !slices.Contains(tabs, t) {
				tabs = append(tabs, t)
			}
		}
		seat.Sent.Add(n.Comment)
		if n.Finding != nil {
			seat.Sent.Add(n.Finding.Recording)
		}
		d.Notes = append(d.Notes, n)
		pictures = append(pictures, b.Queue.Picture(n))
	}
	for _, t := range tabs {
		if t != seat.Current() && mayOpen(t.Status().URL) == nil {
			d.tabs = append(d.tabs, share(ctx, seat, t))
		}
	}
	d.Picture = picture.Stack(pictures)
	return d
}

// tabShowing returns a tab with a mark's page: its own, or else one of the agent's or the human's.
func (b *Notebook) tabShowing(seat *desk.Seat, m notes.Mark) *desk.OwnedTab {
	candidates := seat.Tabs()
	if human := b.humanSeat(); human != nil {
		candidates = append(candidates, human.Tabs()...)
	}
	if own := b.desk.TabInUse(m.Tab); own != nil {
		candidates = slices.Insert(candidates, 0, own)
	}
	for _, t := range candidates {
		if b.log.Redactor().URL(t.Status().URL) == m.URL || t.ID == m.Tab && t.HasDocumentOf(m.Ref) {
			return t
		}
	}
	return nil
}

// current returns a mark as it stands in a tab now. t is nil if no tab has its page.
func current(ctx context.Context, t *desk.OwnedTab, m notes.Mark) notes.Mark {
	var e *page.Element
	var replaced bool
	var err error
	if t != nil {
		e, replaced, err = findAgain(ctx, t, m)
	}
	now := m
	if e != nil && (replaced || !isAlike(e, m)) {
		now, err = describe(ctx, t, e)
		now.Quote = m.Quote
		now.Region = m.Region
		now.Fate = notes.FoundAgain
	}
	switch {
	case err != nil:
		m.Fate = notes.Unchecked
		return m
	case e != nil:
		e.Tell()
		return now
	case t == nil:
		m.Fate = notes.PageClosed
	default:
		m.Fate = notes.Gone
	}
	m.Ref = ""
	return m
}

// share lets an agent have the tab of a note, unless it is another agent's. An
// agent with no tab gets it at once.
func share(ctx context.Context, seat *desk.Seat, t *desk.OwnedTab) reply.Fact {
	if owner := t.Owner(); owner != nil && owner != seat && !owner.Options.Human {
		return reply.Text(fmt.Sprintf("%s belongs to %s, so open the page in a tab of your own.", t.ID, owner.Name))
	}
	t.Offer(seat)
	if seat.Current() != nil || seat.Options.Isolated {
		return reply.NoteTab{Tab: t.ID}
	}
	_, err := seat.Select(ctx, t.Tab)
	return reply.NoteTab{Tab: t.ID, Taken: err == nil}
}
