package cdp

import (
	"bufio"
	"strings"
	"testing"
)

func TestAnOversizedMessageIsRefusedAndTheNextIsRead(t *testing.T) {
	const limit = 1 << 20
	filler := strings.Repeat("x", 2*limit)
	next := `{"id":8,"result":"` + filler[:10_000] + `"}`
	r := bufio.NewReader(strings.NewReader(`{"id":7,"result":"` + filler + "\"}\x00" + `{"method":"a","params":"` + filler + "\"}\x00" + next + "\x00"))
	for _, want := range []string{`{"id":7,"error":{"message":"too_large: The browser's answer is over 1 MiB. Ask for less at a time."}}`, "", next} {
		if got, err := readMessage(r, limit); string(got) != want || err != nil {
			t.Errorf("got %.200q, %v; want %.200q", got, err, want)
		}
	}
}
