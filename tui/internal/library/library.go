// Package library opens, compares, exports and reruns recordings.
package library

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/dialog"
	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/keys"
	"github.com/pitwall-dev/pitwall/tui/internal/loop"
	"github.com/pitwall-dev/pitwall/tui/internal/panes"
	"github.com/pitwall-dev/pitwall/tui/internal/session"
)

// Library is the folder of recordings, and what can be done with the one in view.
type Library struct {
	Reruns *Reruns

	decks *panes.Decks
	dir   string
	// project is where flows are saved, or "" for the working folder.
	project string
}

// New takes the folder of recordings, that of the project and the way to rerun a recording. Each may be missing.
func New(decks *panes.Decks, dir, project string, rerun RerunFunc) *Library {
	return &Library{Reruns: &Reruns{decks: decks, rerun: rerun}, decks: decks, dir: dir, project: project}
}

// Keys are the library's rows of the key table.
func (l *Library) Keys() keys.Table {
	hasFolder := func() bool { return l.decks.Uncovered() && l.dir != "" }
	hasCall := func() bool { return l.decks.Uncovered() && l.decks.Shown.Session.Call() != nil }
	return keys.In(keys.Recordings, append([]keys.Binding{
		{Keys: "o", Hint: "recordings", Help: "open a recording", When: hasFolder, Do: l.open},
		{
			Keys: "c", Hint: "compare", Help: "compare", Detail: "this run with another",
			When: keys.All(hasFolder, hasCall), Do: l.onSelectedRun(l.compare),
		},
		{Keys: "x", Hint: "export", When: hasCall, Do: l.onSelectedRun(l.chooseFormat)},
		{
			Keys: "R", Hint: "rerun", Help: "rerun to here", Detail: "up to the selected call",
			When: keys.All(hasCall, l.Reruns.possible), Do: l.onSelectedRun(l.Reruns.prepare),
		},
	}, l.flowKeys(hasCall)...))
}

// FindLastRun looks for a recording that the welcome can offer.
func (l *Library) FindLastRun() {
	if l.dir == "" || !l.decks.Home.Session.Workbench {
		return
	}
	l.decks.Loop.Go(func(context.Context) loop.Result {
		infos, _ := recordings.List(l.dir) // o reports what is wrong with the folder
		return func() {
			if len(infos) > 0 {
				l.decks.LastRun = l.summary(infos[0])
			}
		}
	})
}

func (l *Library) summary(info recordings.Info) draw.Line {
	line := draw.Line{draw.Text.Span(info.Agent), draw.Dim.Span(", " + draw.Count(info.Calls, "call") + ", " + l.started(info))}
	if info.Failed > 0 {
		line = line.Add(draw.Bad.Spanf(", %d failed", info.Failed))
	}
	return line
}

func (l *Library) started(info recordings.Info) string {
	started := info.Started.Local()
	if started.Format(time.DateOnly) == l.decks.Loop.Now().Local().Format(time.DateOnly) {
		return started.Format("today 15:04")
	}
	return started.Format("Jan 2 15:04")
}

func (l *Library) listing(info recordings.Info) draw.Line {
	line := draw.Dim.Linef("%-13s", l.started(info)).Add(draw.Bold.Line(info.Agent).Fit(14)...)
	line = line.Add(draw.Text.Spanf("%10s", draw.Count(info.Calls, "call")), draw.Dim.Spanf("%7s  ", draw.Duration(info.Duration)))
	var tags []draw.Line
	if info.Live {
		tags = append(tags, draw.Good.Line("live"))
	}
	if info.ReplayOf != "" {
		tags = append(tags, draw.Human.Line("replay"))
	}
	if info.Diverged {
		tags = append(tags, draw.Bad.Line("diverged"))
	}
	if info.Failed > 0 {
		tags = append(tags, draw.Bad.Linef("%d failed", info.Failed))
	}
	tags = append(tags, draw.Info.Line(draw.Address(info.URL)), draw.Faint.Line(info.ID))
	return line.Add(draw.Join(draw.Gap(2), tags...)...)
}

// choose lists the recordings, less one, in a prompt that has its title and verb.
func (l *Library) choose(p *dialog.Prompt, except string, chosen func(recordings.Info)) {
	l.decks.Loop.Go(func(context.Context) loop.Result {
		infos, err := recordings.List(l.dir)
		infos = slices.DeleteFunc(infos, func(info recordings.Info) bool { return info.ID == except })
		return func() {
			switch {
			case err != nil:
				l.decks.Flash.Error(err)
			case len(infos) == 0 && except != "":
				l.decks.Flash.Note("There is no other recording yet.")
			case len(infos) == 0:
				l.decks.Flash.Note("There are no recordings yet.")
			case !l.decks.Prompts.Open():
				l.askAmong(p, infos, chosen)
			}
		}
	})
}

// askAmong narrows the list as the user types.
func (l *Library) askAmong(p *dialog.Prompt, infos []recordings.Info, chosen func(recordings.Info)) {
	var found []recordings.Info
	p.Placeholder = "type to narrow the list"
	p.Options = func(text string) []draw.Line {
		var list []draw.Line
		found = nil
		for _, info := range infos {
			line := l.listing(info)
			if session.Matches(line.String(), text) {
				found = append(found, info)
				list = append(list, line)
			}
		}
		return list
	}
	p.Check = func(string) error {
		if len(found) == 0 {
			return errors.New("no recording matches")
		}
		return nil
	}
	p.OnSubmit = func(_ string, i int) { chosen(found[i]) }
	l.decks.Prompts.Ask(p)
}

func (l *Library) open() {
	l.choose(&dialog.Prompt{Title: "Open a recording", Verb: "open"}, "", func(info recordings.Info) {
		l.decks.Loop.Go(func(context.Context) loop.Result {
			opened, err := recordings.Open(info.Path)
			if err != nil {
				return func() { l.decks.Flash.Error(err) }
			}
			return func() { l.decks.Open(session.Source{Feed: opened, Name: info.ID, Path: info.Path}) }
		})
	})
}

func (l *Library) compare(this run) {
	l.choose(&dialog.Prompt{Title: "Compare this run with", Verb: "compare"}, this.id, func(other recordings.Info) {
		this.read(l.decks.Services, func(_ context.Context, b *recordings.Recording) (loop.Result, error) {
			a, err := recordings.Open(other.Path)
			if err != nil {
				return nil, err
			}
			defer a.Close()
			comparison := recordings.Compare(a.Steps(), b.Steps())
			return func() {
				nameA := draw.Line{draw.Bold.Span(other.Agent), draw.Dim.Span("  " + l.started(other))}
				nameB := draw.Line{draw.Bold.Span(this.agent), draw.Dim.Span("  this run")}
				panes.Find[*panes.Compare](l.decks.Shown).Present(comparison, nameA, nameB)
			}, nil
		})
	})
}
