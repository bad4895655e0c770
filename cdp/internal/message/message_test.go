package message

import (
	"bufio"
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
)

const limit = 1 << 20

// readFirst reads a message from a pipe, and checks that the next one is intact.
func readFirst(t *testing.T, message string) []byte {
	t.Helper()
	next := `{"id":8,"result":"` + strings.Repeat("x", 10_000) + `"}`
	r := bufio.NewReader(strings.NewReader(message + "\x00" + next + "\x00"))
	first, err := ReadDelimited(r, limit)
	if err != nil {
		t.Fatal(err)
	}
	second, err := ReadDelimited(r, limit)
	if err != nil || string(second) != next {
		t.Fatalf("the next message is %.100q, %v", second, err)
	}
	return first
}

func TestAnOversizedAnswerIsRefused(t *testing.T) {
	t.Parallel()
	got := readFirst(t, `{"id":7,"result":"`+strings.Repeat("x", 2*limit)+`"}`)
	want := `{"id":7,"error":{"message":"too_large: The browser's answer is over 1 MiB. Ask for less at a time."}}`
	if string(got) != want {
		t.Errorf("got %.200q", got)
	}
}

func TestAnOversizedEventKeepsItsFields(t *testing.T) {
	t.Parallel()
	type entry struct {
		Bytes []byte
		Text  []string
	}
	type event struct {
		Abridged bool `json:"abridged,omitempty"`
		Method   string
		Entries  []entry
		Session  string
	}
	pieces := []string{"a", `"`, `\`, "\x00", "é", "]", "},", "\n", "😀"}
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 0))
		sent := event{Method: "Fetch.requestPaused", Session: "S1"}
		longest := 1 << (8 + seed)
		for size := 0; size < 2*limit; {
			text := strings.Repeat(pieces[random.IntN(len(pieces))]+pieces[random.IntN(len(pieces))], random.IntN(longest))
			sent.Entries = append(sent.Entries, entry{Bytes: []byte(text), Text: []string{text, "end"}})
			size += len(text)
		}
		encoded, err := json.Marshal(sent)
		if err != nil {
			t.Fatal(err)
		}
		abridged := readFirst(t, string(encoded))
		var got event
		if err := json.Unmarshal(abridged, &got); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if !got.Abridged || got.Method != sent.Method || got.Session != sent.Session || len(abridged) > limit {
			t.Errorf("seed %d: %d bytes, abridged %v, %q in %q", seed, len(abridged), got.Abridged, got.Method, got.Session)
		}
		if len(got.Entries) == 0 || !bytes.HasPrefix(sent.Entries[0].Bytes, got.Entries[0].Bytes) {
			t.Errorf("seed %d: the start of the body is lost", seed)
		}
	}
}

func TestAStreamThatEndsInsideAMessageFails(t *testing.T) {
	t.Parallel()
	for _, size := range []int{10, 10_000, 2 * limit} {
		r := bufio.NewReader(strings.NewReader(`{"method":"` + strings.Repeat("x", size)))
		if _, err := ReadDelimited(r, limit); err == nil {
			t.Errorf("%d bytes with no end were taken for a message", size)
		}
	}
}
