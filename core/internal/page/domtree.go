package page

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/domsnapshot"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/page/problem"
	"github.com/pitwall-dev/pitwall/core/internal/page/renderer"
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

// DOMTree lists the rendered elements of the page, or those from e down, with
// their boxes, notable styles and paint order. It returns at most limit lines,
// and how many there are.
func (c *camera) DOMTree(ctx context.Context, e *Element, limit int) (lines []string, total int, err error) {
	d, err := c.page.Main(ctx)
	var root proto.BackendNodeID
	if e != nil {
		d = e.Doc
		root, err = e.BackendNodeID(ctx)
	}
	if err != nil {
		return nil, 0, err
	}
	p := treePrinter{styles: treeStyles(), limit: limit}
	params := domsnapshot.CaptureSnapshotParams{IncludePaintOrder: new(true)}
	for _, style := range p.styles {
		params.ComputedStyles = append(params.ComputedStyles, style.name)
	}
	c.banners.hide(d)
	defer c.banners.restore()
	p.snapshot, err = renderer.Call(ctx, d.Session, domsnapshot.CaptureSnapshot, params)
	if err != nil {
		return nil, 0, err
	}
	for i, doc := range p.snapshot.Documents {
		at := slices.Index(doc.Nodes.BackendNodeID, root)
		if e == nil || at >= 0 {
			p.print(p.index(int64(i)), int64(max(at, 0)), 0, nil)
			break
		}
	}
	if e != nil && p.total == 0 {
		return nil, 0, problem.NotRendered(e)
	}
	return p.lines, p.total, nil
}

// treePrinter prints Chrome's snapshot, which is columns of indexes into one list of strings.
type treePrinter struct {
	snapshot     domsnapshot.CaptureSnapshotResult
	styles       []treeStyle
	lines        []string
	limit, total int
}

// indexedDocument is one document of the snapshot, with what is known of each node by its index.
type indexedDocument struct {
	*domsnapshot.DocumentSnapshot
	children map[int64][]int64
	// layout has the rendered nodes' rows in Layout.
	layout map[int64]int
}

func (p *treePrinter) index(number int64) indexedDocument {
	doc := indexedDocument{DocumentSnapshot: p.snapshot.Documents[number], children: map[int64][]int64{}, layout: map[int64]int{}}
	for node, parent := range doc.Nodes.ParentIndex {
		doc.children[parent] = append(doc.children[parent], int64(node))
	}
	for row, node := range slices.Backward(doc.Layout.NodeIndex) {
		doc.layout[node] = row
	}
	return doc
}

// The values of Node.nodeType.
const (
	elementNode = 1
	textNode    = 3
)

func (doc indexedDocument) renders(node, kind int64) bool {
	_, rendered := doc.layout[node]
	return rendered && doc.Nodes.NodeType[node] == kind
}

func (p *treePrinter) text(i int64) string {
	if i < 0 || i >= int64(len(p.snapshot.Strings)) {
		return ""
	}
	return p.snapshot.Strings[i]
}

// print prints from a node down. outer has the styles of the element around it.
func (p *treePrinter) print(doc indexedDocument, node int64, depth int, outer []int64) {
	if doc.renders(node, elementNode) && p.text(int64(doc.Nodes.NodeName[node])) != "::marker" {
		const deepest = 30
		p.total++
		if p.total <= p.limit {
			p.lines = append(p.lines, strings.Repeat(" ", min(depth, deepest))+p.line(doc, node, outer))
		}
		depth++
		outer = doc.Layout.Styles[doc.layout[node]]
		frames := cmp.Or(doc.Nodes.ContentDocumentIndex, &domsnapshot.RareIntegerData{})
		at := slices.Index(frames.Index, node)
		if at >= 0 {
			p.print(p.index(frames.Value[at]), 0, depth, nil)
		}
	}
	for _, child := range doc.children[node] {
		p.print(doc, child, depth, outer)
	}
}

func (p *treePrinter) line(doc indexedDocument, node int64, outer []int64) string {
	var words []string
	for _, child := range doc.children[node] {
		if doc.renders(child, textNode) {
			words = append(words, strings.Fields(p.text(int64(doc.Nodes.NodeValue[child])))...)
		}
	}
	row := doc.layout[node]
	box := doc.Layout.Bounds[row]
	label := ax.Label(p.tag(int64(doc.Nodes.NodeName[node]), doc.Nodes.Attributes[node]), ax.Clip(strings.Join(words, " "), 60))
	place := fmt.Sprintf("%.0f,%.0f %.0f×%.0f", box[0]-doc.ScrollOffsetX, box[1]-doc.ScrollOffsetY, box[2], box[3])
	return fmt.Sprintf("%s %s paint=%d%s", label, place, doc.Layout.PaintOrders[row], p.notable(doc.Layout.Styles[row], outer))
}

func (p *treePrinter) tag(name int64, attributes []int64) string {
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

func (p *treePrinter) notable(values, outer []int64) string {
	var b strings.Builder
	for i, index := range values {
		style := p.styles[i]
		value := p.text(index)
		asOutside := style.inherited && i < len(outer) && outer[i] == index
		if !slices.Contains(style.dull, value) && !asOutside {
			b.WriteString(" " + style.name + ":" + strings.ReplaceAll(value, ", ", ","))
		}
	}
	return b.String()
}
