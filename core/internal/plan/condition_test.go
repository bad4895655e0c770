package plan

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestConditionsReadAsModelsWriteThem(t *testing.T) {
	t.Parallel()
	var p Plan
	_ = json.Unmarshal([]byte(`{"vars": {"n": 4, "s": "a === b.0", "none": null, "o": {"rows": [{"id": 7}, {"id": 1.5}], "length": "own"}}}`), &p)
	known := declare(&p)
	for source, want := range map[string]bool{
		`$s === 'a === b.0' && $n !== 5`:                                  true,
		`$o.rows.length == 2 && $s.length > 3 && $o.length == "own"`:      true,
		`$o.rows.0.id == 7 && $o.rows[-1].id == 1.5 && $n % 2 == 0`:       true,
		`$s && !$none && not $o.missing && $none.a.b == null`:             true,
		`any($o.rows, .id > 5) && split($s, " ")[1] == "===" && $n/8 > 0`: true,
		`$s not contains "z" && $none?.a == null && $n in [4]`:            true,
		`$none || $o.rows[9] || !$o.rows`:                                 false,
	} {
		c, err := parseCondition(source, known)
		if err != nil {
			t.Errorf("%s: %v", source, err)
		} else if got, err := c.holds(known); got != want || err != nil {
			t.Errorf("%s is %t, %v", source, got, err)
		}
	}
	if _, err := parseCondition(`$s.includes("a")`, known); err == nil || !strings.Contains(err.Error(), "contains") {
		t.Errorf("a method should be refused before any step runs: %v", err)
	}
}
