package tools

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/recordings"
)

type uploadArgs struct {
	engine.Acting `hide:"true"`
	Targeted
	Paths []string `json:"paths"`
}

func (a *uploadArgs) Check() error {
	if len(a.Paths) == 0 {
		return invalid("paths needs at least one file.")
	}
	return nil
}

func (a *uploadArgs) Intent() engine.Intent {
	upload := recordings.Operation{Verb: recordings.DoUpload, Arg: "target", Values: a.Paths}
	return engine.Intent{Effect: engine.Uploads, Slots: a.pressed(), Operations: []recordings.Operation{upload}}
}

func fileUpload() *engine.Tool {
	return engine.Define(engine.Spec{
		Name: "file_upload",
		Doc:  "Give files from the upload folders to a file input, or to whatever opens the chooser.",
	}, func(ctx context.Context, c *engine.Call, a *uploadArgs) (engine.Result, error) {
		var paths, names []string
		for _, given := range a.Paths {
			path, err := readablePath(c.Agent.Grants, given)
			if err != nil {
				return engine.Result{}, err
			}
			paths, names = append(paths, path), append(names, ax.Quote(filepath.Base(path)))
		}
		if err := c.OnElement(ctx, "target", func(e *page.Element) error { return e.Upload(ctx, paths) }); err != nil {
			return engine.Result{}, err
		}
		return engine.Result{Text: fmt.Sprintf("Gave %s to %s", strings.Join(names, ", "), c.Target())}, nil
	})
}
