package endpoint

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/chromedp/cdproto/browser"
	proto "github.com/chromedp/cdproto/cdp"

	"github.com/pitwall-dev/pitwall/core/internal/desk"
)

type downloadParams struct {
	Behavior browser.SetDownloadBehaviorBehavior `json:"behavior"`
	Folder   string                              `json:"downloadPath"`
	Context  string                              `json:"browserContextId"`
}

// directDownloads lets a client hear of its downloads, or forbid them. They go to the
// workbench's folder, whichever the client names.
func directDownloads(_ context.Context, cmd *command, params downloadParams) error {
	c := cmd.client
	id, err := c.own.context(params.Context)
	if err != nil {
		return err
	}
	behavior := browser.SetDownloadBehaviorBehaviorAllowAndName
	if params.Behavior == behavior && isTemporary(params.Folder) {
		c.copies.Store(&params.Folder)
	}
	if params.Behavior == browser.SetDownloadBehaviorBehaviorDeny {
		behavior = params.Behavior
	}
	cmd.replace(browser.SetDownloadBehavior.Method, browser.SetDownloadBehaviorParams{
		Behavior:         behavior,
		BrowserContextID: proto.BrowserContextID(id),
		DownloadPath:     c.endpoint.agent.Engine().Downloads.Inbox(),
		EventsEnabled:    new(true),
	})
	return nil
}

// isTemporary is true of a folder that exists in the system's temporary one.
func isTemporary(folder string) bool {
	root, rootErr := filepath.EvalSymlinks(os.TempDir())
	folder, err := filepath.EvalSymlinks(folder)
	return rootErr == nil && err == nil && filepath.Dir(folder) == root
}

func (c *client) downloading(_ *session, n news) bool {
	isOwn := slices.ContainsFunc(c.endpoint.agent.Tabs(), func(t *desk.OwnedTab) bool { return t.HasFrame(n.Frame) })
	if isOwn {
		c.own.downloads.add(n.Download)
	}
	return isOwn
}

// downloadProgressed holds the news of a finished download back until the client's copy is there.
func (c *client) downloadProgressed(_ *session, n news) bool {
	isOwn := c.own.downloads.has(n.Download)
	folder := c.copies.Load()
	if !isOwn || folder == nil || n.State != string(browser.DownloadProgressStateCompleted) {
		return isOwn
	}
	go func() {
		defer c.out.put(n.message)
		kept, err := c.endpoint.agent.Engine().Downloads.Kept(c.ctx, n.Download)
		if err == nil {
			err = copyNew(kept, filepath.Join(*folder, filepath.Base(n.Download)))
		}
		if err != nil && c.ctx.Err() == nil {
			c.endpoint.warn(fmt.Sprintf("%s got no copy of its download: %v", c.endpoint.agent.Name, err))
		}
	}()
	return false
}

// copyNew overwrites nothing.
func copyNew(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	duplicate, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(duplicate, source)
	return errors.Join(err, duplicate.Close())
}
