package tools

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/page"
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

func fileUpload() *engine.Tool {
	return engine.Define(engine.Spec{
		Name: "file_upload", Doc: "Give files from the upload folders to a file input, or to whatever opens the chooser.", Effect: engine.Uploads,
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

// readablePath resolves a file that an agent names, and refuses one outside
// its upload folders. Links count as where they lead.
func readablePath(grants engine.Grants, given string) (string, error) {
	dirs, dotFiles := grants.UploadDirs, true
	if len(dirs) == 0 && grants.WorkDir != "" {
		dirs, dotFiles = []string{grants.WorkDir}, false
	}
	if len(dirs) == 0 {
		return "", fault.New(fault.Forbidden, "No folder is open for reading files. Start Pitwall with --upload-dir.")
	}
	missing := false
	for _, dir := range dirs {
		dir, err := filepath.Abs(dir)
		if err != nil {
			continue
		}
		path := given
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		root, _ := filepath.EvalSymlinks(dir) // a folder that is not there holds nothing
		real, err := filepath.EvalSymlinks(path)
		if err != nil {
			// Whether a file exists outside the folders is not the agent's to learn.
			missing = missing || inside(dir, path, dotFiles)
			continue
		}
		if !inside(root, real, dotFiles) {
			continue
		}
		if info, err := os.Stat(real); err != nil || !info.Mode().IsRegular() {
			return "", invalid("%s is not a regular file.", ax.Quote(given))
		}
		return real, nil
	}
	if missing {
		return "", fault.New(fault.NotFound, "There is no file %s in %s.", ax.Quote(given), strings.Join(dirs, ", "))
	}
	return "", fault.New(fault.Forbidden, "%s is outside the upload folders (%s), or a dot-file of the working folder. --upload-dir adds a folder.", ax.Quote(given), strings.Join(dirs, ", "))
}

func inside(dir, path string, dotFiles bool) bool {
	relative, err := filepath.Rel(dir, path)
	hidden := slices.ContainsFunc(strings.Split(relative, string(filepath.Separator)), func(part string) bool {
		return strings.HasPrefix(part, ".")
	})
	return dir != "" && err == nil && filepath.IsLocal(relative) && (dotFiles || !hidden)
}
