package page

import (
	"context"
	"sync"

	cdppage "github.com/chromedp/cdproto/page"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/page/renderer"
	"github.com/pitwall-dev/pitwall/core/internal/wire"
)

type addedScript = wire.Reply[cdppage.AddScriptToEvaluateOnNewDocumentResult]

// startScript keeps an agent's own script in all of a tab's frames.
type startScript struct {
	mu     sync.Mutex
	source string
	// added has every session of a frame, with its script if it has one.
	added map[renderer.Session]addedScript
}

// set replaces the script, from each frame's next document on.
func (s *startScript) set(source string) (sent []*cdp.Pending) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.source == source {
		return nil
	}
	s.source = source
	for session, old := range s.added {
		if old.Pending != nil {
			removeScript(session, old)
		}
		s.add(session)
		if source != "" {
			sent = append(sent, s.added[session].Pending)
		}
	}
	return sent
}

// join tells a new session, once Pitwall's scripts have been sent to it: those must run first.
func (s *startScript) join(session renderer.Session) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.add(session)
}

func (s *startScript) forget(session renderer.Session) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.added, session)
}

// add runs under the lock.
func (s *startScript) add(session renderer.Session) {
	s.added[session] = addedScript{}
	if s.source != "" {
		params := cdppage.AddScriptToEvaluateOnNewDocumentParams{Source: s.source}
		s.added[session] = renderer.Send(session, cdppage.AddScriptToEvaluateOnNewDocument, params)
	}
}

// removeScript does not wait, though Chrome may not have named the script yet.
func removeScript(session renderer.Session, script addedScript) {
	remove := func() {
		added, _ := script.Result(context.Background()) // or there is nothing to remove
		renderer.Send(session, cdppage.RemoveScriptToEvaluateOnNewDocument, cdppage.RemoveScriptToEvaluateOnNewDocumentParams(added))
	}
	if renderer.IsAnswered(script.Pending) {
		remove()
	} else {
		go remove()
	}
}
