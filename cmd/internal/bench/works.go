package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"
)

// work is something that contestants take turns at. It records one or more rows.
type work struct {
	name   string
	rounds int
	run    func(*turn)
	// kinds says who takes part. Empty is everyone.
	kinds []kind
	// alone gives each turn a new instance, with no other contestant running.
	alone bool
	// cold leaves out the round that warms up.
	cold bool
	// startsItself leaves starting the contestant to run.
	startsItself  bool
	needsPackages bool
}

func (w work) String() string { return w.name }

func (w work) takes(c contestant) bool {
	invited := w.kinds == nil || slices.Contains(w.kinds, c.kind)
	differs := c.only == nil || slices.Contains(c.only, w.name)
	return invited && differs
}

func works() []work {
	return []work{
		{name: "flow", rounds: 7, run: flowWork},
		{name: "click", rounds: 3, run: clickWork},
		{name: "fill", rounds: 3, run: fillWork},
		{name: "evaluate", rounds: 3, run: evaluateWork},
		{name: "navigate", rounds: 9, run: navigateWork},
		{name: "react", rounds: 3, run: reactWork, needsPackages: true},
		{name: "script", rounds: 4, run: scriptWork, kinds: []kind{ours, bareCDP}, cold: true, needsPackages: true},
		{name: "article", rounds: 5, run: func(t *turn) { readWork(t, "article", "article", lastLink) }},
		{name: "rows1000", rounds: 5, run: func(t *turn) { readWork(t, "rows1000", "rows-1000", orderName(1000)) }},
		{name: "rows10000", rounds: 2, run: hugePageWork, alone: true, cold: true},
		{name: "page", rounds: 5, run: pageWork, kinds: []kind{ours, bareCDP}},
		{name: "start", rounds: 11, run: startWork, alone: true, startsItself: true},
		{name: "elements", rounds: 3, run: elementsWork, kinds: []kind{ours, bareCDP}, cold: true},
		{name: "calls", rounds: 1, run: callsWork, kinds: []kind{ours}, alone: true, cold: true},
		{name: "agents", rounds: 1, run: agentsWork, kinds: []kind{ours, peer}, alone: true, cold: true},
		{name: "screen", rounds: 2, run: screenWork, kinds: []kind{ours, oursBare}, alone: true, cold: true},
		{name: "idle", rounds: 1, run: idleWork, kinds: []kind{ours, peer}, alone: true, cold: true},
	}
}

// repeats is how often a turn does a short action, one call straight after another.
const repeats = 5

func startWork(t *turn) {
	began := time.Now()
	t.start()
	t.record("start", ms(time.Since(began)))
}

func navigateWork(t *turn) {
	for range repeats {
		v := t.lab.site.visit("checkout")
		t.timed("navigate", func() {
			if reply := t.do(t.who.dialect.navigate(v.url)); t.isPitwall() {
				t.has(reply, v.code, "Place order")
			}
		})
		t.received(v, "checkout")
	}
}

func (t *turn) isPitwall() bool { return t.who.kind == ours || t.who.kind == oursBare }

func clickWork(t *turn) {
	v := t.open("form")
	t.witnessed(v, t.clicks("click", t.snapshot()))
}

// clicks presses the basket's button, and returns what the page should have seen.
func (t *turn) clicks(row, snapshot string) map[string]span {
	t.awaitIdle()
	want := map[string]span{}
	for n := 1; n <= repeats; n++ {
		want[fmt.Sprint("click ", n)] = t.timed(row, func() {
			if reply := t.click(snapshot, "button", "Add to basket"); t.isPitwall() {
				t.has(reply, fmt.Sprint(n, " in the basket"))
			}
		})
	}
	return want
}

// address is six fields, with values that differ for each n.
func address(n int, ref func(label string) string) []field {
	values := []string{"Ada Quill %d", "ada%d@example.com", "555 010%d", "%d Pit Lane", "Upper Apex %d", "AP%d 4GP"}
	var fields []field
	for i, label := range fieldLabels() {
		fields = append(fields, field{label: label, ref: ref(label), value: fmt.Sprintf(values[i], n)})
	}
	return fields
}

func fillWork(t *turn) {
	v := t.open("form")
	snapshot := t.snapshot()
	t.awaitIdle()
	want := map[string]span{}
	for n := range repeats {
		fields := address(n, func(label string) string { return t.ref(snapshot, "textbox", label) })
		during := t.timed("fill", func() { t.do(t.who.dialect.fill(fields)...) })
		for _, f := range fields {
			want[f.label+"="+f.value] = during
		}
	}
	t.witnessed(v, want)
}

