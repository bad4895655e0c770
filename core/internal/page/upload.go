package page

import (
	"context"

	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

// chooser is a file chooser that a page opened.
type chooser struct {
	session  string
	node     int64
	multiple bool
}

// Upload gives files to a file input, or to the chooser that a click on the
// element opens.
func (e *Element) Upload(ctx context.Context, paths []string) error {
	t := e.Doc.tab
	if t.browser.Info.Remote {
		return fault.New(fault.Unsupported, "The browser is on another machine, which cannot read this one's files.")
	}
	c, err := e.chooser(ctx)
	if err != nil {
		return err
	}
	if len(paths) > 1 && !c.multiple {
		return fault.New(fault.InvalidArgs, "%s takes one file, not %d.", e, len(paths))
	}
	t.Monitor.SetUnattended(false) // or the files would pass through Pitwall when they are sent
	t.Touch()
	sent := t.browser.Send(c.session, "DOM.setFileInputFiles", Params{"files": paths, "backendNodeId": c.node})
	return t.unlessSequel(t.Wait(ctx, c.session, sent, nil))
}

func (e *Element) chooser(ctx context.Context) (chooser, error) {
	t := e.Doc.tab
	f, err := e.field(ctx)
	if err != nil {
		return chooser{}, err
	}
	// Setting files on anything but a file input crashes the tab.
	if f.Kind == "file" {
		if f.Disabled {
			return chooser{}, fault.New(fault.Disabled, "%s is disabled. Do what enables it first.", e)
		}
		node, err := f.BackendNodeID(ctx)
		return chooser{e.Doc.session, node, f.Multiple}, err
	}
	if err := e.Click(ctx, Press{Button: "left", Count: 1}); err != nil {
		return chooser{}, err
	}
	var c *chooser
	t.briefly(ctx, 2*patience, func() bool {
		c, t.chooser = t.chooser, nil
		return c != nil
	})
	if c == nil {
		return chooser{}, fault.New(fault.NotConfirmed, "%s was clicked but opened no file chooser. Target the file input or the button that opens it.", e)
	}
	if c.node == 0 {
		return chooser{}, fault.New(fault.Unsupported, "%s opens a picker of the File System Access API, which Chrome lets nobody fill.", e)
	}
	return *c, nil
}
