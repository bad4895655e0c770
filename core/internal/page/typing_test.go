package page

import "testing"

func TestHoldsAllowsFormattingButNoOtherText(t *testing.T) {
	for _, c := range []struct {
		content, typed string
		want           bool
	}{
		{"407-182-65", "40718265", true},
		{"+1 (555) 010-9999", "5550109999", true},
		{"$1,200.00", "1200", true},
		{"ABC", "abc", true},
		{"___-___", "", true},
		{"15", "1.5", false},
		{"Silve", "Silverstone", false},
		{"UntitledTrip", "Trip", false},
		{"", "x", false},
	} {
		if got := holds(c.content, c.typed, false); got != c.want {
			t.Errorf("%q after typing %q: got %v", c.content, c.typed, got)
		}
	}
}
