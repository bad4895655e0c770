package demo

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/pitwall-dev/pitwall/cmd/internal/link"
	"github.com/pitwall-dev/pitwall/recordings"
)

// unattended plays both the agent and the human, and prints what happens.
func unattended(ctx context.Context, a *agent, out io.Writer) error {
	fmt.Fprintf(out, "Pitwall demo. There is no terminal, so both the agent and the human are scripted.\nThe shop is at %s.\n\n", a.shop.URL)
	human, leave := a.host.Watch()
	defer leave()
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return a.play(ctx, nil) })
	group.Go(func() error { return watch(ctx, human, &timeline{out: out, tools: map[int64]string{}}) })
	return group.Wait()
}

// watch prints every event and answers every hold, until the script says farewell.
func watch(ctx context.Context, human link.Human, t *timeline) error {
	for seen := uint64(0); ; {
		events, err := human.Events(ctx, seen)
		if err != nil {
			return err
		}
		for _, e := range events {
			seen = e.Seq
			t.print(e)
			switch {
			case e.Notice != nil && e.Notice.Text == farewell:
				fmt.Fprintf(t.out, "\n%d calls, about %d tokens of replies\n", len(t.tools), t.tokens)
				return nil
			case e.Kind == recordings.KindHeld:
				command := recordings.Command{Op: recordings.OpApprove, Hold: e.Hold.ID}
				if e.Hold.Kind == recordings.HoldPick {
					command.Op = recordings.OpPick
					command.Target = pickedOrder
				}
				if _, err := human.Do(ctx, command); err != nil {
					return fmt.Errorf("the scripted human could not %s: %w", command.Op, err)
				}
			}
		}
	}
}

// timeline prints a row for each call, with what it caused beneath it.
type timeline struct {
	out    io.Writer
	tools  map[int64]string
	tokens int
}

func (t *timeline) print(e recordings.Event) {
	switch e.Kind {
	case recordings.KindCall:
		t.tools[e.Call] = e.Invocation.Tool
	case recordings.KindHeld:
		fmt.Fprintf(t.out, "%2d ⏸ waits for the human (%s): %s\n", e.Call, e.Hold.Kind, e.Hold.What)
	case recordings.KindDecision:
		t.detail(strings.TrimSpace("the scripted human " + e.Decision.Verdict + " " + e.Decision.Text))
	case recordings.KindReply:
		t.reply(e.Call, e.Reply)
	}
}

func (t *timeline) reply(call int64, r *recordings.Reply) {
	t.tokens += r.Tokens
	mark := "✓"
	var details []string
	for _, alert := range r.Effects.Alerts {
		details = append(details, fmt.Sprintf("alert %q", alert))
	}
	for _, request := range r.Effects.Requests {
		if request.Method != "GET" {
			details = append(details, fmt.Sprint(request.Method, " ", request.URL, " ", request.Status))
		}
	}
	for _, message := range r.Effects.Errors {
		mark = "!"
		details = append(details, "console error: "+message)
	}
	if r.Code != "" {
		mark = "✗"
		details = append(details, r.Text)
	}
	fmt.Fprintf(t.out, "%2d %s %-52s %7s %5dt\n", call, mark, t.tools[call]+" "+r.Subject, r.Duration.Round(time.Millisecond), r.Tokens)
	for _, line := range details {
		t.detail(line)
	}
}

func (t *timeline) detail(text string) {
	first, _, _ := strings.Cut(text, "\n")
	fmt.Fprintln(t.out, "      ", first)
}
