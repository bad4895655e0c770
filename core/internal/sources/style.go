package sources

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"

	"github.com/pitwall-dev/pitwall/core/internal/wire"
)

// sheet is a style sheet of a page.
type sheet struct {
	*css.StyleSheetHeader
	// devFile is the file that Vite's development server made the sheet from.
	devFile string
}

// Styles finds the rules behind the styles of one document's elements.
type Styles struct {
	scripts *Scripts
	listing *listing
	origin  string
	// patience ends when no more maps are waited for. It begins with the first.
	patience context.Context
	cancel   context.CancelFunc
	places   map[*cssRule]Place
	texts    map[string]string
}

// OpenStyles switches on Chrome's CSS domain, which slows the page down until
// Close. origin is the document's.
func (s *Scripts) OpenStyles(ctx context.Context, session, origin string) (*Styles, error) {
	l := s.listingOf(session)
	select {
	case l.inspecting <- struct{}{}:
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	s.mu.Lock()
	l.headers = map[string]*css.StyleSheetHeader{}
	s.mu.Unlock()
	st := &Styles{scripts: s, listing: l, origin: origin, cancel: func() {}, places: map[*cssRule]Place{}, texts: map[string]string{}}
	wire.Send(l.session, dom.Enable, dom.EnableParams{})
	// Enabling first reads the page's linked style sheets, and later commands overtake it.
	if err := wire.Do(ctx, l.session, css.Enable, wire.None{}); err != nil {
		st.Close()
		return nil, err
	}
	return st, nil
}

// Close ends the inspection.
func (st *Styles) Close() {
	st.cancel()
	wire.Send(st.listing.session, css.Disable, wire.None{})
	wire.Send(st.listing.session, dom.GetDocument, dom.GetDocumentParams{Depth: new(int64(0))}) // forgets the nodes
	<-st.listing.inspecting
}

// SheetAdded takes Chrome's word of a style sheet, on the CDP reader.
func (s *Scripts) SheetAdded(session string, header *css.StyleSheetHeader) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if l := s.sessions[session]; l != nil && l.headers != nil {
		l.headers[string(header.StyleSheetID)] = header
	}
}

// placeOf returns where a rule was written.
func (st *Styles) placeOf(ctx context.Context, r *cssRule) Place {
	if place, ok := st.places[r]; ok {
		return place
	}
	st.scripts.mu.Lock()
	header := st.listing.headers[r.StyleSheetID]
	st.scripts.mu.Unlock()
	start := r.Style.Range
	if selectors := r.SelectorList.Selectors; len(selectors) > 0 && selectors[0].Range != nil {
		start = selectors[0].Range
	}
	if header == nil || start == nil {
		return Place{}
	}
	in := sheet{StyleSheetHeader: header, devFile: st.devFileOf(ctx, header)}
	st.places[r] = st.trace(ctx, in, rule{
		selector: r.SelectorList.Text,
		line:     int(start.StartLine) + 1,
		column:   int(start.StartColumn) + 1,
	})
	return st.places[r]
}

func (st *Styles) devFileOf(ctx context.Context, header *css.StyleSheetHeader) string {
	owner, err := wire.Call(ctx, st.listing.session, dom.DescribeNode, dom.DescribeNodeParams{BackendNodeID: header.OwnerNode})
	if err != nil {
		return "" // a sheet that a script made has no element
	}
	for pair := range slices.Chunk(owner.Node.Attributes, 2) {
		if pair[0] == "data-vite-dev-id" {
			return pair[len(pair)-1]
		}
	}
	return ""
}

func (st *Styles) trace(ctx context.Context, in sheet, r rule) Place {
	plain := Place{Line: int(in.StartLine) + r.line}
	if !strings.HasPrefix(in.SourceURL, "data:") && !strings.HasPrefix(in.SourceURL, "blob:") {
		plain.File = FileName(in.SourceURL)
	}
	if in.SourceMapURL == "" && in.devFile == "" {
		return plain
	}
	if st.patience == nil {
		st.scripts.list(ctx, st.listing, nil)
		st.patience, st.cancel = context.WithTimeout(ctx, Patience)
	}
	_, project := st.scripts.snapshot(st.listing)
	if in.SourceMapURL != "" {
		mapped := st.asScript(in, project)
		m := st.scripts.mapOf(st.patience, st.listing, mapped)
		found, ok := locateIn(m, mapped, project, Frame{Line: r.line, Column: r.column})
		if ok && (r.isMappedBy(m) || r.isNamedIn(m.contents[found.source], found.Line)) {
			return Place{File: found.File, Line: found.Line}
		}
	}
	if in.devFile == "" {
		return plain
	}
	return st.traceDevRule(ctx, in, r, project)
}

// traceDevRule looks a rule up in its original file. By default Vite makes no maps of
// styles, and its lines are not the file's.
func (st *Styles) traceDevRule(ctx context.Context, in sheet, r rule, project project) Place {
	file := project.path(in.devFile)
	var originals []styleFile
	if isOnThisMachine(st.origin) {
		onDisk, _, _ := strings.Cut(in.devFile, "?")
		originals = readStyles(onDisk)
	}
	if len(originals) == 0 {
		originals = []styleFile{{name: file, content: st.scripts.originals(st.patience, st.listing, file)[file]}}
	}
	found := findRule(originals, st.textOf(ctx, in), r)
	if found.File == "" {
		return Place{File: file}
	}
	found.File = project.path(found.File)
	return found
}

// textOf returns a sheet as it is served, or nothing if it has gone.
func (st *Styles) textOf(ctx context.Context, in sheet) string {
	id := string(in.StyleSheetID)
	if _, asked := st.texts[id]; !asked {
		served, _ := wire.Call(ctx, st.listing.session, css.GetStyleSheetText, css.GetStyleSheetTextParams{StyleSheetID: in.StyleSheetID})
		st.texts[id] = served.Text
	}
	return st.texts[id]
}

// asScript gives a sheet's map a place in the document's cache.
func (st *Styles) asScript(of sheet, project project) *script {
	address := cmp.Or(of.SourceURL, st.origin)
	if of.devFile != "" {
		address = st.origin + project.base + project.path(of.devFile)
	}
	in := newScript(address, of.SourceMapURL, of.FrameID)
	l := st.listing
	st.scripts.mu.Lock()
	defer st.scripts.mu.Unlock()
	for _, known := range l.sheets {
		if known.url == in.url && known.mapURL == in.mapURL {
			return known
		}
	}
	l.sheets = append(l.sheets, in)
	return in
}
