package endpoint

import (
	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/page/script"
)

// news has the fields of all the events that may be about something of another's.
type news struct {
	Info     targetInfo `json:"targetInfo"`
	TargetID string     `json:"targetId"`
	Session  string     `json:"sessionId"`
	Frame    string     `json:"frameId"`
	Download string     `json:"guid"`
	State    string     `json:"state"`
	World    struct {
		ID       int64  `json:"id"`
		UniqueID string `json:"uniqueId"`
		Name     string `json:"name"`
	} `json:"context"`
	GoneWorld       int64  `json:"executionContextId"`
	GoneWorldUnique string `json:"executionContextUniqueId"`

	// message is the event as the client would get it.
	message message
}

// eventFilters say whether a client may hear an event. It hears all others.
var eventFilters = map[string]func(c *client, in *session, n news) bool{
	target.AttachedToTarget.Method:   (*client).attached,
	target.DetachedFromTarget.Method: func(c *client, _ *session, n news) bool { return c.own.dropSession(n.Session) },
	target.TargetCreated.Method:      (*client).noticed,
	target.TargetInfoChanged.Method:  (*client).noticed,
	target.TargetCrashed.Method:      func(c *client, _ *session, n news) bool { return c.own.targets.has(n.TargetID) },
	target.TargetDestroyed.Method:    func(c *client, _ *session, n news) bool { return c.own.targets.take(n.TargetID) },

	browser.DownloadWillBegin.Method: (*client).downloading,
	browser.DownloadProgress.Method:  (*client).downloadProgressed,

	runtime.ExecutionContextCreated.Method:   worldCreated,
	runtime.ExecutionContextDestroyed.Method: worldDestroyed,
	runtime.ExecutionContextsCleared.Method:  worldsCleared,
}

// hear takes each event of the client's sessions, on the CDP reader.
func (c *client) hear(e cdp.Event) {
	in := c.own.session(e.Session)
	if in == nil {
		return
	}
	m := message{Method: e.Method, Params: e.Params, Session: e.Session}
	if in == c.own.session("") {
		m.Session = ""
	}
	if mayHear := eventFilters[e.Method]; mayHear != nil {
		n := news{message: m}
		if e.Decode(&n) != nil || !mayHear(c, in, n) {
			return
		}
	}
	c.out.put(m)
}

func (c *client) noticed(_ *session, n news) bool {
	isOwn := c.own.hasTarget(n.Info)
	if isOwn {
		c.own.targets.add(n.Info.TargetID)
	}
	return isOwn
}

func (c *client) attached(in *session, n news) bool {
	if c.own.hasTarget(n.Info) || n.Info.Type == "browser" || !in.isBrowser {
		c.own.addSession(n.Session, n.Info)
		return true
	}
	// Chrome has attached the client to another's target, which waits for it.
	go func() {
		c.awaitSetup()
		c.guest.Send(n.Session, runtime.RunIfWaitingForDebugger.Method, nil, nil)
		c.guest.Send(in.id, target.DetachFromTarget.Method, target.DetachFromTargetParams{SessionID: target.SessionID(n.Session)}, nil)
	}()
	return false
}

// awaitSetup returns once Pitwall has heard of every target so far, and so has sent
// it its scripts. Any session can start a target that waits.
func (c *client) awaitSetup() { <-c.browser.Send("", browser.GetVersion.Method, nil).Done() }

func worldCreated(_ *client, in *session, n news) bool {
	if n.World.Name != script.World {
		in.hiddenWorlds.take(n.World.ID) // another process has given that number out again
		return true
	}
	in.hiddenWorlds.add(n.World.ID)
	in.hiddenWorlds.add(n.World.UniqueID)
	return false
}

func worldDestroyed(_ *client, in *session, n news) bool {
	in.hiddenWorlds.take(n.GoneWorld)
	return !in.hiddenWorlds.take(n.GoneWorldUnique)
}

func worldsCleared(_ *client, in *session, _ news) bool {
	in.hiddenWorlds.members.Clear()
	return true
}
