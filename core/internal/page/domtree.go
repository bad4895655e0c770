package page

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

// treeStyle is a property that a DOM tree shows unless it has a dull value.
type treeStyle struct {
	name      string
	dull      []string
	inherited bool
}

func treeStyles() []treeStyle {
	return []treeStyle{
		{name: "display", dull: []string{"block", "inline", "list-item", "table", "table-row", "table-cell", "table-row-group"}},
		{name: "position", dull: []string{"static"}},
		{name: "z-index", dull: []string{"auto"}},
		{name: "opacity", dull: []string{"1"}},
		{name: "overflow", dull: []string{"visible", "clip"}},
		{name: "background-color", dull: []string{"rgba(0, 0, 0, 0)"}},
		{name: "visibility", dull: []string{"visible"}, inherited: true},
		{name: "color", inherited: true},
		{name: "font-size", inherited: true},
	}
}

// domSnapshot is Chrome's answer: columns of indexes into Strings.
type domSnapshot struct {
	Strings   []string `json:"strings"`
	Documents []struct {
		Nodes struct {
			Parent     []int   `json:"parentIndex"`
			Type       []int   `json:"nodeType"`
			Name       []int   `json:"nodeName"`
			Value      []int   `json:"nodeValue"`
			Backend    []int64 `json:"backendNodeId"`
			Attributes [][]int `json:"attributes"`
			Content    struct {
				Index []int `json:"index"`
				Value []int `json:"value"`
			} `json:"contentDocumentIndex"`
		} `json:"nodes"`
		Layout struct {
			Node   []int       `json:"nodeIndex"`
			Styles [][]int     `json:"styles"`
			Bounds [][]float64 `json:"bounds"`
			Paint  []int       `json:"paintOrders"`
		} `json:"layout"`
		ScrollX float64 `json:"scrollOffsetX"`
		ScrollY float64 `json:"scrollOffsetY"`
	} `json:"documents"`
}

// DOMTree lists the rendered elements of the page, or those from e down, with
// their boxes, notable styles and paint order. It returns at most limit lines,
// and how many there are.
func (t *Tab) DOMTree(ctx context.Context, e *Element, limit int) (lines []string, total int, err error) {
	d, err := t.Main(ctx)
	var root int64
	if e != nil {
		d = e.Doc
		root, err = e.BackendNodeID(ctx)
	}
	if err != nil {
		return nil, 0, err
	}
	p := treePrinter{styles: treeStyles(), limit: limit}
	var names []string
	for _, style := range p.styles {
		names = append(names, style.name)
	}
	defer t.hideBanner(d)()
	if err := d.Command(ctx, "DOMSnapshot.captureSnapshot", Params{"computedStyles": names, "includePaintOrder": true}, &p.domSnapshot); err != nil {
		return nil, 0, err
	}
	for i, doc := range p.Documents {
		if at := slices.Index(doc.Nodes.Backend, root); e == nil || at >= 0 {
			p.document(i, max(at, 0), 0)
			break
		}
	}
	if e != nil && p.total == 0 {
		return nil, 0, fault.New(fault.NotFound, "%s is not rendered. inspect_element says why.", e)
	}
	return p.lines, p.total, nil
}

type treePrinter struct {
	domSnapshot
	styles       []treeStyle
	lines        []string
	limit, total int
}

func (p *treePrinter) text(i int) string {
	if i < 0 || i >= len(p.Strings) {
		return ""
	}
	return p.Strings[i]
}

// document prints one document from a node down.
func (p *treePrinter) document(index, root, depth int) {
	const element, text, deepest = 1, 3, 30
	doc := &p.Documents[index]
	children, layout := map[int][]int{}, map[int]int{}
	for node, parent := range doc.Nodes.Parent {
		children[parent] = append(children[parent], node)
	}
	for i, node := range slices.Backward(doc.Layout.Node) {
		layout[node] = i
	}
	var walk func(node, depth int, outer []int)
	walk = func(node, depth int, outer []int) {
		if at, rendered := layout[node]; rendered && doc.Nodes.Type[node] == element && p.text(doc.Nodes.Name[node]) != "::marker" {
			if p.total++; p.total <= p.limit {
				var own []string
				for _, child := range children[node] {
					if _, shown := layout[child]; shown && doc.Nodes.Type[child] == text {
						own = append(own, strings.Fields(p.text(doc.Nodes.Value[child]))...)
					}
				}
				b := doc.Layout.Bounds[at]
				p.lines = append(p.lines, fmt.Sprintf("%s%s %.0f,%.0f %.0f×%.0f paint=%d%s", strings.Repeat(" ", min(depth, deepest)),
					ax.Label(p.tag(doc.Nodes.Name[node], doc.Nodes.Attributes[node]), ax.Clip(strings.Join(own, " "), 60)),
					b[0]-doc.ScrollX, b[1]-doc.ScrollY, b[2], b[3], doc.Layout.Paint[at], p.notable(doc.Layout.Styles[at], outer)))
			}
			depth, outer = depth+1, doc.Layout.Styles[at]
			if i := slices.Index(doc.Nodes.Content.Index, node); i >= 0 {
				p.document(doc.Nodes.Content.Value[i], 0, depth)
			}
		}
		for _, child := range children[node] {
			walk(child, depth, outer)
		}
	}
	walk(root, depth, nil)
}

func (p *treePrinter) tag(name int, attributes []int) string {
	var id, classes string
	for pair := range slices.Chunk(attributes, 2) {
		switch words := strings.Fields(p.text(pair[len(pair)-1])); {
		case len(words) == 0:
		case p.text(pair[0]) == "id":
			id = "#" + words[0]
		case p.text(pair[0]) == "class":
			classes = "." + strings.Join(words[:min(len(words), 3)], ".")
		}
	}
	return ax.Plain(ax.Clip(strings.ToLower(p.text(name))+id+classes, 80))
}

func (p *treePrinter) notable(values, outer []int) string {
	var b strings.Builder
	for i, index := range values {
		style, value := p.styles[i], p.text(index)
		if !slices.Contains(style.dull, value) && (!style.inherited || i >= len(outer) || outer[i] != index) {
			b.WriteString(" " + style.name + ":" + strings.ReplaceAll(value, ", ", ","))
		}
	}
	return b.String()
}
