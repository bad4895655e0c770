package panes

import (
	"bytes"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/session"
	"github.com/pitwall-dev/pitwall/tui/internal/timeline"
)

func networkSpec() Spec {
	return Spec{
		Name:  "Network",
		Place: Side,
		New:   func(d *Deck) Pane { return &Network{deck: d} },
		Opens: true,
		Wants: func(call *timeline.Row) int { return len(call.RequestsSoFar()) + len(call.NavigationsAmongRequests()) },
		Problems: func(call *timeline.Row) int {
			return countFindings(call, func(f timeline.Finding) bool { return f.Request != nil })
		},
		Mentions: func(row *timeline.Row, word string) bool {
			return slices.ContainsFunc(row.Requests, func(q *timeline.Request) bool { return anyHas(word, requestText(q)) })
		},
	}
}

// requestText is what a search or a filter looks at.
func requestText(q *timeline.Request) string {
	return timeline.Status(q.Exchange) + " " + q.Method + " " + q.URL + " " + q.Operation + " " + q.APIError
}

// Network lists the requests up to a call, with its own marked.
type Network struct {
	log[*timeline.Request]
	deck *Deck
}

// Draw shows the list, and under a short one the request at the cursor.
func (n *Network) Draw(room Room, box *draw.Box) []draw.Line {
	s := n.deck.Session
	call := s.Call()
	if call == nil {
		return n.Show(noCallYet(), room, box)
	}
	n.load(call.RequestsSoFar(), call.NavigationsAmongRequests(), call.Agent, s.Trims+s.RequestUpdates, func(q *timeline.Request) string {
		return requestText(q) + " " + q.Type
	})
	page, _ := call.Location()
	slowest := n.slowest()
	own := func(q *timeline.Request) bool { return call.Owns(n.origin(q).call) }
	found := func(q *timeline.Request) bool {
		has := func(word string) bool { return anyHas(word, requestText(q)) || s.Rows.FoundInBody(q, word) }
		return call.Owns(q.Row) && slices.ContainsFunc(room.Sought, has)
	}
	body := Body{
		Len: n.len(),
		Row: n.rows(room.TextWidth(), func(q *timeline.Request) draw.Line {
			right := draw.Join(draw.Gap(1), n.origin(q).note, requestCost(q, slowest, room.TextWidth()))
			return markOwn(own(q), draw.Spread(requestSummary(q, page), right, room.TextWidth()-2))
		}),
		HasCursor:    true,
		Start:        n.start(found, func(q *timeline.Request) bool { return timeline.IsFailure(q.Exchange) && own(q) }),
		StartsAtFind: true,
		Empty:        "No requests yet.",
		Note:         n.ownCount(countOwn(call, func(r *timeline.Row) []*timeline.Request { return r.Requests }, n.origin)),
	}
	return n.withPreview(n.Show(body, room, box), room, n.contents)
}

func (n *Network) origin(q *timeline.Request) origin {
	return originOf(n.deck.Session.Run, q.Row, q.Cause)
}

// Open shows the request at the cursor with its headers and bodies.
func (n *Network) Open() {
	q := n.Selected()
	if q != nil {
		n.open(q)
	}
}

func (n *Network) open(q *timeline.Request) {
	n.deck.OpenDetail(q, func(width int) []draw.Line {
		return append(requestHeading(q, n.origin(q).note, width), n.contents(q, width)...)
	})
}

// Copy returns the URL at the cursor.
func (n *Network) Copy() []string {
	q := n.Selected()
	if q == nil {
		return nil
	}
	return []string{q.URL}
}

func (n *Network) slowest() time.Duration {
	slowest := time.Millisecond
	for _, q := range n.entries[max(len(n.entries)-recentEntries, 0):] {
		slowest = max(slowest, q.Duration)
	}
	return slowest
}

func requestSummary(q *timeline.Request, page string) draw.Line {
	code := "···"
	switch {
	case q.Status != 0:
		code = timeline.Status(q.Exchange)
	case q.Failure != "":
		code = "ERR"
	}
	line := draw.Line{statusInk(q).Span(code), draw.Bold.Spanf(" %-6s ", q.Method), draw.Text.Span(draw.Path(q.URL, page))}
	if q.Operation != "" {
		line = line.Add(draw.Info.Span(" " + q.Operation))
	}
	if q.APIError != "" {
		line = line.Add(draw.Bad.Span("  with errors: " + q.APIError))
	}
	if q.Failure != "" {
		line = line.Add(draw.Bad.Span("  " + q.Failure))
	}
	if q.Dropped > 0 {
		line = line.Add(draw.Warn.Spanf("  after %d not logged", q.Dropped))
	}
	return line
}

