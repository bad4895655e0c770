package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/monitor"
)

type networkArgs struct {
	engine.Acting `hide:"true"`
	Action        string `json:"action,omitempty" enum:"get,start,finish,wait,detail,route,unroute"`
	Listing
	Failed   bool            `json:"failed,omitempty"`
	ID       string          `json:"id,omitempty"`
	Phase    string          `json:"phase,omitempty" enum:"request,response,finished"`
	Status   int             `json:"status,omitempty"`
	Body     json.RawMessage `json:"body,omitempty" type:"string"`
	Abort    bool            `json:"abort,omitempty"`
	MaxChars int             `json:"max_chars,omitempty" hide:"true"`
}

func (a *networkArgs) Check() error {
	if a.Action == "" && a.ID != "" {
		a.Action = "detail"
	}
	mocks := a.Status != 0 || a.Body != nil
	switch {
	case a.Action == "detail" && a.ID == "" && a.Cursor == "":
		return invalid("detail needs the id of a request, such as r3.")
	case a.Action != "route" && (mocks || a.Abort):
		return invalid("status, body and abort belong to action=route.")
	case a.Action == "route" && (a.Pattern == "" || mocks == a.Abort):
		return invalid("route needs a pattern, and either status and body or abort.")
	case a.Status != 0 && (a.Status < 200 || a.Status > 599):
		return invalid("status must be from 200 to 599.")
	case a.MaxChars < 0:
		return invalid("max_chars must be positive.")
	}
	return a.check(a.Action)
}

// effect counts a mock that is not plain data as a script: it may stand in for one.
func (a *networkArgs) effect() engine.Effect {
	switch body, _ := textOrJSON(a.Body); {
	case len(body) > 0 && !json.Valid(body):
		return engine.RunsScript
	case a.Action == "route" || a.Action == "unroute":
		return engine.Acts
	}
	return engine.Reads
}

func (a *networkArgs) Intent() engine.Intent {
	return engine.Intent{Effect: a.effect(), Once: a.ID != "" || a.continues()}
}

func networkMonitor() *engine.Tool {
	return engine.Define(engine.Spec{
		Name: "network_monitor",
		Doc: "The tab's requests. detail (id): headers, bodies, WebSocket frames. start and finish bracket a capture; " +
			"wait awaits the next match. route mocks (status, body) or blocks (abort) a pattern.",
		Scope:       engine.BesideTab,
		TakesCursor: true,
	}, func(ctx context.Context, c *engine.Call, a *networkArgs) (engine.Result, error) {
		if a.Cursor != "" {
			return c.Resume(ctx, a.Cursor, a.MaxChars)
		}
		switch a.Action {
		case "start":
			return startCapture(c, "network")
		case "route":
			return addRoute(ctx, c, a)
		case "unroute":
			return removeRoutes(ctx, c, a.Pattern)
		case "detail":
			d, err := c.Tab.Monitor.Detail(ctx, strings.TrimSpace(a.ID))
			if err != nil {
				return engine.Result{}, err
			}
			return engine.Result{Text: requestDetail(d), Subject: d.Row.Brief(), Data: d, MaxChars: a.MaxChars}, nil
		}
		f, err := a.filter(c, "network", a.Action)
		if err != nil {
			return engine.Result{}, err
		}
		f.Failed = a.Failed
		if a.Action == "wait" {
			return waitForRequest(ctx, c, f, cmp.Or(a.Phase, "finished"))
		}
		rows, totals := c.Tab.Monitor.Requests(ctx, f)
		entries := make([]string, len(rows))
		for i, row := range rows {
			entries[i] = requestEntry(row)
		}
		head := heading(len(rows), totals, "request", "failure")
		if routes := c.Tab.Monitor.Routes(); len(routes) > 0 {
			head += "; routes: " + ax.Clip(listRoutes(routes), 500)
		}
		return engine.Result{Text: latest(c, head, entries, slices.IndexFunc(rows, monitor.Row.Failed)), Subject: a.Pattern, Data: rows}, nil
	})
}

func waitForRequest(ctx context.Context, c *engine.Call, f monitor.Filter, phase string) (engine.Result, error) {
	row, err := c.Tab.Monitor.WaitRequest(ctx, f, phase)
	if err == nil {
		return engine.Result{Text: requestEntry(row), Subject: row.Brief(), Data: row}, nil
	}
	f.Since = monitor.Mark{}
	earlier := ""
	if all, _ := c.Tab.Monitor.Requests(ctx, f); len(all) > 0 {
		earlier = requestEntry(all[len(all)-1])
	}
	return engine.Result{}, noMatch(c, err, "request", earlier)
}

