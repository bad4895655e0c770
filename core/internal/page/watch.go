package page

import (
	"context"

	"github.com/pitwall-dev/pitwall/core/internal/page/problem"
	"github.com/pitwall-dev/pitwall/core/internal/page/renderer"
	"github.com/pitwall-dev/pitwall/core/internal/page/script"
)

// Watch is a running record of the changes to an element or a page.
type Watch struct {
	doc *Document
	id  int
}

// Watch starts recording the changes to e, or to the page if e is nil.
func (r *reader) Watch(ctx context.Context, e *Element) (*Watch, error) {
	if e != nil {
		id, err := ask(ctx, e, script.StartWatch(e.Key))
		return &Watch{doc: e.Doc, id: id}, err
	}
	main, err := r.page.Main(ctx)
	if err != nil {
		return nil, err
	}
	id, err := renderer.Ask(ctx, main, script.StartWatch(0))
	return &Watch{doc: main, id: id}, err
}

// Stop ends the record and returns it.
func (w *Watch) Stop(ctx context.Context) (Watched, error) {
	seen, err := renderer.Ask(ctx, w.doc, script.StopWatch(w.id))
	if problem.IsDocumentGone(err) {
		return Watched{Lost: true}, nil
	}
	return seen, err
}

// Drop ends the record, if Stop has not, without waiting.
func (w *Watch) Drop() { w.doc.Send(script.StopWatch(w.id)) }
