package monitor

import (
	"slices"
	"testing"
)

func TestAStackHasNoFramesOfTheSettleHook(t *testing.T) {
	t.Parallel()
	m := Message{Text: `TypeError: x is null
    at invoke (http://shop.test/app.js:3:9)
    at <anonymous>:1:75
    at invoke (<anonymous>:30:10)
    at pitwall_call_9 (<anonymous>:127:34)
    at invokeNamingCause (<anonymous>:128:10)
    at <anonymous>:165:14`}
	want := []string{"invoke (http://shop.test/app.js:3:9)", "<anonymous>:1:75"}
	if got := m.Stack(); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