func evaluateWork(t *turn) {
	v := t.open("form")
	t.awaitIdle()
	for n := range repeats {
		t.timed("evaluate", func() {
			t.has(t.do(t.who.dialect.evaluate(fmt.Sprintf("document.querySelector('h1').textContent + %d", n))), fmt.Sprint(v.code, n))
		})
	}
}

const orderNote = "Leave it at the gate"

func flowWork(t *turn) {
	t.counted("flow", t.flow)
	if t.who.kind == ours {
		t.awaitIdle()
		t.counted("plan", t.plan)
	}
}

// counted records the time of steps, and the length of their replies.
func (t *turn) counted(row string, steps func()) {
	before := t.chars
	t.timed(row, steps)
	if t.who.kind != bareCDP {
		t.record(row+" characters", float64(t.chars-before))
	}
}

// flow is the ten steps. Everyone makes all ten, even where an earlier reply has
// made a snapshot needless.
func (t *turn) flow() {
	d := t.who.dialect
	v := t.open("checkout")
	page := t.has(t.snapshot(), v.code)
	fields := address(1, func(label string) string { return t.ref(page, "textbox", label) })
	t.do(d.fill(fields)...)
	t.do(d.typeText(t.ref(page, "textbox", "Note"), orderNote))
	t.click(page, "checkbox", "Accept the terms")
	t.click(page, "button", "Place order")
	t.do(d.waitFor("Order placed"))
	page = t.snapshot()
	follow := d.follow
	if follow == nil {
		follow = d.click
	}
	t.do(follow(t.ref(page, "link", "View receipt")))
	t.has(t.snapshot(), "Receipt "+v.code)
	t.ordered(v, fields)
}

// plan is the flow as one call. It names elements by role and name, so it needs
// no snapshots, and its reply ends with a view of the last page.
func (t *turn) plan() {
	d := t.who.dialect
	v := t.lab.site.visit("checkout")
	fields := address(1, func(label string) string { return fmt.Sprintf("textbox %q", label) })
	var steps []args
	for _, c := range []call{d.navigate(v.url), d.fill(fields)[0], d.typeText(`textbox "Note"`, orderNote), d.click(`checkbox "Accept the terms"`),
		d.click(`button "Place order"`), d.waitFor("Order placed"), d.click(`link "View receipt"`)} {
		steps = append(steps, args{"tool": c.tool, "args": c.args})
	}
	t.has(t.do(call{tool: "run_plan", args: args{"steps": steps}}), "Receipt "+v.code)
	t.ordered(v, fields)
}

func (t *turn) ordered(v *visit, fields []field) {
	want := map[string]string{"Note": orderNote, "Terms": "on"}
	for _, f := range fields {
		want[f.label] = f.value
	}
	var got map[string]string
	body := t.received(v, "order")
	t.check(json.Unmarshal([]byte(body), &got) == nil && maps.Equal(got, want), "the site got the order %s, not %v", body, want)
	t.received(v, "receipt")
}

// reactWork opens an operation in Swagger UI, sends it and reads the answer.
func reactWork(t *turn) {
	d := t.who.dialect
	t.counted("react", func() {
		v := t.open("react")
		for _, step := range []struct{ text, button string }{{"List brakes", "GET"}, {"Try it out", "Try it out"}, {"Execute", "Execute"}} {
			t.do(d.waitFor(step.text))
			t.click(t.snapshot(), "button", step.button)
		}
		t.do(d.waitFor(v.code))
		t.received(v, "brakes")
	})
}

// readWork times the first default snapshot of a page that has come to rest.
// All but Pitwall send the whole page, so theirs must reach its last link.
func readWork(t *turn, row, page, last string) {
	v := t.open(page)
	t.awaitIdle()
	t.counted(row, func() {
		if snapshot := t.has(t.snapshot(), v.code); !t.isPitwall() {
			t.has(snapshot, last)
		}
	})
}

func hugePageWork(t *turn) {
	const rows = 10_000
	readWork(t, "rows10000", fmt.Sprint("rows-", rows), orderName(rows))
	t.searches("search", "miss", rows)
	if t.err == nil && t.who.kind != bareCDP {
		t.awaitIdle()
		t.record("memory", t.instance.processes().withoutBrowser().megabytes())
	}
	t.proveSearch(rows)
}
