package sources

import (
	"cmp"
	"context"
	"net"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"

	"github.com/pitwall-dev/pitwall/core/internal/wire"
)

const maxStyleFile = 2 << 20

// sheet is a style sheet of a page.
type sheet struct {
	*css.StyleSheetHeader
	// devFile is the file that Vite's development server made the sheet from.
	devFile string
}

// rule is a rule of a sheet. Its line and column count from one, within the sheet.
type rule struct {
	selector     string
	line, column int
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
	st := &Styles{scripts: s, listing: l, origin: origin, cancel: func() {}, places: map[*cssRule]Place{}}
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
		if found, ok := locateIn(m, mapped, project, Frame{Line: r.line, Column: r.column}); ok {
			return Place{File: found.File, Line: found.Line}
		}
	}
	if in.devFile == "" {
		return plain
	}
	// By default Vite makes no maps of styles, and its lines are not the file's.
	file := project.path(in.devFile)
	content := readStyleFile(in.devFile, st.origin)
	if content == "" {
		content = st.scripts.originals(st.patience, st.listing, file)[file]
	}
	return Place{File: file, Line: lineOfRule(content, r)}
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

var styleExtensions = []string{".css", ".scss", ".sass", ".less", ".styl", ".pcss"}

// readStyleFile reads a development server's style file, if the server is on this
// machine. Nothing but the number of a line is ever told of it.
func readStyleFile(devFile, origin string) string {
	file, _, _ := strings.Cut(devFile, "?")
	page, err := url.Parse(origin)
	if err != nil || !slices.Contains(styleExtensions, path.Ext(file)) || !isLocalPath(file) {
		return ""
	}
	if host := page.Hostname(); host != "localhost" && !net.ParseIP(host).IsLoopback() {
		return ""
	}
	info, err := os.Stat(file)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxStyleFile {
		return ""
	}
	content, _ := os.ReadFile(file) // without it, the rule has no line
	return string(content)
}

// isLocalPath is false for a path that Windows would look for on another machine.
func isLocalPath(file string) bool {
	return absolutePath.MatchString(file) && !strings.HasPrefix(file, "//") && !strings.Contains(file, `\`)
}

var (
	// scoping is what Vue and Svelte add to a selector.
	scoping = regexp.MustCompile(`\[data-v-\w+\]|:where\(\.(svelte|s)-[\w-]+\)|\.svelte-\w+`)
	// moduleClass is a class as Vite renames it in a CSS module.
	moduleClass = regexp.MustCompile(`\._([\w-]+)_[a-z0-9]{5}_\d+`)
	// selectorMarks are the characters around which white space means nothing.
	selectorMarks = regexp.MustCompile(`\s*([,>+~])\s*`)
)

// lineOfRule finds a rule in its original file by its selector. It returns zero
// if the file has none, or several of which none is at the rule's own line.
func lineOfRule(content string, r rule) int {
	selector := moduleClass.ReplaceAllString(scoping.ReplaceAllString(r.selector, ""), ".$1")
	words := strings.Fields(selectorMarks.ReplaceAllString(selector, " $1 "))
	for i, word := range words {
		words[i] = regexp.QuoteMeta(word)
	}
	head, err := regexp.Compile(`(?:^|[{};]|\*/|<style[^>]*>)\s*(` + strings.Join(words, `\s*`) + `)\s*\{`)
	if err != nil || len(words) == 0 {
		return 0
	}
	var lines []int
	for _, at := range head.FindAllStringSubmatchIndex(content, -1) {
		lines = append(lines, placeAt("", content, at[2]).Line)
	}
	switch {
	case len(lines) == 1:
		return lines[0]
	case slices.Contains(lines, r.line):
		return r.line
	}
	return 0
}
