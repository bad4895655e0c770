package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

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
					m.overlay = report("Exported", append([]string{"Wrote " + path}, notes...))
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

func report(title string, paragraphs []string) *overlay {
	return &overlay{title: title, content: func(width int) ([]draw.Line, panes.Body) {
		var rows []draw.Line
		for _, p := range paragraphs {
			rows = append(append(rows, nil), draw.Text.Paragraphs(p, width)...)
		}
		return nil, panes.Lines(rows, "")
	}}
}

// rerun asks first, naming what it would do for real.
func (m *Model) rerun() {
	src, ok := m.source()
	if !ok {
		return
	}
	call := m.s.call().ID
	m.with(source{path: src.path}, func(_ context.Context, rec *recordings.Recording) (result, error) {
		steps := rec.Steps()
		i := slices.IndexFunc(steps, func(s recordings.Step) bool { return s.Call == call })
		if i < 0 {
			return nil, errors.New("that call is not in the recording yet")
		}
		// To rerun up to a plan is to rerun its steps.
		for j := i; j < len(steps); j++ {
			if steps[j].Parent == call {
				i = j
			}
		}
		steps = steps[:i+1]
		return func() { m.confirmRerun(src.path, steps) }, nil
	})
}

func (m *Model) confirmRerun(path string, steps []recordings.Step) {
	var risky []draw.Line
	for _, s := range steps {
		if s.Executed() && s.Target != nil && s.Target.Risk != "" {
			risky = append(risky, draw.Line{draw.Warn.F("! step %d: %s", s.N, s), draw.Dim.S("  on " + draw.Address(s.Target.URL))})
		}
	}
	until, rerun := steps[len(steps)-1].N, m.config.Rerun
	about := "They run again for real, and the browser stays at the last one."
	if len(risky) > 0 {
		about += " " + draw.Count(len(risky), "step") + " may be hard to undo:"
	}
	m.ask(&prompt{
		title: "Rerun " + draw.Count(until, "step") + "?", about: about, confirm: true, verb: "rerun",
		options: func(string) []draw.Line { return risky },
		submit: func(string, int) {
			if m.home.live() {
				m.followLive()
			}
			m.show(draw.Line{draw.Accent.F("● Rerunning %s…", draw.Count(until, "step"))}, time.Hour)
			m.spawn(func(ctx context.Context) result {
				if err := rerun(ctx, path, until); err != nil {
					return func() {
						m.flash.line = nil
						m.overlay = report("The rerun stopped", []string{err.Error()})
					}
				}
				return func() { m.say(fmt.Sprintf("The browser is at step %d.", until)) }
			})
		},
	}, "")
}
