package page

import (
	"context"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/input"
	cdppage "github.com/chromedp/cdproto/page"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/page/problem"
	"github.com/pitwall-dev/pitwall/core/internal/page/renderer"
	"github.com/pitwall-dev/pitwall/core/internal/page/script"
	"github.com/pitwall-dev/pitwall/core/internal/timeouts"
)

const (
	// chooserNews is how long Chrome gets to tell of a chooser that the page has opened.
	chooserNews = 200 * time.Millisecond
	// copyOperation is the bit of a drag that copies.
	copyOperation = 1
)

// chooser is a file input that is ready for files.
type chooser struct {
	// doc is nil if it has gone.
	doc      *Document
	node     proto.BackendNodeID
	multiple bool
}

func (t *Tab) chooserOpened(_ string, e *cdppage.EventFileChooserOpened) {
	t.chooser.Store(&chooser{
		doc:      t.page.Frames.DocumentOf(e.FrameID),
		node:     e.BackendNodeID,
		multiple: e.Mode == cdppage.FileChooserOpenedModeSelectMultiple,
	})
}

func (t *Tab) awaitChooser(ctx context.Context, limit time.Duration) *chooser {
	t.page.Briefly(ctx, limit, func() bool { return t.chooser.Load() != nil })
	return t.chooser.Swap(nil)
}

// Files are what is uploaded.
type Files struct {
	Paths []string
	// HasFolder is true if any of the paths is a folder.
	HasFolder bool
}

// Upload gives files to a file input, or to the chooser that a click on the
// element opens. If none opens it drops them on the element, and reports that.
func (e *Element) Upload(ctx context.Context, files Files) (dropped bool, err error) {
	t := e.tab
	if t.browser.Info.Remote {
		return false, problem.RemoteUpload()
	}
	c, err := e.openChooser(ctx)
	if err != nil {
		return false, err
	}
	t.Monitor.SetUnattended(false) // or the files would pass through Pitwall when they are sent
	if c == nil {
		dropped, err := e.dropFiles(ctx, files.Paths)
		if dropped || err != nil {
			return dropped, err
		}
		c = t.awaitChooser(ctx, timeouts.Of(ctx).Ready)
	}
	if c == nil {
		return false, problem.NoFileChooser(e)
	}
	return false, e.fillChooser(ctx, c, files)
}

// openChooser returns nil if the element is no file input, and a click on it opens no chooser soon.
func (e *Element) openChooser(ctx context.Context) (*chooser, error) {
	f, err := e.field(ctx)
	if err != nil {
		return nil, err
	}
	// Setting files on anything but a file input crashes the tab.
	if f.is.Kind == script.FileInput {
		if f.is.Disabled {
			return nil, problem.Disabled(e)
		}
		node, err := f.BackendNodeID(ctx)
		return &chooser{doc: e.Doc, node: node, multiple: f.is.Multiple}, err
	}
	if err := e.Click(ctx, leftClick); err != nil {
		return nil, err
	}
	err = awaitEffect(ctx, e.Doc, 0, func() (bool, error) { return e.tab.chooser.Load() != nil, nil })
	return e.tab.awaitChooser(ctx, chooserNews), err
}

func (e *Element) fillChooser(ctx context.Context, c *chooser, files Files) error {
	if c.node == 0 || c.doc == nil {
		return problem.SystemFilePicker(e)
	}
	answer, err := c.doc.CallOnNode(ctx, c.node, script.ExpectFiles)
	wantsFolder := string(answer) == "true"
	switch several := len(files.Paths) > 1; {
	case err != nil:
		return err
	case wantsFolder && (several || !files.HasFolder):
		return problem.WantsFolder(e)
	case !wantsFolder && files.HasFolder:
		return problem.WantsFiles(e)
	case several && !c.multiple:
		return problem.TakesOneFile(e, len(files.Paths))
	}
	e.tab.Touch()
	err = renderer.Do(ctx, c.doc.Session, dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: files.Paths, BackendNodeID: c.node})
	if err != nil || !wantsFolder {
		return e.tab.page.UnlessReaction(err)
	}
	arrived, err := renderer.Ask(ctx, c.doc, script.AwaitFiles(workLimit))
	if err == nil && !arrived {
		return problem.FolderNotTaken(e)
	}
	return e.tab.page.UnlessReaction(err)
}

// dropFiles drags files onto the element, and drops them if the page would take them there.
func (e *Element) dropFiles(ctx context.Context, paths []string) (dropped bool, err error) {
	page := e.tab.page
	at, err := e.aimAdmitted(ctx, aiming{enabled: true})
	if err != nil {
		return false, err
	}
	if err := e.Doc.Do(ctx, script.BeginFileDrop()); err != nil {
		return false, err
	}
	defer e.Doc.Send(script.EndFileDrop())
	data := &input.DragData{Items: []*input.DragDataItem{}, Files: paths, DragOperationsMask: copyOperation}
	send := func(kind input.DispatchDragEventType) *cdp.Pending { return e.tab.mouse.drag(kind, at, data) }
	accepted, err := e.offerDrop(ctx, send)
	if err != nil || !accepted {
		send(input.DispatchDragEventTypeDragCancel)
		return false, err
	}
	interrupted, err := page.Deliver(ctx, send(input.DispatchDragEventTypeDrop))
	if interrupted || err != nil {
		return interrupted, err
	}
	err = page.AwaitDrawn(ctx, 1)
	if err == nil {
		dropped, err = renderer.Ask(ctx, e.Doc, script.EndFileDrop())
	}
	return dropped || page.IsReaction(err), page.UnlessReaction(err)
}

// offerDrop moves a drag over its place a few times, since many pages show their zone only once one has entered.
func (e *Element) offerDrop(ctx context.Context, send func(input.DispatchDragEventType) *cdp.Pending) (accepted bool, err error) {
	over := input.DispatchDragEventTypeDragOver
	for _, kind := range []input.DispatchDragEventType{input.DispatchDragEventTypeDragEnter, over, over, over} {
		if err := e.tab.Session().Wait(ctx, send(kind)); err != nil {
			return false, err
		}
		if err := e.tab.AwaitDrawn(ctx, 1); err != nil {
			return false, err
		}
	}
	return renderer.Ask(ctx, e.Doc, script.AcceptsFileDrop())
}