func addRoute(ctx context.Context, c *engine.Call, a *networkArgs) (engine.Result, error) {
	body, _ := textOrJSON(a.Body)
	route := monitor.Route{Pattern: a.Pattern, Status: cmp.Or(a.Status, 200), Body: string(body), Abort: a.Abort}
	if err := c.Tab.Monitor.AddRoute(ctx, route); err != nil {
		return engine.Result{}, err
	}
	return engine.Result{Text: fmt.Sprintf("Routing in %s: %s", c.Tab.ID, listRoutes([]monitor.Route{route})), Subject: "route " + a.Pattern}, nil
}

func removeRoutes(ctx context.Context, c *engine.Call, pattern string) (engine.Result, error) {
	removed, err := c.Tab.Monitor.RemoveRoutes(ctx, pattern)
	if err != nil {
		return engine.Result{}, err
	}
	if len(removed) == 0 && pattern != "" {
		return engine.Result{}, fault.New(fault.NotFound, "No route has that pattern. Routes: %s.", listRoutes(c.Tab.Monitor.Routes()))
	}
	return engine.Result{Text: "Removed routes: " + listRoutes(removed), Subject: "unroute " + pattern}, nil
}

func listRoutes(routes []monitor.Route) string {
	var names []string
	for _, r := range routes {
		name := fmt.Sprintf("%s answers %d", ax.Quote(r.Pattern), r.Status)
		if r.Abort {
			name = ax.Quote(r.Pattern) + " is blocked"
		}
		if r.Hits > 0 {
			name += " (" + ax.Count(r.Hits, "hit") + ")"
		}
		names = append(names, name)
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}

func requestEntry(r monitor.Row) string {
	parts := []string{r.ID, r.Brief(), strings.ToLower(r.Type)}
	switch {
	case r.Frames > 0:
		parts = append(parts, ax.Count(r.Frames, "frame"))
	case r.Size >= 10_000:
		parts = append(parts, fmt.Sprintf("%dkB", r.Size/1000))
	case r.Size > 0:
		parts = append(parts, fmt.Sprintf("%dB", r.Size))
	}
	if !r.Pending {
		parts = append(parts, fmt.Sprintf("%dms", r.Duration.Milliseconds()))
	} else if r.Status != 0 {
		parts = append(parts, "open")
	}
	if r.Mocked {
		parts = append(parts, "mocked")
	}
	return strings.TrimSpace(strings.Join(append(parts, r.Excerpt), " "))
}

// requestDetail puts the bodies before the headers, which are asked for less often.
func requestDetail(d monitor.Detail) string {
	row := d.Row
	row.Excerpt = ""
	lines := []string{requestEntry(row), "url: " + ax.Plain(d.URL)}
	lines = append(lines, bodyLines("request body", d.Sent)...)
	lines = append(lines, bodyLines("response body", d.Received)...)
	if d.Received == nil && d.Size > 0 && row.Frames == 0 {
		lines = append(lines, "response body: Chrome no longer has it")
	}
	if row.Frames > 0 {
		lines = append(lines, fmt.Sprintf("frames (the last %d of %d):", len(d.Frames), row.Frames))
	}
	for _, f := range d.Frames {
		lines = append(lines, map[bool]string{true: "  sent ", false: "  received "}[f.Sent]+ax.Plain(f.Data))
	}
	lines = append(lines, headerLines("request headers:", d.RequestHeaders)...)
	return strings.Join(append(lines, headerLines("response headers:", d.ResponseHeaders)...), "\n")
}

func bodyLines(title string, b *monitor.Body) []string {
	switch {
	case b == nil || b.Size == 0:
		return nil
	case b.Binary:
		return []string{fmt.Sprintf("%s: binary, %d bytes", title, b.Size)}
	case b.Cut:
		title += fmt.Sprintf(" (the first %d of %d bytes)", monitor.MaxBody, b.Size)
	}
	// Indented, so that no line of it can pass for one of ours.
	lines := []string{title + ":"}
	for line := range strings.Lines(b.Text) {
		lines = append(lines, "  "+ax.Plain(strings.TrimRight(line, "\r\n")))
	}
	return lines
}

func headerLines(title string, headers map[string]string) []string {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		// Client hints and fetch metadata are much the same on every request.
		if !strings.HasPrefix(name, "sec-ch-") && !strings.HasPrefix(name, "sec-fetch-") {
			lines = append(lines, "  "+ax.Plain(name+": "+headers[name]))
		}
	}
	if lines == nil {
		return nil
	}
	return append([]string{title}, lines...)
}
