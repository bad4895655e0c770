package recordings

// NoteState is how far a note has got.
type NoteState string

// The states of a note.
const (
	NoteWaiting   NoteState = "waiting"
	NoteDelivered NoteState = "delivered"
	NoteResolved  NoteState = "resolved"
)

// Note is something that the human has pointed out for an agent, in brief.
type Note struct {
	// ID is unique in the workbench, across restarts too: n1, n2…
	ID      string    `json:"id"`
	State   NoteState `json:"state"`
	Comment string    `json:"comment,omitempty"`
	// Subject is what it is about: button "Save" (src/Form.jsx:12).
	Subject string `json:"subject,omitempty"`
	// To is the one agent that may have it, if the human chose one.
	To string `json:"to,omitempty"`
	// Agent has it or has resolved it, and Answer is what that agent said.
	Agent  string `json:"agent,omitempty"`
	Answer string `json:"answer,omitempty"`
}

// Notes is the whole queue of notes; the last one holds.
type Notes struct {
	// Queue is oldest first.
	Queue []Note `json:"queue,omitempty"`
	// Marks are what has been marked for the next note.
	Marks []string `json:"marks,omitempty"`
}

// Finding is a call, request or console message that the human sent on.
type Finding struct {
	// Recording is the id of the run, and Step the call's number in it.
	Recording string `json:"recording,omitempty"`
	Step      int    `json:"step,omitempty"`
	// Text is what the screen showed of it.
	Text string `json:"text"`
}
