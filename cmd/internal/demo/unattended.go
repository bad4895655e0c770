package demo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/pitwall-dev/pitwall/cmd/internal/link"
	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/recordings/flow"
)

// unattended plays both the agent and the human, and prints what happens.
func unattended(ctx context.Context, a *agent, out io.Writer) error {
	fmt.Fprintf(out, "Pitwall demo. There is no terminal, so both the agent and the human are scripted.\nThe shop is at %s.\n\n", a.shop.URL)
	human, leave := a.host.Watch()
	defer leave()
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return a.play(ctx, nil) })
	person := &person{Human: human, agent: a, timeline: &timeline{out: out, tools: map[int64]string{}}}
	group.Go(func() error { return person.watch(ctx) })
	return group.Wait()
}

// person is the scripted human.
type person struct {
	link.Human
	agent    *agent
	timeline *timeline
	// noted is true once the note has been made.
	noted bool
}

// watch prints every event and reacts to it, until the script says farewell.
func (p *person) watch(ctx context.Context) error {
	t := p.timeline
	for seen := uint64(0); ; {
		events, err := p.Events(ctx, seen)
		if err != nil {
			return err
		}
		for _, e := range events {
			seen = e.Seq
			t.print(e)
			if e.Notice != nil && e.Notice.Text == farewell {
				fmt.Fprintf(t.out, "\n%d calls, about %d tokens of replies\n", len(t.tools), t.tokens)
				return nil
			}
			if err := p.react(ctx, e); err != nil {
				return fmt.Errorf("the scripted human cannot go on: %w", err)
			}
		}
	}
}

func (p *person) react(ctx context.Context, e recordings.Event) (err error) {
	ofNotes := p.timeline.tools[e.Call] == "notes"
	switch {
	case e.Kind == recordings.KindHeld:
		_, err = p.Do(ctx, recordings.Command{Op: recordings.OpApprove, Hold: e.Hold.ID})
	case e.Kind == recordings.KindCall && ofNotes && !p.noted:
		p.noted = true
		p.timeline.detail(`the scripted human points at Gamma and notes "make it yellow"`)
		_, err = p.Do(ctx, recordings.Command{Op: recordings.OpPick, Agent: e.Agent, Target: "text=Gamma", Text: "make it yellow"})
	case e.Kind == recordings.KindReply && ofNotes && strings.HasPrefix(e.Reply.Subject, "resolve") && p.agent.project != "":
		fmt.Fprintln(p.timeline.out, "\nThe scripted human saves the run as a flow, which is replayed with no agent:")
		err = p.saveFlow(ctx)
	}
	return err
}

func (p *person) saveFlow(ctx context.Context) error {
	recorded := p.agent.host.Workbench.Status().Recordings
	if len(recorded) == 0 {
		return errors.New("the run was not recorded")
	}
	run, err := recordings.Open(recorded[0])
	if err != nil {
		return err
	}
	defer run.Close()
	var text bytes.Buffer
	_, err = recordings.Export(ctx, &text, run, recordings.ExportOptions{Format: "flow", Choices: &recordings.ExportChoices{Name: "orders"}})
	if err != nil {
		return err
	}
	path := filepath.Join(p.agent.project, flow.ProjectFolder, "orders"+flow.Extension)
	if err := flow.MakeFolderFor(path); err != nil {
		return err
	}
	return os.WriteFile(path, text.Bytes(), 0o600)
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
