package page

import (
	"context"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/pitwall-dev/pitwall/cdp"
)

// stepBinding is STEP_BINDING in human.js.
const stepBinding = "pitwallStep"

// Scene is what a tab shows to the human, and what it takes from them.
type Scene struct {
	Banner string
	// Picking turns on Chrome's own picker, which keeps the pointer from the page.
	Picking bool
	// Following reports the human's steps.
	Following bool
	Highlight Highlight
}

// Highlight marks an element. The zero value marks none.
type Highlight struct {
	doc  *Document
	node int64
}

// Highlight returns what marks the element, or nothing if it has gone.
func (e *Element) Highlight(ctx context.Context) Highlight {
	node, err := e.BackendNodeID(ctx)
	if err != nil {
		return Highlight{}
	}
	return Highlight{e.Doc, node}
}

// Stage keeps a scene up in all of a tab's frames and across navigations. Its
// methods never wait for the page.
type Stage struct {
	tab *Tab

	mu       sync.Mutex
	scene    Scene
	overlaid map[string]bool // sessions with the Overlay domain on
	// pageAsked is true when the navigation to come is the page's own.
	pageAsked bool
}

// NewStage makes the stage of a tab, with nothing on it.
func NewStage(t *Tab) *Stage { return &Stage{tab: t, overlaid: map[string]bool{}} }

// Set changes the scene. The change is ahead of any command sent after it.
func (s *Stage) Set(scene Scene) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if scene.Picking {
		// Chrome does one or the other, and restarting its picker could lose a click.
		scene.Highlight = Highlight{}
	}
	was := s.scene
	if s.scene = scene; scene == was {
		return
	}
	if scene.Following != was.Following {
		s.tab.setHumanDrives(scene.Following)
	}
	for session := range s.overlaid {
		s.send(session, "Overlay.setInspectMode", Params{"mode": "none", "highlightConfig": Params{}})
		s.send(session, "Overlay.hideHighlight", nil)
	}
	if !scene.Picking && scene.Highlight.doc == nil && !was.Picking {
		// Just after a pick the overlay has still to swallow the button's release.
		for session := range s.overlaid {
			s.send(session, "Overlay.disable", nil)
		}
		clear(s.overlaid)
	}
	for _, d := range s.tab.liveDocuments() {
		s.dress(d, was)
	}
	// Last, so that what it announces is ready.
	if scene.Banner != was.Banner {
		s.tab.Banner("stage", scene.Banner)
	}
}

func (s *Stage) send(session, method string, params any) { s.tab.browser.Send(session, method, params) }

// dress takes one document from an earlier scene to the present one.
func (s *Stage) dress(d *Document, was Scene) {
	now := s.scene
	if now.Following != was.Following {
		s.send(d.session, "Runtime.addBinding", Params{"name": stepBinding, "executionContextName": world})
		d.Send("followHuman", Params{"on": now.Following})
	}
	marked := now.Highlight.doc == d
	if (now.Picking || marked) && !s.overlaid[d.session] {
		s.overlaid[d.session] = true
		s.send(d.session, "DOM.enable", nil)
		s.send(d.session, "Overlay.enable", nil)
	}
	style := Params{
		"showInfo":     now.Picking,
		"contentColor": Params{"r": 251, "g": 191, "b": 36, "a": 0.4},
		"paddingColor": Params{"r": 251, "g": 191, "b": 36, "a": 0.4},
		"borderColor":  Params{"r": 217, "g": 119, "b": 6, "a": 0.9},
	}
	if now.Picking {
		s.send(d.session, "Overlay.setInspectMode", Params{"mode": "searchForNode", "highlightConfig": style})
	} else if marked {
		s.send(d.session, "Overlay.highlightNode", Params{"backendNodeId": now.Highlight.node, "highlightConfig": style})
	}
}

func (t *Tab) liveDocuments() []*Document {
	return locked(t, func() (docs []*Document) {
		for _, f := range t.frames {
			if f.doc != nil {
				docs = append(docs, f.doc)
			}
		}
		return docs
	})
}

// Gesture is something that the human did in a tab.
type Gesture struct {
	// Tool is the tool that does the same, or "pick", or "unpick" for Escape.
	Tool    string   `json:"tool"`
	Element *Element `json:"element"`
	// Text is all of a field's text, a key or a URL.
	Text   string   `json:"text"`
	Values []string `json:"values"`
	// Done says that the field being typed in was left.
	Done bool `json:"done"`

	session string
	node    int64
}

// Handle takes an event of the tab, on the CDP reader, and returns the gesture
// that it stands for, if any.
func (s *Stage) Handle(e cdp.Event) *Gesture {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.scene == (Scene{}) {
		return nil
	}
	var p pageEvent
	switch e.Method {
	case "Runtime.executionContextCreated":
		if e.Decode(&p) == nil && p.Context.Name == world {
			if d := s.document(e.Session, p.Context.ID); d != nil {
				delete(s.overlaid, d.session) // a new process starts without it
				s.dress(d, Scene{})
			}
		}
	case "Overlay.inspectNodeRequested":
		if e.Decode(&p) == nil && s.scene.Picking {
			return &Gesture{Tool: "pick", session: e.Session, node: p.BackendNodeID}
		}
	case "Overlay.inspectModeCanceled":
		return &Gesture{Tool: "unpick"}
	case "Runtime.bindingCalled":
		return s.step(e)
	case "Page.frameRequestedNavigation", "Page.frameStartedNavigating":
		if e.Decode(&p) != nil || p.FrameID != s.tab.TargetID() {
			break
		}
		asked := s.pageAsked
		s.pageAsked = p.Disposition == "currentTab"
		firstOfPopup := s.tab.Opener() != nil && s.tab.Status().Document == 0
		if p.NavigationType != "" && !asked && !firstOfPopup && s.scene.Following {
			return &Gesture{Tool: "navigate", Text: p.URL}
		}
	}
	return nil
}

func (s *Stage) document(session string, contextID int64) *Document {
	for _, d := range s.tab.liveDocuments() {
		if d.session == session && d.contextID == contextID {
			return d
		}
	}
	return nil
}

func (s *Stage) step(e cdp.Event) *Gesture {
	var p struct {
		Name    string `json:"name"`
		Payload string `json:"payload"`
		Context int64  `json:"executionContextId"`
	}
	var g Gesture
	if e.Decode(&p) != nil || p.Name != stepBinding || !s.scene.Following {
		return nil
	}
	d := s.document(e.Session, p.Context)
	if d == nil || json.Unmarshal([]byte(p.Payload), &g, jsontext.AllowInvalidUTF8(true)) != nil {
		return nil
	}
	if g.Element != nil {
		g.Element.Doc = d
	}
	return &g
}
