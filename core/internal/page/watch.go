package page

import (
	"context"
	"errors"
)

// Watch is a running record of the changes to an element or a page.
type Watch struct {
	doc *Document
	id  int
}

// Watched is what a Watch saw: the first changes and the last, out of Total.
type Watched struct {
	Changes []struct {
		MS   int    `json:"ms"`
		What string `json:"what"`
	} `json:"changes"`
	Total int `json:"total"`
	// Lost is true when the document went away with the record.
	Lost bool `json:"lost,omitempty"`
}

// Watch starts recording the changes to e, or to the page if e is nil.
func (t *Tab) Watch(ctx context.Context, e *Element) (*Watch, error) {
	w := &Watch{}
	if e != nil {
		w.doc = e.Doc
		return w, e.Call(ctx, "startWatch", nil, &w.id)
	}
	var err error
	if w.doc, err = t.Main(ctx); err != nil {
		return nil, err
	}
	return w, w.doc.Call(ctx, "startWatch", Params{}, &w.id)
}

// Stop ends the record and returns it.
func (w *Watch) Stop(ctx context.Context) (Watched, error) {
	var seen Watched
	err := w.doc.Call(ctx, "stopWatch", Params{"watch": w.id}, &seen)
	if errors.Is(err, errDocumentGone) {
		return Watched{Lost: true}, nil
	}
	return seen, err
}

// Drop ends the record, if Stop has not, without waiting.
func (w *Watch) Drop() { w.doc.Send("stopWatch", Params{"watch": w.id}) }
