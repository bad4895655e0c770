package library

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
	"github.com/pitwall-dev/pitwall/recordings/flow"
	"github.com/pitwall-dev/pitwall/tui/internal/dialog"
	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/loop"
	"github.com/pitwall-dev/pitwall/tui/internal/panes"
)

func (l *Library) chooseFormat(r run) {
	var formats []dialog.Choice
	for _, name := range recordings.Formats() {
		formats = append(formats, dialog.Choice{Name: name, Meaning: recordings.FormatDescription(name)})
	}
	l.decks.Prompts.Ask(&dialog.Prompt{
		Kind:     dialog.Menu,
		Title:    "Export as",
		Verb:     "next",
		Options:  dialog.Choices(formats),
		OnSubmit: func(_ string, i int) { l.chooseFile(r, formats[i].Name) },
	})
}

func (l *Library) chooseFile(r run, format string) {
	if format == "flow" {
		l.chooseFlowFile(r)
		return
	}
	l.decks.Prompts.Ask(&dialog.Prompt{
		Title: "Export " + format + " to",
		Verb:  "write",
		Text:  "pitwall-" + cmp.Or(r.id, "run") + recordings.FileExtension(format),
		Check: dialog.Required("name a file"),
		Options: dialog.Choices([]dialog.Choice{
			{Name: "whole", Meaning: "all but the secrets that Pitwall recognised"},
			{Name: "cautious", Meaning: "also without pictures and evaluate results"},
		}),
		OnSubmit: func(name string, option int) {
			cautious := option == 1
			l.export(r, strings.TrimSpace(name), func([]recordings.Step) (recordings.ExportOptions, error) {
				return recordings.ExportOptions{Format: format, NoPictures: cautious, NoResults: cautious}, nil
			})
		},
	})
}

func (l *Library) export(r run, name string, options func([]recordings.Step) (recordings.ExportOptions, error)) {
	l.decks.Flash.Note("Exporting…")
	r.read(l.decks.Services, func(ctx context.Context, recording *recordings.Recording) (loop.Result, error) {
		path, err := absolute(name)
		if err != nil {
			return nil, err
		}
		opts, err := options(recording.Steps())
		if err != nil {
			return nil, err
		}
		notes, err := writeExport(ctx, path, recording, opts)
		if err != nil {
			return nil, fmt.Errorf("not exported: %w", err)
		}
		return func() {
			l.decks.Flash.Clear()
			report := panes.Find[*panes.Report](l.decks.Shown)
			report.Tell(draw.Good, "✓ Exported", append([]string{"Wrote " + path}, notes...)...)
		}, nil
	})
}

// absolute expands ~/, as a shell would have.
func absolute(name string) (string, error) {
	rest, inHome := strings.CutPrefix(name, "~/")
	if !inHome {
		return filepath.Abs(name)
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, rest), err
}

// writeExport never replaces a file, and leaves none behind if it fails.
func writeExport(ctx context.Context, path string, recording *recordings.Recording, opts recordings.ExportOptions) ([]string, error) {
	if err := flow.MakeFolderFor(path); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("there is already a file %s", path)
	}
	if err != nil {
		return nil, err
	}
	notes, err := recordings.Export(ctx, file, recording, opts)
	if err := errors.Join(err, file.Close()); err != nil {
		return nil, errors.Join(err, os.Remove(path))
	}
	return notes, nil
}
