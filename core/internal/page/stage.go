package page

import (
	"context"
	"sync"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/overlay"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/page/renderer"
	"github.com/pitwall-dev/pitwall/core/internal/page/script"
	"github.com/pitwall-dev/pitwall/core/internal/wire"
	"github.com/pitwall-dev/pitwall/recordings"
)

// Scene is what a tab shows to the human, and what it takes from them.
type Scene struct {
	Banner string
	// Picking turns on Chrome's own picker, which keeps the pointer and the keys from the page.
	Picking bool
	// ByRegion has the picker take a region and not an element.
	ByRegion bool
	// Following reports the human's steps.
	Following bool
	Highlight Highlight
}

// Highlight marks an element. The zero value marks none.
type Highlight struct {
	doc  *Document
	node proto.BackendNodeID
}

// Highlight returns what marks the element, or nothing if it has gone.
func (e *Element) Highlight(ctx context.Context) Highlight {
	node, err := e.BackendNodeID(ctx)
	if err != nil {
		return Highlight{}
	}
	return Highlight{doc: e.Doc, node: node}
}

// Stage keeps a scene up in all of a tab's frames and across navigations. Its
// methods never wait for the page.
type Stage struct {
	tab *Tab

	mu    sync.Mutex
	scene Scene
	// overlaid are the sessions with the Overlay domain on.
	overlaid map[renderer.Session]bool
	// bound are those in which the picker's keys reach Pitwall.
	bound map[string]bool
	// pageAsked is true when the navigation to come is the page's own.
	pageAsked bool
	// question is the message of the last dialog.
	question string
	// gesture is what the event being handled stands for.
	gesture *Gesture
}

// NewStage makes the stage of a tab, with nothing on it.
func NewStage(t *Tab) *Stage {
	return &Stage{tab: t, overlaid: map[renderer.Session]bool{}, bound: map[string]bool{}}
}

// Set changes the scene. The change is ahead of any command sent after it.
func (s *Stage) Set(scene Scene) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if scene.Picking {
		// Chrome does one or the other, and restarting its picker could lose a click.
		scene.Highlight = Highlight{}
	}
	was := s.scene
	s.scene = scene
	// Last, so that what it announces is ready.
	if scene.Banner != was.Banner {
		defer s.tab.Banner("stage", scene.Banner)
	}
	was.Banner = scene.Banner
	if scene == was {
		return
	}
	if scene.Following != was.Following {
		s.tab.dialogs.setHumanDrives(scene.Following)
	}
	if scene.Following && !was.Following {
		s.tab.ReleasePrompts()
	}
	for session := range s.overlaid {
		renderer.Send(session, overlay.SetInspectMode, overlay.SetInspectModeParams{Mode: overlay.InspectModeNone, HighlightConfig: &overlay.HighlightConfig{}})
		renderer.Send(session, overlay.HideHighlight, wire.None{})
	}
	// Just after a pick the overlay has still to swallow the button's release.
	if !scene.Picking && scene.Highlight.doc == nil && !was.Picking {
		for session := range s.overlaid {
			renderer.Send(session, overlay.Disable, wire.None{})
		}
		clear(s.overlaid)
	}
	for _, d := range s.tab.page.Frames.Documents() {
		s.update(d, was)
	}
}

