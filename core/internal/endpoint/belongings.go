package endpoint

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

// session is one of a client's CDP sessions.
type session struct {
	id string
	// isBrowser is true of a session that is not confined to one target.
	isBrowser bool
	// frame is the id of its target, which for a page or an iframe is that of its frame.
	frame string
	// hiddenWorlds has both ids of each of Pitwall's own JavaScript worlds there.
	hiddenWorlds set[any]
}

// set is safe for concurrent use.
type set[T comparable] struct{ members sync.Map }

func (s *set[T]) add(member T) { s.members.Store(member, true) }

func (s *set[T]) has(member T) bool {
	_, ok := s.members.Load(member)
	return ok
}

// take removes a member, and reports whether it was one.
func (s *set[T]) take(member T) bool {
	_, ok := s.members.LoadAndDelete(member)
	return ok
}

// belongings are the parts of the browser that a client may see and touch.
type belongings struct {
	// home is the browser context that the client takes for the default one.
	home      string
	targets   set[string]
	windows   set[int64]
	downloads set[string]

	mu sync.Mutex
	// root is the client's browser session, and self its target.
	root     string
	self     string
	made     map[string]bool
	sessions map[string]*session
}

func newBelongings(home string) *belongings {
	return &belongings{home: home, made: map[string]bool{}, sessions: map[string]*session{}}
}

func (b *belongings) enter(root, self string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.root = root
	b.self = self
	b.sessions[root] = &session{id: root, isBrowser: true}
}

// session returns nil for one that is not the client's. No id is its browser session.
func (b *belongings) session(id string) *session {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.sessions[cmp.Or(id, b.root)]
}

func (b *belongings) addSession(id string, of targetInfo) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.sessions[id] = &session{id: id, isBrowser: of.Type == "browser", frame: of.TargetID}
}

// dropSession reports whether the session was the client's.
func (b *belongings) dropSession(id string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	had := b.sessions[id] != nil
	delete(b.sessions, id)
	return had
}

// targetInfo is the part of Chrome's that says whose a target is.
type targetInfo struct {
	TargetID string `json:"targetId"`
	Type     string `json:"type"`
	Context  string `json:"browserContextId"`
}

func (b *belongings) hasTarget(info targetInfo) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return info.TargetID == b.self || info.Context == b.home || b.made[info.Context]
}

func (b *belongings) hasContext(id string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return id == b.home || b.made[id]
}

// context is the one that a client means by an id, or by none.
func (b *belongings) context(id string) (string, error) {
	id = cmp.Or(id, b.home)
	if !b.hasContext(id) {
		return "", fault.New(fault.NotFound, "There is no browser context %s.", ax.Quote(ax.Clip(id, 40)))
	}
	return id, nil
}

func (b *belongings) addContext(id string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.made[id] = true
}

func (b *belongings) dropContext(id string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.made, id)
}

func (b *belongings) madeContexts() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Sorted(maps.Keys(b.made))
}
