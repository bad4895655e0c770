package page

import (
	"context"

	"github.com/pitwall-dev/pitwall/core/internal/page/script"
	"github.com/pitwall-dev/pitwall/core/internal/sources"
)

// Inspect reads an element's styles and finds the rules behind them.
func (e *Element) Inspect(ctx context.Context, properties []string) (*Inspection, error) {
	in, err := ask(ctx, e, script.InspectElement(e.Key, properties))
	if err != nil {
		return nil, err
	}
	err = e.Doc.Session.Run(ctx, func(ctx context.Context) error { return e.findRules(ctx, &in) })
	if err != nil {
		return nil, e.explain(err)
	}
	return &in, nil
}

func (e *Element) findRules(ctx context.Context, in *Inspection) error {
	styles, err := e.tab.Monitor.Scripts.OpenStyles(ctx, e.Doc.Session.ID, e.Origin)
	if err != nil {
		return err
	}
	defer styles.Close()
	cascadeOf := func(key script.Key) (*sources.Cascade, error) {
		node, err := e.Doc.Node(ctx, key)
		if err != nil {
			return nil, err
		}
		return styles.Cascade(ctx, node.BackendNodeID)
	}
	own, err := cascadeOf(e.Key)
	if err != nil {
		return err
	}
	for i, style := range in.Styles {
		in.Styles[i].Rules = own.Rules(ctx, style.Longhands)
	}
	if in.Hidden == nil || in.Hidden.Key == 0 {
		return nil
	}
	hiding, err := cascadeOf(in.Hidden.Key)
	if err != nil {
		return err
	}
	in.Hidden.Rules = hiding.Rules(ctx, in.Hidden.Longhands)
	return nil
}

// Source returns where in the project the element comes from, as far as the page can tell.
func (e *Element) Source(ctx context.Context) (origin sources.Origin, err error) {
	id, err := e.BackendNodeID(ctx)
	if err != nil {
		return origin, err
	}
	err = e.Doc.Session.Run(ctx, func(ctx context.Context) error {
		origin = e.tab.Monitor.Origin(ctx, sources.Node{Session: e.Doc.Session.ID, ID: id}, e.tab.page.Sources.Source)
		return nil
	})
	return origin, err
}
