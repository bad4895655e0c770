package main

import (
	"fmt"
	"sync"
	"time"
)

// elementsWork reads and clicks the same page at three sizes.
func elementsWork(t *turn) {
	for _, elements := range []int{1000, 10_000, 100_000} {
		rows := elements / elementsPerRow
		row := func(what string) string { return fmt.Sprint(what, " at ", elements) }
		var v *visit
		var snapshot string
		t.timed(row("navigate"), func() { v = t.open(fmt.Sprint("rows-", rows)) })
		t.awaitIdle()
		t.timed(row("snapshot"), func() { snapshot = t.has(t.snapshot(), v.code) })
		want := t.clicks(row("click"), snapshot)
		t.searches(row("search"), row("miss"), rows)
		t.proveSearch(rows)
		t.witnessed(v, want)
	}
}

// callsWork makes 10,000 calls that each log five lines, and tries the screen
// before and after.
func callsWork(t *turn) {
	v := t.open("blank")
	made := 0
	answer := func(n int) string { return fmt.Sprintf("%s-%d.", v.code, n) }
	callUpTo := func(total int) {
		for made < total && t.err == nil {
			made++
			t.has(t.do(t.who.dialect.evaluate(fmt.Sprintf("(() => { for (let i = 0; i < 5; i++) console.log('call %d, line ' + i); "+
				"return document.querySelector('h1').textContent + '-%[1]d.' })()", made))), answer(made))
		}
	}
	// Two calls are the fewest between which a key can move.
	callUpTo(2)
	t.keys("key at 2", answer(1), answer(2))
	before := t.busy
	for _, total := range []int{1000, 10_000} {
		callUpTo(total)
		t.record(fmt.Sprint("time at ", total), ms(t.busy-before))
		t.awaitIdle()
		if t.err == nil {
			t.record(fmt.Sprint("memory at ", total), t.instance.processes().withoutBrowser().megabytes())
		}
	}
	t.keys("key at 10000", answer(made-1), answer(made))
	t.idle("idle at 10000")
}

// keys moves the selection between the last two calls, whose replies tell which is shown.
func (t *turn) keys(row, previous, last string) {
	if t.err == nil {
		t.err = t.instance.screen.shows(t.ctx, last)
	}
	t.awaitIdle()
	for n := 0; n < 60 && t.err == nil; n++ {
		// Varied, so that keys do not fall in step with the screen's frames.
		pause(t.ctx, 30*time.Millisecond+time.Duration(n)*700*time.Microsecond)
		key := "k"
		want := previous
		if n%2 == 1 {
			key = "G"
			want = last
		}
		var took time.Duration
		took, t.err = t.instance.screen.press(t.ctx, key, want)
		t.record(row, ms(took))
	}
}

func idleWork(t *turn) {
	t.flow()
	t.idle("idle")
}

// idle records the share of one core that the contestant uses with nothing to do.
func (t *turn) idle(row string) {
	if t.err != nil {
		return
	}
	pause(t.ctx, 2*time.Second)
	own := t.instance.processes().withoutBrowser()
	for range 3 {
		began := time.Now()
		before := own.cpu()
		pause(t.ctx, time.Second)
		t.record(row, 100*float64(max(own.cpu()-before, 0))/float64(time.Since(began)))
	}
}

// agentsWork has eight agents do the flow at once. Pitwall's share a workbench
// and its browser; each peer runs eight times, as it would for eight editors.
func agentsWork(t *turn) {
	team := []*turn{t}
	instances := []*instance{t.instance}
	for len(team) < 8 && t.err == nil {
		mate := &turn{ctx: t.ctx, lab: t.lab, who: t.who, got: samples{}}
		if t.isPitwall() {
			mate.instance = &instance{}
			mate.instance.caller, mate.err = t.instance.dial(t.ctx)
			if mate.err == nil {
				defer mate.instance.caller.close()
			}
			mate.open("blank")
		} else {
			mate.start()
			if mate.instance != nil {
				defer mate.instance.close()
				instances = append(instances, mate.instance)
			}
		}
		team = append(team, mate)
		t.err = mate.err
	}
	for round := -1; round < 2 && t.err == nil; round++ {
		for _, s := range instances {
			s.awaitIdle(t.ctx)
		}
		began := time.Now()
		var flows sync.WaitGroup
		for _, member := range team {
			flows.Go(member.flow)
		}
		flows.Wait()
		if round >= 0 {
			t.record("agents", ms(time.Since(began)))
		}
		for _, member := range team {
			t.check(member.err == nil, "%w", member.err)
		}
	}
	var megabytes float64
	for _, s := range instances {
		megabytes += s.processes().megabytes()
	}
	t.record("agents memory", megabytes)
}
