package endpoint

import (
	"context"
	"path/filepath"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/tools"
)

// checkFiles refuses what is outside the upload folders.
func (e *Endpoint) checkFiles(paths []string) error {
	for _, path := range paths {
		// Chrome would look for it in a folder of its own.
		if !filepath.IsAbs(path) {
			return fault.New(fault.Forbidden, "%s is not a whole path.", ax.Quote(ax.Clip(path, 200)))
		}
		if err := tools.CheckUpload(e.agent, path); err != nil {
			return err
		}
	}
	return nil
}

// nodeParams are the ways in which a command names an element.
type nodeParams struct {
	Node    int64  `json:"nodeId,omitzero"`
	Backend int64  `json:"backendNodeId,omitzero"`
	Object  string `json:"objectId,omitzero"`
}

type uploadParams struct {
	nodeParams
	Files []string `json:"files"`
}

func upload(ctx context.Context, cmd *command, params uploadParams) error {
	if err := cmd.client.endpoint.checkFiles(params.Files); err != nil {
		return err
	}
	if len(params.Files) == 0 {
		return inLane((*lane).pass)(ctx, cmd)
	}
	return inLane(func(l *lane, cmd *command) {
		l.giveFiles(cmd, params.Files, func(ctx context.Context) (*page.Element, error) {
			var described struct {
				Node nodeParams `json:"node"`
			}
			err := cmd.client.guest.Send(cmd.session.id, dom.DescribeNode.Method, params.nodeParams, nil).Wait(ctx, &described)
			if err != nil {
				return nil, err
			}
			return l.tab.ByNode(ctx, cmd.session.frame, proto.BackendNodeID(described.Node.Backend))
		})
	})(ctx, cmd)
}

func (l *lane) dropFiles(cmd *command) {
	at, _ := cmd.input.point()
	l.giveFiles(cmd, cmd.input.Dragged.Files, l.finderAt(cmd, at))
}

func (l *lane) giveFiles(cmd *command, paths []string, find func(context.Context) (*page.Element, error)) {
	aim := l.aimWith(cmd, find)
	a := args{"target": aim.target("input[type=file]"), "paths": paths}
	l.take(cmd, step{tool: "file_upload", args: a, aim: aim, run: func(ctx context.Context, r *running) (engine.Result, error) {
		return engine.Result{Text: "Gave " + ax.Count(len(paths), "file") + " to " + nameOf(r.Target())}, r.await(ctx, cmd.forward())
	}})
}
