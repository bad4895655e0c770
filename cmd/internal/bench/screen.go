package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
)

// screenWork runs the flow with the live page filling the terminal, leaves it
// idle there, and then clicks in it during a takeover.
func screenWork(t *turn) {
	screen := t.instance.screen
	if screen != nil {
		_, t.err = screen.press(t.ctx, "7z", "picture, text")
	}
	t.flow() // warms up
	for range repeats {
		t.awaitIdle()
		t.timed("flow in view", t.flow)
	}
	if screen != nil {
		t.idle("idle in view")
		t.clicksBySight(screen)
	}
}

// clicksBySight times a click from the terminal to the frame that shows its
// effect. That includes the page's own time to paint.
func (t *turn) clicksBySight(screen *terminal) {
	const button = "Add to basket"
	t.open("form")
	if t.err == nil {
		t.err = screen.shows(t.ctx, "0 in the basket")
	}
	if t.err == nil {
		_, t.err = screen.press(t.ctx, "t", "TAKEOVER")
	}
	for n := 1; n <= 4*repeats && t.err == nil; n++ {
		t.awaitIdle()
		text, _ := screen.text()
		above, _, found := strings.Cut(text, button)
		t.check(found, "the screen shows no %q:\n%s", button, text)
		x := ansi.StringWidth(above[strings.LastIndex(above, "\n")+1:]) + len(button)/2
		y := strings.Count(above, "\n") + 1
		click := fmt.Sprintf("\x1b[<0;%[1]d;%[2]dM\x1b[<0;%[1]d;%[2]dm", x, y)
		if t.err == nil {
			var took time.Duration
			took, t.err = screen.press(t.ctx, click, fmt.Sprint(n, " in the basket"))
			t.record("takeover click", ms(took))
		}
	}
}
