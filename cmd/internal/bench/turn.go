package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// turn is one contestant's go at a work. After its first failure every step
// does nothing, so a work reads as a script.
type turn struct {
	ctx      context.Context
	lab      *lab
	who      contestant
	instance *instance
	got      samples
	err      error
	// busy and chars add up the time and the replies of all calls.
	busy  time.Duration
	chars int
}

// take runs a work in the contestant's instance, or in a new one if it must be alone.
func (t *turn) take(w work) {
	t.instance = t.lab.instances[t.who.name]
	if t.instance == nil && !w.startsItself {
		t.start()
		t.watch()
	}
	if t.err == nil {
		w.run(t)
	}
	delete(t.lab.instances, t.who.name)
	switch {
	case t.instance == nil:
	case w.alone || t.err != nil:
		t.instance.close()
	default:
		t.lab.instances[t.who.name] = t.instance
		t.instance.awaitIdle(t.ctx)
	}
}

// start launches the contestant and has it open a first page.
func (t *turn) start() {
	t.instance, t.err = t.lab.startInstance(t.ctx, t.who)
	if t.err != nil {
		t.instance = nil
	}
	t.open("blank")
}

func (t *turn) watch() {
	if t.err == nil {
		t.err = t.instance.watch(t.ctx)
	}
}

func (t *turn) awaitIdle() {
	if t.err == nil {
		t.instance.awaitIdle(t.ctx)
	}
}

func (t *turn) check(ok bool, format string, a ...any) {
	if !ok && t.err == nil {
		t.err = fmt.Errorf(format, a...)
	}
}

// has checks that a reply holds every one of texts, and returns it.
func (t *turn) has(reply string, texts ...string) string {
	for _, text := range texts {
		t.check(strings.Contains(reply, text), "no %q in the reply:\n%.2000s", text, reply)
	}
	return reply
}

// do makes calls and returns the last reply.
func (t *turn) do(calls ...call) (reply string) {
	for _, c := range calls {
		if t.err != nil {
			return ""
		}
		began := time.Now()
		text, err := t.instance.call(t.ctx, c)
		took := time.Since(began)
		t.check(err == nil, "%s: %w", c.tool, err)
		reply = text
		t.busy += took
		t.chars += utf8.RuneCountInString(text)
		if t.lab.replies {
			fmt.Fprintf(t.lab.progress, "── %s, %.1f ms, %d characters: %.200s\n%.2500s\n", t.who, ms(took), utf8.RuneCountInString(text), c, text)
		}
	}
	return reply
}

// timed records how long the calls in steps took, without the checks between them.
func (t *turn) timed(row string, steps func()) span {
	before := t.busy
	began := time.Now()
	steps()
	t.record(row, ms(t.busy-before))
	return span{from: began, to: time.Now()}
}

func (t *turn) record(row string, value float64) { t.got.add(row, t.who.name, value) }

func ms(d time.Duration) float64 { return d.Seconds() * 1000 }

// open navigates to a page that nobody has had before.
func (t *turn) open(page string) *visit {
	v := t.lab.site.visit(page)
	t.do(t.who.dialect.navigate(v.url))
	t.received(v, page)
	return v
}

// received checks that the site has already had a request, and returns its body.
func (t *turn) received(v *visit, page string) string {
	body, ok := v.body(page)
	t.check(ok, "the site got no request for %s", page)
	return body
}

func (t *turn) snapshot() string { return t.do(t.who.dialect.snapshot) }

func (t *turn) ref(snapshot, role, name string) string {
	ref, err := t.who.dialect.ref(snapshot, role, name)
	t.check(err == nil, "%w", err)
	return ref
}

func (t *turn) click(snapshot, role, name string) string {
	return t.do(t.who.dialect.click(t.ref(snapshot, role, name)))
}

// span is when a call ran.
type span struct{ from, to time.Time }

// witnessed leaves the page, which makes it send the site its log, and checks
// that each wanted event happened while its call ran.
func (t *turn) witnessed(v *visit, want map[string]span) {
	t.open("blank")
	if t.err != nil {
		return
	}
	log, err := v.log(t.ctx)
	t.check(err == nil, "%w", err)
	for what, during := range want {
		t.check(slices.ContainsFunc(log, func(e event) bool { return e.What == what && e.within(during) }),
			"the page did not see %q during its call; it saw %.1000s", what, fmt.Sprint(log))
	}
}
