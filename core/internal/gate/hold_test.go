package gate

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/recordings"
)

// bench is a gate on a fake clock.
type bench struct {
	*Gate
	t   *testing.T
	log []string
}

func story(t *testing.T, name string, tell func(b *bench)) {
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			b := &bench{t: t}
			b.Gate = mustNew(t, Config{Emit: func(e recordings.Event) {
				if e.Decision != nil {
					b.log = append(b.log, e.Decision.Verdict)
				} else {
					b.log = append(b.log, "held")
				}
			}})
			tell(b)
		})
	})
}

func ticket(name string) Ticket {
	return Ticket{
		Hold:  recordings.Hold{Kind: recordings.HoldApproval, What: name},
		Agent: "bot", Tab: "t1", Key: name, Action: click(name), Deadline: time.Now().Add(50 * time.Second),
	}
}

// begin starts a wait, and returns a function that checks how it ends.
func (b *bench) begin(wait func(context.Context, Ticket) (Answer, error), t Ticket) func(want string) {
	got := make(chan string, 1)
	go func() {
		a, err := wait(b.t.Context(), t)
		got <- string(a.Verdict) + string(fault.CodeOf(err))
	}()
	synctest.Wait()
	return func(want string) {
		b.t.Helper()
		if got := <-got; got != want {
			b.t.Errorf("%s ended as %q, want %q", t.What, got, want)
		}
	}
}

func (b *bench) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b *bench) logged(want string) {
	b.t.Helper()
	if got := strings.Join(b.log, " "); got != want {
		b.t.Errorf("logged %q, want %q", got, want)
	}
}

// approvedLate leaves an approval that no call has collected.
func (b *bench) approvedLate() {
	b.begin(b.Wait, ticket("Delete"))("held")
	b.must(b.Decide(b.Waiting()[0].ID, Answer{Verdict: Approved}))
}

func TestHolds(t *testing.T) {
	t.Parallel()
	story(t, "the first answer wins", func(b *bench) {
		ends := b.begin(b.Wait, ticket("Delete"))
		if b.Decide(1, Answer{Verdict: Picked}) == nil {
			b.t.Error("an approval was picked")
		}
		b.must(b.Decide(1, Answer{Verdict: Denied}))
		if b.Decide(1, Answer{Verdict: Approved}) == nil {
			b.t.Error("a second answer was taken")
		}
		ends("denied")
	})
	story(t, "the same call goes on waiting", func(b *bench) {
		b.begin(b.Wait, ticket("Delete"))("held")
		ends := b.begin(b.Wait, ticket("Delete"))
		b.must(b.Decide(1, Answer{Verdict: Approved}))
		ends("approved")
		b.logged("held held approved")
	})
	story(t, "an approval is announced and collected once", func(b *bench) {
		b.approvedLate()
		if mail := b.Mail("bot"); len(mail) != 1 || len(b.Mail("bot")) != 0 {
			b.t.Errorf("mail: %q", mail)
		}
		other := ticket("Delete")
		other.Agent = "other"
		b.begin(b.Wait, other)("held")
		b.begin(b.Wait, ticket("Delete"))("approved")
		b.begin(b.Wait, ticket("Delete"))("held")
	})
	story(t, "an approval lapses after two minutes", func(b *bench) {
		b.approvedLate()
		time.Sleep(approvalLife + time.Second)
		b.begin(b.Wait, ticket("Delete"))("held")
	})
	story(t, "an approval lapses on navigation", func(b *bench) {
		b.approvedLate()
		ends := b.begin(b.Wait, ticket("Pay"))
		b.Navigated("t1")
		ends("lapsed")
		b.begin(b.Wait, ticket("Delete"))("held")
	})
	story(t, "an approval is for one subject", func(b *bench) {
		b.approvedLate()
		changed := ticket("Delete")
		changed.Subject = "another row"
		b.begin(b.Wait, changed)("held")
	})
	story(t, "a cancelled call gets no approval", func(b *bench) {
		b.approvedLate()
		ctx, cancel := context.WithCancel(b.t.Context())
		cancel()
		if a, err := b.Wait(ctx, ticket("Delete")); a.Verdict != "" || !errors.Is(err, context.Canceled) {
			b.t.Errorf("got %v, %v", a, err)
		}
		ends := b.begin(b.Wait, ticket("Delete"))
		b.Leave("bot")
		ends("cancelled")
	})
	story(t, "always settles the same calls in the queue", func(b *bench) {
		first, same, other := b.begin(b.Wait, ticket("Delete")), b.begin(b.Wait, ticket("Delete")), b.begin(b.Wait, ticket("Pay"))
		b.must(b.Decide(1, Answer{Verdict: Always}))
		first("always")
		same("approved")
		other("held")
		want := []string{"allow tool=click role=button name=Delete origin=https://shop.test risk=name"}
		if got := b.State().Rules; !slices.Equal(got, want) {
			b.t.Errorf("rules: %q", got)
		}
	})
	story(t, "a held call sends progress and says if nobody watches", func(b *bench) {
		for _, watched := range []bool{false, true} {
			t, beats := ticket("Delete"), 0
			t.Progress = func(string) { beats++ }
			_, err := b.Wait(b.t.Context(), t)
			if beats < 10 || strings.Contains(err.Error(), "Nobody is watching") == watched {
				b.t.Errorf("%d beats, %v", beats, err)
			}
			b.Watch()
		}
		time.Sleep(holdLife + time.Second)
		synctest.Wait()
		b.logged("held held lapsed")
	})
}

func TestPause(t *testing.T) {
	t.Parallel()
	step := func(b *bench) {
		_, err := b.Step("")
		b.must(err)
	}
	story(t, "a step lets the oldest call through", func(b *bench) {
		b.Pause("")
		first, second := b.begin(b.Pass, ticket("A")), b.begin(b.Pass, ticket("B"))
		step(b)
		first("resumed")
		second("held")
		step(b)
		b.begin(b.Pass, ticket("B"))("")
		third := b.begin(b.Pass, ticket("C"))
		b.must(b.Resume(""))
		third("resumed")
		b.logged("held held resumed resumed held resumed")
	})
	story(t, "one agent can be paused", func(b *bench) {
		b.Pause("other")
		b.begin(b.Pass, ticket("A"))("")
		b.Pause("bot")
		b.Leave("bot")
		b.begin(b.Pass, ticket("A"))("held")
	})
	story(t, "a takeover outlasts steps and resuming", func(b *bench) {
		b.Pause("")
		step(b)
		b.SetTakeover(true)
		b.begin(b.Pass, ticket("A"))("held")
		b.must(b.Resume(""))
		b.begin(b.Pass, ticket("A"))("held")
		ends := b.begin(b.Pass, ticket("A"))
		b.SetTakeover(false)
		ends("resumed")
	})
}
