package page

import (
	"context"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	cdppage "github.com/chromedp/cdproto/page"

	"github.com/pitwall-dev/pitwall/core/internal/page/problem"
	"github.com/pitwall-dev/pitwall/core/internal/page/renderer"
	"github.com/pitwall-dev/pitwall/core/internal/page/script"
)

// chooser is a file input that is ready for files.
type chooser struct {
	session  renderer.Session
	node     proto.BackendNodeID
	multiple bool
}

func (t *Tab) chooserOpened(session string, e *cdppage.EventFileChooserOpened) {
	t.chooser.Store(&chooser{
		session:  t.page.SessionByID(session),
		node:     e.BackendNodeID,
		multiple: e.Mode == cdppage.FileChooserOpenedModeSelectMultiple,
	})
}

// Upload gives files to a file input, or to the chooser that a click on the
// element opens.
func (e *Element) Upload(ctx context.Context, paths []string) error {
	t := e.tab
	if t.browser.Info.Remote {
		return problem.RemoteUpload()
	}
	c, err := e.chooser(ctx)
	if err != nil {
		return err
	}
	if len(paths) > 1 && !c.multiple {
		return problem.TakesOneFile(e, len(paths))
	}
	t.Monitor.SetUnattended(false) // or the files would pass through Pitwall when they are sent
	t.Touch()
	err = renderer.Do(ctx, c.session, dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: paths, BackendNodeID: c.node})
	return t.page.UnlessReaction(err)
}

func (e *Element) chooser(ctx context.Context) (*chooser, error) {
	t := e.tab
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
		return &chooser{session: e.Doc.Session, node: node, multiple: f.is.Multiple}, err
	}
	if err := e.Click(ctx, leftClick); err != nil {
		return nil, err
	}
	t.page.Briefly(ctx, 2*patience, func() bool { return t.chooser.Load() != nil })
	c := t.chooser.Swap(nil)
	if c == nil {
		return nil, problem.NoFileChooser(e)
	}
	if c.node == 0 {
		return nil, problem.SystemFilePicker(e)
	}
	return c, nil
}
