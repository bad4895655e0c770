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

	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/fold"
)

// Network lists the requests up to a call, with its own marked. It also returns
// the request on each row.
func Network(r *fold.Row, s *Sieve, filter string, width int) (Body, func(int) *fold.Request) {
	n, at := sift(r.Network(), s, listKey{r.Agent, filter}, func(q *fold.Request) string {
		return q.Outcome() + " " + q.Method + " " + q.URL + " " + q.Type
	})
	page, _ := r.Place()
	b := Body{Len: n, Pick: true, Empty: "No requests yet.", Note: share(r, n, func(c *fold.Row) int { return len(c.Requests) })}
	b.Start = lastBad(n, func(i int) bool { return r.Owns(at(i).Row) && fold.Bad(at(i).Exchange) })
	slowest := time.Millisecond
	for i := max(n-200, 0); i < n; i++ {
		slowest = max(slowest, at(i).Duration)
	}
	b.Row = func(i int) draw.Line {
		q := at(i)
		status := q.Outcome()
		if q.Status == 0 && q.Failure != "" {
			status = "ERR"
		} else if q.Status == 0 {
			status = "···"
		}
		left := draw.Line{statusInk(q).S(status), draw.Bold.F(" %-6s ", q.Method), draw.Text.S(draw.Path(q.URL, page))}
		if q.Failure != "" {
			left = left.Add(draw.Bad.S("  " + q.Failure))
		}
		if q.Dropped > 0 {
			left = left.Add(draw.Warn.F("  after %d not logged", q.Dropped))
		}
		right := draw.Line{draw.Dim.F("%6s %7s", draw.Duration(q.Duration), draw.Bytes(q.Size))}
		if q.Pending {
			right = draw.Line{draw.Warn.F("%14s", "pending")}
		}
		if width >= 70 {
			right = draw.Line{draw.Dim.S(strings.ToLower(q.Type) + " ")}.Add(bar(float64(q.Duration)/float64(slowest), 8, draw.Accent)...).Add(right...)
		}
		return own(r.Owns(q.Row), draw.Spread(left, right, width-2))
	}
	return b, at
}

func statusInk(q *fold.Request) draw.Ink {
	switch {
	case fold.Bad(q.Exchange):
		return draw.Bad | draw.Bold
	case q.Status >= 300 || q.Status == 0:
		return draw.Dim
	}
	return draw.Good
}

// Request shows one request with its bodies, as drawn by Payload, and headers.
func Request(q *fold.Request, sent, received []draw.Line, width int) []draw.Line {
	rows := draw.Line{statusInk(q).S(q.Outcome()), draw.Bold.S(" " + q.Method + " "), draw.Text.S(q.URL)}.Wrap(width, 4)
	facts := []string{q.ID, strings.ToLower(q.Type), q.MIME, draw.Duration(q.Duration), draw.Bytes(q.Size)}
	rows = append(rows, draw.Line{draw.Dim.S(strings.Join(slices.DeleteFunc(facts, func(s string) bool { return s == "" }), " · "))})
	return append(rows, Contents(q, sent, received, width)...)
}

// Contents is what was sent and answered in a request.
func Contents(q *fold.Request, sent, received []draw.Line, width int) (rows []draw.Line) {
	section := func(title string, lines []draw.Line) {
		if len(lines) > 0 {
			rows = append(append(rows, heading(title, "", width)), lines...)
		}
	}
	headers := func(h map[string]string) (lines []draw.Line) {
		for _, name := range slices.Sorted(maps.Keys(h)) {
			lines = append(lines, draw.Line{draw.Info.S(name + ": "), draw.Text.S(h[name])}.Wrap(width, 2)...)
		}
		return lines
	}
	if q.ResponseBody == "" && q.Size > 0 {
		received = draw.Dim.Paragraphs("Not kept: too large, binary or already gone.", width)
	}
	// A short body is what one came for; a long one must not bury the rest.
	short := len(received) <= 12
	if short {
		section("Response body", received)
	}
	section("Request body", sent)
	section("Response headers", headers(q.ResponseHeaders))
	section("Request headers", headers(q.RequestHeaders))
	if !short {
		section("Response body", received)
	}
	return rows
}

// Payload draws a request's or response's body, with JSON indented.
func Payload(body []byte, width int) []draw.Line {
	if !utf8.Valid(body) {
		return draw.Dim.Paragraphs(draw.Bytes(int64(len(body)))+" of binary data.", width)
	}
	var pretty bytes.Buffer
	if len(body) > width && json.Indent(&pretty, body, "", "  ") == nil {
		body = pretty.Bytes()
	}
	rows := draw.Text.Paragraphs(string(body), width)
	if json.Valid(body) {
		for i, row := range rows {
			rows[i] = withKeys(row.String())
		}
	}
	return rows
}

var jsonKey = regexp.MustCompile(`"[^"]*":`)

// withKeys colours the keys in a row of JSON.
func withKeys(row string) (line draw.Line) {
	end := 0
	for _, key := range jsonKey.FindAllStringIndex(row, -1) {
		line, end = append(line, draw.Text.S(row[end:key[0]]), draw.Info.S(row[key[0]:key[1]])), key[1]
	}
	return append(line, draw.Text.S(row[end:]))
}
