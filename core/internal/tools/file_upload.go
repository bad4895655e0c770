package tools

import (
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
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
		Doc:  "Give files, or a folder, from the upload folders to a file input, whatever opens the chooser, or a drop zone.",
	}, func(ctx context.Context, c *engine.Call, a *uploadArgs) (engine.Result, error) {
		var files page.Files
		var names []string
		for _, given := range a.Paths {
			path, isFolder, err := uploadablePath(c, given)
			if err != nil {
				return engine.Result{}, err
			}
			files.Paths = append(files.Paths, path)
			files.HasFolder = files.HasFolder || isFolder
			names = append(names, ax.Quote(filepath.Base(path)))
		}
		var dropped bool
		err := c.OnElement(ctx, "target", func(e *page.Element) (err error) {
			dropped, err = e.Upload(ctx, files)
			return err
		})
		if err != nil {
			return engine.Result{}, err
		}
		if dropped {
			return engine.Result{Text: fmt.Sprintf("Dropped %s on %s, since a click there opened no file chooser", strings.Join(names, ", "), c.Target())}, nil
		}
		return engine.Result{Text: fmt.Sprintf("Gave %s to %s", strings.Join(names, ", "), c.Target())}, nil
	})
}

// mostFolderFiles bounds the check of a folder.
const mostFolderFiles = 10000

// CheckUpload says why an agent may not upload a file or folder, if it may not.
func CheckUpload(agent *engine.Agent, given string) error {
	_, _, err := uploadablePath(&engine.Call{Agent: agent}, given)
	return err
}

// uploadablePath is readablePath, but also takes a folder of which every file could be given by itself.
func uploadablePath(c *engine.Call, given string) (path string, isFolder bool, err error) {
	path, info, err := allowedPath(c, given)
	if err != nil {
		return "", false, err
	}
	if !info.IsDir() {
		path, err = readablePath(c, given)
		return path, false, err
	}
	files := 0
	err = filepath.WalkDir(path, func(inner string, entry fs.DirEntry, err error) error {
		if err != nil {
			return fault.New(fault.Forbidden, "%s cannot be read: %v.", ax.Quote(given), err)
		}
		if entry.IsDir() {
			return nil
		}
		files++
		if files > mostFolderFiles {
			return fault.New(fault.TooLarge, "%s has more than %d files.", ax.Quote(given), mostFolderFiles)
		}
		name, _ := filepath.Rel(path, inner) // it is inside
		_, err = readablePath(c, filepath.Join(given, name))
		return err
	})
	if err == nil && files == 0 {
		err = invalid("The folder %s has no files.", ax.Quote(given))
	}
	return path, true, err
}