// requestCost is the time and size, and in a wide pane the type and a bar for the time.
func requestCost(q *timeline.Request, slowest time.Duration, width int) draw.Line {
	cost := draw.Dim.Spanf("%6s %7s", draw.Duration(q.Duration), draw.Bytes(q.Size))
	if q.Pending {
		cost = draw.Warn.Spanf("%14s", "pending")
	}
	if width < 70 {
		return draw.Line{cost}
	}
	share := float64(q.Duration) / float64(slowest)
	return draw.Dim.Line(strings.ToLower(q.Type) + " ").Add(bar(share, 8, draw.Accent)...).Add(cost)
}

func statusInk(q *timeline.Request) draw.Ink {
	switch {
	case timeline.IsFailure(q.Exchange):
		return draw.Bad | draw.Bold
	case q.Status >= 300 || q.Status == 0:
		return draw.Dim
	}
	return draw.Good
}

func requestHeading(q *timeline.Request, origin draw.Line, width int) []draw.Line {
	title := draw.Line{statusInk(q).Span(timeline.Status(q.Exchange)), draw.Bold.Span(" " + q.Method + " "), draw.Text.Span(q.URL)}
	facts := []string{q.ID, q.Operation, origin.String(), strings.ToLower(q.Type), q.MIME, draw.Duration(q.Duration), draw.Bytes(q.Size)}
	facts = slices.DeleteFunc(facts, func(fact string) bool { return fact == "" })
	rows := append(title.Wrap(width, 4), draw.Dim.Paragraphs(strings.Join(facts, " · "), width)...)
	if q.APIError != "" {
		rows = append(rows, draw.Bad.Paragraphs("with errors: "+q.APIError, width)...)
	}
	// An error page's source begins with all head.
	if q.MIME == "text/html" && q.Excerpt != "" {
		rows = append(rows, draw.Bad.Paragraphs(q.Excerpt, width)...)
	}
	return rows
}

// contents is what was sent and answered in a request.
func (n *Network) contents(q *timeline.Request, width int) []draw.Line {
	const shortBody = 12
	section := func(title string, rows []draw.Line) []draw.Line {
		if len(rows) == 0 {
			return nil
		}
		return append([]draw.Line{heading(title, "", width)}, rows...)
	}
	sent := section("Request body", n.loadBody(q.RequestBody, width))
	headers := slices.Concat(
		section("Response headers", headerRows(q.ResponseHeaders, width)),
		section("Request headers", headerRows(q.RequestHeaders, width)),
	)
	response := n.loadBody(q.ResponseBody, width)
	if q.ResponseBody == "" && q.Size > 0 {
		response = draw.Dim.Paragraphs("Not kept: too large, binary or already gone.", width)
	}
	// The answer is what one came for, but a long one must not bury what was sent.
	if len(response) <= shortBody {
		return slices.Concat(section("Response body", response), sent, headers)
	}
	return slices.Concat(sent, section("Response body", response), headers)
}

func headerRows(headers map[string]string, width int) []draw.Line {
	var rows []draw.Line
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		rows = append(rows, draw.Line{draw.Info.Span(name + ": "), draw.Text.Span(headers[name])}.Wrap(width, 2)...)
	}
	return rows
}

func (n *Network) loadBody(id recordings.BlobID, width int) []draw.Line {
	if id == "" {
		return nil
	}
	rows, err := session.Load(n.deck.Session.Blobs, id, width, func(data []byte) (*[]draw.Line, error) {
		return new(bodyRows(recordings.ReadableBody(data), width)), nil
	})
	switch {
	case err != nil:
		return draw.Bad.Paragraphs("Cannot read it: "+err.Error(), width)
	case rows == nil:
		return draw.Dim.Paragraphs("Loading…", width)
	}
	return *rows
}

// bodyRows draws a request's or response's body, with JSON indented.
func bodyRows(body []byte, width int) []draw.Line {
	if !utf8.Valid(body) {
		return draw.Dim.Paragraphs(draw.Bytes(int64(len(body)))+" of binary data.", width)
	}
	var indented bytes.Buffer
	if len(body) > width && json.Indent(&indented, body, "", "  ") == nil {
		body = indented.Bytes()
	}
	if json.Valid(body) {
		return jsonRows(string(body), width)
	}
	return draw.Text.Paragraphs(string(body), width)
}

func jsonRows(text string, width int) []draw.Line {
	var rows []draw.Line
	for line := range strings.Lines(text) {
		rows = append(rows, colourKeys(strings.TrimRight(line, "\r\n")).Wrap(width, 0)...)
	}
	return rows
}

var jsonKey = regexp.MustCompile(`"[^"]*":`)

// colourKeys colours the keys in a row of JSON.
func colourKeys(row string) draw.Line {
	var line draw.Line
	done := 0
	for _, key := range jsonKey.FindAllStringIndex(row, -1) {
		line = append(line, draw.Text.Span(row[done:key[0]]), draw.Info.Span(row[key[0]:key[1]]))
		done = key[1]
	}
	return append(line, draw.Text.Span(row[done:]))
}
