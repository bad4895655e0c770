package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/cmd/internal/rerun"
	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/recordings/flow"
)

// parseVars reads the values of --var.
func parseVars(given []string) (map[string]string, error) {
	vars := map[string]string{}
	for _, pair := range given {
		name, value, hasValue := strings.Cut(pair, "=")
		if !hasValue {
			return nil, fmt.Errorf("--var takes NAME=VALUE, not %q", pair)
		}
		if err := flow.CheckVarName(name); err != nil {
			return nil, err
		}
		vars[name] = value
	}
	return vars, nil
}

// findRuns returns a request for a recording, a flow, or each flow in a folder.
func (r *replayer) findRuns(ref string) ([]rerun.Request, error) {
	paths, err := findFlows(ref)
	if err != nil {
		return nil, err
	}
	if len(paths) == 0 {
		request := r.request
		request.Path, err = findRecording(ref)
		if err == nil {
			return []rerun.Request{request}, nil
		}
		_, flowErr := flow.Loader{}.Open(ref, "")
		if _, isMissing := errors.AsType[*flow.NotFoundError](flowErr); isMissing {
			return nil, err
		}
		paths = []string{ref}
	}
	project, err := os.Getwd()
	var requests []rerun.Request
	for _, path := range paths {
		request := r.request
		request.Flow = &core.Flow{Path: path, Project: project, Vars: r.vars, Update: r.update}
		requests = append(requests, request)
	}
	return requests, err
}

// findFlows returns none for what may be a recording.
func findFlows(ref string) ([]string, error) {
	info, err := os.Stat(ref)
	if err != nil || !info.IsDir() {
		if flow.IsPath(ref) {
			return []string{ref}, nil
		}
		return nil, nil
	}
	if _, err := os.Stat(filepath.Join(ref, "events.jsonl")); err == nil {
		return nil, nil
	}
	paths, err := flow.InFolder(ref)
	if err == nil && len(paths) == 0 {
		err = fmt.Errorf("%s is not a recording, and has no flows (*%s)", ref, flow.Extension)
	}
	return paths, err
}

// checkFlowFlags refuses options that would have no effect, as a misspelt variable has none.
func (r *replayer) checkFlowFlags(declared []string) error {
	hasFlows := slices.ContainsFunc(r.runs, func(run *replayRun) bool { return run.request.Flow != nil })
	if !hasFlows && (r.update || len(r.vars) > 0) {
		return errors.New("--var and --update are for flows; `pitwall export --format flow` makes one of a recording")
	}
	for _, name := range slices.Sorted(maps.Keys(r.vars)) {
		if !slices.Contains(declared, name) {
			return fmt.Errorf("--var %s: no flow has a variable of that name", name)
		}
	}
	return nil
}

// saveEdits writes what --update found and the human picked, once every flow has run.
func (r *replayer) saveEdits() error {
	byFile := map[string][]flow.Edit{}
	for _, run := range r.runs {
		for _, e := range run.result.Edits {
			path := oneSpelling(e.File)
			at := flow.Position{File: path, Line: e.Line, Column: e.Column}
			byFile[path] = append(byFile[path], flow.Edit{At: at, Old: e.Old, New: e.New})
		}
	}
	var failures error
	for _, path := range slices.Sorted(maps.Keys(byFile)) {
		err := rewriteFlow(path, byFile[path])
		if err == nil {
			fmt.Fprintf(r.cmd.OutOrStdout(), "Updated %s. Read the diff before you commit it.\n", printableLine(path))
		}
		failures = errors.Join(failures, err)
	}
	return failures
}

// oneSpelling gives a file the same path however flows called it.
func oneSpelling(path string) string {
	dir, err := os.Getwd()
	if err != nil {
		return path
	}
	relative, err := filepath.Rel(dir, path)
	if err != nil || !filepath.IsLocal(relative) {
		return filepath.Clean(path)
	}
	return relative
}

func rewriteFlow(path string, edits []flow.Edit) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	data, err = flow.Rewrite(data, edits)
	if err != nil {
		return err
	}
	err = replaceFile(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
	if err != nil {
		return err
	}
	return os.Chmod(path, info.Mode().Perm())
}

// saveFailed keeps each failed run as a zip and a report, for a CI job to hand over.
func (r *replayer) saveFailed(ctx context.Context) error {
	for i, run := range r.runs {
		if r.failedDir == "" || run.result.Recording == "" || (run.err == nil && run.result.Divergence() == nil) {
			continue
		}
		if err := os.MkdirAll(r.failedDir, 0o700); err != nil {
			return err
		}
		stem := filepath.Join(r.failedDir, fmt.Sprintf("%d-%s", i+1, flow.NameOf(run.job.ID)))
		if err := saveRun(ctx, run.result.Recording, stem); err != nil {
			return err
		}
		fmt.Fprintf(r.cmd.OutOrStdout(), "Saved %[1]s.zip and %[1]s.html\n", printableLine(stem))
	}
	return nil
}

func saveRun(ctx context.Context, id, stem string) error {
	recording, err := openRecording(id)
	if err != nil {
		return err
	}
	defer recording.Close()
	for _, format := range []string{"zip", "html"} {
		err := replaceFile(stem+recordings.FileExtension(format), func(w io.Writer) error {
			_, err := recordings.Export(ctx, w, recording, recordings.ExportOptions{Format: format})
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