// update takes one document from an earlier scene to the present one.
func (s *Stage) update(d *Document, was Scene) {
	now := s.scene
	if now.Following != was.Following {
		renderer.Send(d.Session, runtime.AddBinding, runtime.AddBindingParams{Name: script.StepBinding, ExecutionContextName: script.World})
		d.Send(script.FollowHuman(now.Following))
	}
	if now.Picking != was.Picking {
		d.Send(script.TakeKeys(now.Picking))
	}
	if !now.Picking && now.Highlight.doc != d {
		return
	}
	if !s.overlaid[d.Session] {
		s.overlaid[d.Session] = true
		renderer.Send(d.Session, dom.Enable, dom.EnableParams{})
		renderer.Send(d.Session, overlay.Enable, wire.None{})
	}
	amber := &proto.RGBA{R: 251, G: 191, B: 36, A: 0.4}
	style := &overlay.HighlightConfig{
		ShowInfo:              now.Picking,
		ShowAccessibilityInfo: true,
		ContentColor:          amber,
		PaddingColor:          amber,
		BorderColor:           &proto.RGBA{R: 217, G: 119, B: 6, A: 0.9},
	}
	mode := overlay.InspectModeSearchForNode
	if now.ByRegion && d.Session == s.tab.Session() {
		mode = overlay.InspectModeCaptureAreaScreenshot
	}
	if now.Picking {
		renderer.Send(d.Session, overlay.SetInspectMode, overlay.SetInspectModeParams{Mode: mode, HighlightConfig: style})
	} else {
		renderer.Send(d.Session, overlay.HighlightNode, overlay.HighlightNodeParams{BackendNodeID: now.Highlight.node, HighlightConfig: style})
	}
}

// Gesture is something that the human did in a tab.
type Gesture struct {
	// Verb is empty for a gesture in the picker.
	Verb recordings.Verb
	// Picker is what the gesture asks of the picker.
	Picker PickerAction
	// Region is relative to the page, and not to the viewport.
	Region *recordings.Box
	// Element has only what its own document knows, until Place.
	Element *Element
	// To is where a drag ended.
	To *Element
	// Text is all of a field's text, a key, a URL or what was typed into a prompt.
	Text string
	// Question is the message of the dialog that was answered.
	Question string
	Values   []string
	// Done says that the field being typed in was left.
	Done bool

	session string
	node    proto.BackendNodeID
}

// PickerAction is something that the human does in the picker.
type PickerAction string

// The actions. All but the clicks and drags come from js/features/picker.js.
const (
	PickerBegin  PickerAction = "begin"
	PickerClick  PickerAction = "click"
	PickerDrag   PickerAction = "drag"
	PickerWrite  PickerAction = "write"
	PickerErase  PickerAction = "erase"
	PickerRegion PickerAction = "region"
	PickerSend   PickerAction = "send"
	PickerCancel PickerAction = "cancel"
)

// Place gives the gesture's element its ref and its place among frames, as far
// as it can: the gesture may have taken its page away.
func (g *Gesture) Place(ctx context.Context) {
	_, _ = g.Element.tab.page.ShownDocuments(ctx) // which tells each frame where it is
	_ = g.Element.place(ctx)
	if g.To != nil {
		_ = g.To.place(ctx)
	}
}

// Handle takes an event of the tab, on the CDP reader, and returns the gesture
// that it stands for, if any.
func (s *Stage) Handle(e cdp.Event) *Gesture {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.gesture = nil
	// The key that opens the picker works at any time.
	if s.scene != (Scene{}) || e.Method == runtime.ExecutionContextCreated.Method || e.Method == runtime.BindingCalled.Method {
		stageEvents.Handle(s, e)
	}
	return s.gesture
}

var stageEvents = wire.NewRouter(
	wire.On(runtime.ExecutionContextCreated, (*Stage).contextCreated),
	wire.On(overlay.InspectNodeRequested, (*Stage).picked),
	wire.On(overlay.InspectModeCanceled, func(s *Stage, _ string, _ *overlay.EventInspectModeCanceled) {
		s.gesture = &Gesture{Picker: PickerCancel}
	}),
	wire.On(overlay.ScreenshotRequested, (*Stage).dragged),
	wire.On(runtime.BindingCalled, (*Stage).bindingCalled),
	wire.On(cdppage.FrameRequestedNavigation, (*Stage).navigationRequested),
	wire.On(cdppage.FrameStartedNavigating, (*Stage).navigationStarted),
	wire.On(cdppage.JavascriptDialogOpening, func(s *Stage, _ string, e *cdppage.EventJavascriptDialogOpening) { s.question = e.Message }),
	wire.On(cdppage.JavascriptDialogClosed, (*Stage).dialogAnswered),
)

