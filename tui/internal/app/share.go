package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/panes"
)

// source is the recording that the selected call belongs to.
type source struct {
	id, path, agent string
	// open is set if the screen has the recording open already.
	open *recordings.Recording
}

func (m *Model) source() (source, bool) {
	agent := m.s.call().Agent
	src := source{path: m.s.path, agent: agent.Name}
	src.open, _ = m.s.feed.(*recordings.Recording)
	// An ID may come from someone else's recording, and becomes part of a path.
	if id := agent.Run.ID; filepath.IsLocal(id) && filepath.Base(id) == id {
		src.id = id
	}
	if src.path == "" && src.id != "" && m.config.RecordingsDir != "" {
		src.path = filepath.Join(m.config.RecordingsDir, src.id)
	}
	if src.path == "" && src.open == nil {
		m.note("This run is not being recorded.")
		return src, false
	}
	return src, true
}

// with reads a recording off the update loop, and reports a failure.
func (m *Model) with(src source, work func(context.Context, *recordings.Recording) (result, error)) {
	m.spawn(func(ctx context.Context) result {
		rec := src.open
		if rec == nil || src.path != "" {
			var err error
			if rec, err = recordings.Open(src.path); err == nil {
				defer rec.Close()
			} else if rec = src.open; rec == nil {
				return func() { m.fail(err) }
			}
		}
		then, err := work(ctx, rec)
		if err != nil {
			return func() { m.fail(err) }
		}
		return then
	})
}

func (m *Model) compare() {
	src, ok := m.source()
	if !ok {
		return
	}
	m.chooseRecording("Compare this run with", "compare", src.id, func(other recordings.Info) {
		m.with(src, func(_ context.Context, this *recordings.Recording) (result, error) {
			that, err := recordings.Open(other.Path)
			if err != nil {
				return nil, err
			}
			defer that.Close()
			c := recordings.Compare(that.Steps(), this.Steps())
			return func() {
				a := draw.Line{draw.Bold.S(other.Agent), draw.Dim.S("  " + m.when(other))}
				b := draw.Line{draw.Bold.S(src.agent), draw.Dim.S("  this run")}
				m.overlay = comparison(c, a, b)
			}, nil
		})
	})
}

func comparison(c recordings.Comparison, a, b draw.Line) *overlay {
	return &overlay{
		title:   "Compare",
		content: func(width int) ([]draw.Line, panes.Body) { return panes.Compare(c, a, b, width) },
		seek:    func(row int) bool { return len(c.Rows[row].Differences) > 0 },
		foot: func(width, row int) []draw.Line {
			if row >= len(c.Rows) {
				return nil
			}
			return panes.CompareRow(c.Rows[row], width)
		},
	}
}

func (m *Model) export() {
	src, ok := m.source()
	if !ok {
		return
	}
	formats := recordings.Formats()
	var meanings []string
	for _, f := range formats {
		meanings = append(meanings, map[string]string{
			"html": "one report, with pictures", "markdown": "for a bug report", "json": "every step, for a program",
			"har": "the network traffic", "playwright": "a test with assertions", "recorder": "for Chrome DevTools",
			"plan": "arguments for run_plan", "zip": "the recording, to view or replay elsewhere",
		}[f])
	}
	m.ask(&prompt{
		title: "Export as", menu: true, verb: "next", options: func(string) []draw.Line { return menu(formats, meanings) },
		submit: func(_ string, i int) { m.exportAs(src, formats[i]) },
	}, "")
}

func (m *Model) exportAs(src source, format string) {
	m.ask(&prompt{
		title: "Export " + format + " to", verb: "write", check: required("name a file"),
		options: func(string) []draw.Line {
			return menu([]string{"whole", "cautious"}, []string{"all but the secrets that Pitwall recognised", "also without pictures and evaluate results"})
		},
		submit: func(name string, cautious int) {
			m.note("Exporting…")
			m.with(src, func(ctx context.Context, rec *recordings.Recording) (result, error) {
				opts := recordings.ExportOptions{Format: format, NoPictures: cautious == 1, NoResults: cautious == 1}
				path, notes, err := writeExport(ctx, strings.TrimSpace(name), rec, opts)
				return func() {
					m.flash.line = nil
					m.overlay = report(draw.Good, "✓ Exported", append([]string{"Wrote " + path}, notes...)...)
				}, err
			})
		},
	}, "pitwall-"+cmp.Or(src.id, "run")+recordings.FileExtension(format))
}

// writeExport never replaces a file, and leaves none behind if it fails.
func writeExport(ctx context.Context, name string, rec *recordings.Recording, opts recordings.ExportOptions) (path string, notes []string, err error) {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", nil, err
		}
		name = filepath.Join(home, rest)
	}
	if path, err = filepath.Abs(name); err != nil {
		return "", nil, err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return "", nil, fmt.Errorf("not exported: there is already a file %s", path)
	} else if err != nil {
		return "", nil, fmt.Errorf("not exported: %w", err)
	}
	notes, err = recordings.Export(ctx, f, rec, opts)
	if err = errors.Join(err, f.Close()); err != nil {
		return "", nil, fmt.Errorf("not exported: %w", errors.Join(err, os.Remove(path)))
	}
	return path, notes, nil
}
