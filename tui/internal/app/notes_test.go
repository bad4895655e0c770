package app

import (
	"testing"

	rec "github.com/pitwall-dev/pitwall/recordings"
)

func TestTheKeysOfTheNotesList(t *testing.T) {
	u := start(t, 80, 24)
	u.shop(500)
	u.event(rec.Event{Kind: rec.KindNotes, Notes: &rec.Notes{Queue: []rec.Note{
		{ID: "n1", State: rec.NoteDelivered, Agent: agent, Comment: "make it bold"},
		{ID: "n2", State: rec.NoteWaiting, Comment: "swap these"},
	}}})
	u.presses("N")
	u.sees("delivered to "+agent, "◆ waiting")

	u.presses("a down enter")
	u.sent(rec.Command{Op: rec.OpAssignNote, Note: "n2", To: agent})
	u.presses("j d n")
	u.sent()
	u.presses("d y")
	u.sent(rec.Command{Op: rec.OpWithdrawNote, Note: "n1"})

	u.answer = "Note n1 from the human: make it bold\npage: " + site
	u.presses("y")
	u.sent(rec.Command{Op: rec.OpCopyNote, Note: "n1"})
	if u.clipboard != u.answer {
		t.Errorf("copied %q", u.clipboard)
	}
}

func TestARequestOrAMessageIsSentAsANote(t *testing.T) {
	for keys, want := range map[string]string{
		"4 G s": "request r4: POST " + site + "/api/items 500",
		"5 G s": "console error: Uncaught TypeError: x is undefined (app.js:41)\n    at save (app.js:41)",
	} {
		u := start(t, 80, 24)
		u.shop(500)
		u.presses(keys)
		u.types("why?")
		u.presses("enter")
		got := u.commands[len(u.commands)-1]
		if got.Op != rec.OpNote || got.Text != "why?" || got.Agent != agent || got.Finding.Text != want {
			t.Errorf("%s sent %+v about %+v", keys, got, got.Finding)
		}
	}
}
