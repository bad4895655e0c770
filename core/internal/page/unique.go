package page

import (
	"context"
	"slices"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/page/renderer"
	"github.com/pitwall-dev/pitwall/core/internal/page/script"
)

// NameUniquely gives each element the targets that match it alone, for an export
// to choose from. One that cannot be checked gets none, and is acted on all the same.
func (f *finder) NameUniquely(ctx context.Context, elements []*Element) {
	byDocument := map[*Document][]*Element{}
	for _, e := range elements {
		if e.Locator.Unique == nil {
			byDocument[e.Doc] = append(byDocument[e.Doc], e)
		}
	}
	for d, unnamed := range byDocument {
		unique, err := f.uniqueTargets(ctx, d, unnamed)
		if err != nil {
			continue
		}
		for i, e := range unnamed {
			e.Locator.Unique = unique[i]
		}
	}
}

func (f *finder) uniqueTargets(ctx context.Context, d *Document, elements []*Element) ([][]string, error) {
	var keys []script.Key
	for _, e := range elements {
		keys = append(keys, e.Key)
	}
	unique, err := renderer.Ask(ctx, d, script.UniqueTargets(keys))
	if err != nil {
		return nil, err
	}
	elsewhere, err := f.matchedElsewhere(ctx, d, slices.Concat(unique...))
	for i := range unique {
		unique[i] = slices.DeleteFunc(unique[i], func(target string) bool { return elsewhere[target] })
	}
	return unique, err
}

// matchedElsewhere returns the targets that match something in another of the tab's frames.
func (f *finder) matchedElsewhere(ctx context.Context, d *Document, texts []string) (map[string]bool, error) {
	docs, err := f.page.ShownDocuments(ctx)
	if err != nil || len(docs) == 1 || len(texts) == 0 {
		return nil, err
	}
	targets := make([]ax.Target, len(texts))
	for i, text := range texts {
		targets[i], _ = ax.ParseTarget(text) // only an empty one is refused
	}
	elsewhere := map[string]bool{}
	for _, other := range docs {
		if other == d {
			continue
		}
		matched, err := renderer.AskUnlessSlow(ctx, other, script.AnyMatches(targets))
		if err != nil {
			return nil, err
		}
		for i, matches := range matched {
			elsewhere[texts[i]] = elsewhere[texts[i]] || matches
		}
	}
	return elsewhere, nil
}
