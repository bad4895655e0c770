// Package steer is the human's side of a workbench: their commands, what Chrome
// shows them, picks, takeovers and the filtering of requests.
package steer

import (
	"context"
	"slices"
	"time"

	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/desk"
	"github.com/pitwall-dev/pitwall/core/internal/gate"
	"github.com/pitwall-dev/pitwall/core/internal/journal"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/wire"
	"github.com/pitwall-dev/pitwall/recordings"
)

// glanceLimit bounds what is asked of a page on the human's behalf.
const glanceLimit = 10 * time.Second

// Workbench is what steering needs of the engine.
type Workbench interface {
	// Notify adds a row to the timeline. agent may be empty.
	Notify(agent, level, text string)
	// LogState logs the workbench's settings, which have changed.
	LogState()
	// CallAsHuman makes the human's own call on an agent's tab.
	CallAsHuman(ctx context.Context, agent string, c recordings.Command) (Called, error)
	// OpenForHuman opens a tab of the human's own.
	OpenForHuman(ctx context.Context, url string) (*desk.OwnedTab, error)
}

// Config is what steering works with.
type Config struct {
	Gate          gate.Config
	Desk          *desk.Desk
	Log           *recordings.Log
	NotesDir      string
	RecordingsDir string
	Workbench     Workbench
}

// Steering is safe for concurrent use. Its parts lock in this order: windows,
// then the picker or the takeover, then the gate.
type Steering struct {
	Gate     *gate.Gate
	Requests *Requests
	Notes    *Notebook

	*surroundings
	running  *running
	windows  *windows
	picker   *picker
	takeover *takeover
}

// surroundings are what all the parts of steering use.
type surroundings struct {
	// ctx ends when the workbench closes.
	ctx       context.Context
	gate      *gate.Gate
	desk      *desk.Desk
	log       *recordings.Log
	workbench Workbench
	worker    *worker
	sight     sight
}

// New makes the steering of a workbench, which lasts as long as ctx.
func New(ctx context.Context, config Config) (*Steering, error) {
	around := &surroundings{ctx: ctx, desk: config.Desk, log: config.Log, workbench: config.Workbench}
	s := &Steering{surroundings: around, running: &running{calls: map[int64]Activity{}}}
	s.picker = &picker{surroundings: around}
	s.takeover = &takeover{surroundings: around, typing: map[*desk.OwnedTab]*page.Gesture{}, steps: map[string][]string{}}
	s.windows = &windows{surroundings: around, picker: s.picker, all: map[*page.Tab]*window{}}
	s.Notes = newNotebook(around, config, s.picker.marks)
	s.picker.notebook = s.Notes
	s.picker.changed = s.windows.refresh
	s.Requests = &Requests{surroundings: around, windows: s.windows, running: s.running}
	around.worker = newWorker(ctx, s.windows.refresh)

	config.Gate.Changed = config.Workbench.LogState
	config.Gate.Emit = func(event recordings.Event) {
		config.Log.Append(event)
		around.worker.wake()
	}
	var err error
	around.gate, err = gate.New(config.Gate)
	s.Gate = around.gate
	return s, err
}

// Wait returns when steering has stopped, which it does once its context has ended.
func (s *Steering) Wait() { s.worker.wait() }

// Prepare runs on the CDP reader when a tab comes into use, before its pages do.
func (s *Steering) Prepare(t *desk.OwnedTab) {
	s.worker.start()
	s.windows.add(t)
	if t.Opener() != nil && s.sight.isOn() && s.gate.TakenOver() {
		s.worker.do(func(ctx context.Context) { s.sight.enter(ctx, t) })
	}
}

// See runs on the CDP reader for each event of a tab in use.
func (s *Steering) See(t *page.Tab, event cdp.Event) {
	navigated, ok := wire.Decode(event, cdppage.FrameNavigated)
	if ok && string(navigated.Frame.ID) == t.TargetID() {
		s.gate.Navigated(t.ID)
	}
	tab, gesture := s.windows.handle(t, event)
	if tab == nil {
		return
	}
	if event.Method == network.RequestWillBeSent.Method || event.Method == runtime.ConsoleAPICalled.Method {
		s.takeover.hideTyping(tab)
	}
	switch {
	case gesture == nil:
	case gesture.Picker != "":
		s.picker.gestured(tab, gesture)
	default:
		s.takeover.follow(tab, gesture)
	}
}

// Leave cancels all that an agent was waiting for.
func (s *Steering) Leave(seat *desk.Seat) {
	s.gate.Leave(seat.Name)
	s.picker.closeIf(func(w *wish) bool { return w.seat == seat })
}

// Held counts what waits for the human.
func (s *Steering) Held() int { return len(s.gate.Waiting()) }

// State is the human's share of the workbench's state.
func (s *Steering) State() recordings.State {
	state := s.gate.State()
	state.Picking = s.picker.isOpen()
	return state
}

// Question is what steering needs to know of the call behind a hold. It is the
// Data of the hold's ticket.
type Question struct {
	Seat *desk.Seat
	// Tab is nil for a call that has none.
	Tab       *desk.OwnedTab
	Tool      string
	Highlight page.Highlight
	// Check says what is wrong with arguments that the human has edited.
	Check func(args []byte) error
	// Aims is true when the call has a target to replace.
	Aims bool
	// Started is true once the tool runs, and its arguments are final.
	Started bool
	// Foreign is true of another client's call, whose arguments are not Pitwall's to change.
	Foreign bool
	// Progress is the caller's own.
	Progress any
}

func (s *surroundings) waitingFor(kind recordings.HoldKind, agent string) []gate.Ticket {
	return slices.DeleteFunc(s.gate.Waiting(), func(t gate.Ticket) bool { return t.Kind != kind || t.Agent != agent })
}

// look logs a tab's whole tree and its picture.
func (s *surroundings) look(ctx context.Context, seat *desk.Seat, t *desk.OwnedTab) error {
	ctx, cancel := context.WithTimeout(ctx, glanceLimit)
	defer cancel()
	emit := t.Emit
	if t.Owner() != seat {
		// The tab is the human's, or lent by them. The screen looks for it under the seat that it named.
		emit = func(event recordings.Event) {
			event.Agent = seat.Name
			event.Tab = t.ID
			s.log.Append(event)
		}
	}
	return journal.Writer{Log: s.log, Agent: seat.Name, Tab: t, Emit: emit}.Look(ctx)
}