func (s *Stage) contextCreated(session string, e *runtime.EventExecutionContextCreated) {
	if e.Context == nil {
		return
	}
	d := s.document(session, e.Context.ID)
	if d == nil || e.Context.Name != script.World {
		return
	}
	if !s.bound[session] {
		s.bound[session] = true
		renderer.Send(d.Session, runtime.AddBinding, runtime.AddBindingParams{Name: script.PickerBinding, ExecutionContextName: script.World})
	}
	if s.scene != (Scene{}) {
		delete(s.overlaid, d.Session) // a new process starts without it
		s.update(d, Scene{})
	}
}

func (s *Stage) picked(session string, e *overlay.EventInspectNodeRequested) {
	if s.scene.Picking {
		s.gesture = &Gesture{Picker: PickerClick, session: session, node: e.BackendNodeID}
	}
}

func (s *Stage) navigationRequested(_ string, e *cdppage.EventFrameRequestedNavigation) {
	if s.tab.page.Frames.IsMain(e.FrameID) {
		s.pageAsked = e.Disposition == cdppage.ClientNavigationDispositionCurrentTab
	}
}

func (s *Stage) navigationStarted(_ string, e *cdppage.EventFrameStartedNavigating) {
	if !s.tab.page.Frames.IsMain(e.FrameID) {
		return
	}
	firstOfPopup := s.tab.Opener() != nil && s.tab.Status().Document == 0
	if s.scene.Following && !s.pageAsked && !firstOfPopup {
		s.gesture = &Gesture{Verb: recordings.DoNavigate, Text: e.URL}
	}
	s.pageAsked = false
}

func (s *Stage) dialogAnswered(_ string, e *cdppage.EventJavascriptDialogClosed) {
	if !s.scene.Following {
		return
	}
	s.gesture = &Gesture{Verb: recordings.DoDismiss}
	if e.Result {
		s.gesture = &Gesture{Verb: recordings.DoAccept, Text: e.UserInput, Question: s.question}
	}
}

func (s *Stage) document(session string, world runtime.ExecutionContextID) *Document {
	for _, d := range s.tab.page.Frames.Documents() {
		if d.Session.ID == session && d.World.ID == world {
			return d
		}
	}
	return nil
}

func (s *Stage) dragged(_ string, e *overlay.EventScreenshotRequested) {
	if area := e.Viewport; s.scene.Picking && area != nil {
		s.gesture = &Gesture{Picker: PickerDrag, Region: &recordings.Box{X: area.X, Y: area.Y, Width: area.Width, Height: area.Height}}
	}
}

func (s *Stage) bindingCalled(session string, e *runtime.EventBindingCalled) {
	if e.Name != script.PickerBinding {
		s.stepped(session, e)
		return
	}
	d := s.document(session, e.ExecutionContextID)
	var input script.PickerInput
	if d == nil || json.Unmarshal([]byte(e.Payload), &input, jsontext.AllowInvalidUTF8(true)) != nil {
		return
	}
	s.gesture = &Gesture{Picker: PickerAction(input.Action), Text: input.Text}
	if input.Element != nil {
		s.gesture.Element = &Element{Description: *input.Element, Doc: d, tab: s.tab}
	}
}

func (s *Stage) stepped(session string, e *runtime.EventBindingCalled) {
	if e.Name != script.StepBinding || !s.scene.Following {
		return
	}
	d := s.document(session, e.ExecutionContextID)
	var step script.Step
	if d == nil || json.Unmarshal([]byte(e.Payload), &step, jsontext.AllowInvalidUTF8(true)) != nil {
		return
	}
	s.gesture = &Gesture{Verb: step.Verb, Text: step.Text, Values: step.Values, Done: step.Done}
	if step.Element != nil {
		s.gesture.Element = &Element{Description: *step.Element, Doc: d, tab: s.tab}
	}
	if step.To != nil {
		s.gesture.To = &Element{Description: *step.To, Doc: d, tab: s.tab}
	}
}
