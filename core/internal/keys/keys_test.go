package keys

import (
	"slices"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

var chords = map[string]struct {
	bits int
	key  Key
}{
	"Control+k":   {controlBit, Key{Key: "k", Code: "KeyK", KeyCode: 75}},
	"ctrl + A":    {controlBit, Key{Key: "a", Code: "KeyA", KeyCode: 65}},
	"cmd+shift+p": {metaBit | shiftBit, Key{Key: "P", Code: "KeyP", KeyCode: 80, Shift: true}},
	"Shift+1":     {shiftBit, Key{Key: "!", Code: "Digit1", Text: "!", KeyCode: 49, Shift: true}},
	"Shift+Tab":   {shiftBit, Key{Key: "Tab", Code: "Tab", KeyCode: 9}},
	"A":           {0, Key{Key: "A", Code: "KeyA", Text: "A", KeyCode: 65, Shift: true}},
	"+":           {0, Key{Key: "+", Code: "Equal", Text: "+", KeyCode: 187, Shift: true}},
	"Control++":   {controlBit, Key{Key: "+", Code: "Equal", KeyCode: 187, Shift: true}},
	"Esc":         {0, Key{Key: "Escape", Code: "Escape", KeyCode: 27}},
	"Return":      {0, Key{Key: "Enter", Code: "Enter", Text: "\r", KeyCode: 13}},
	"Space":       {0, Key{Key: " ", Code: "Space", Text: " ", KeyCode: 32}},
	" ":           {0, Key{Key: " ", Code: "Space", Text: " ", KeyCode: 32}},
	"f5":          {0, Key{Key: "F5", Code: "F5", KeyCode: 116}},
	"page_down":   {0, Key{Key: "PageDown", Code: "PageDown", KeyCode: 34}},
	"Shift":       {0, Key{Key: "Shift", Code: "ShiftLeft", KeyCode: 16, Location: 1, Modifier: shiftBit}},
	"é":           {0, Key{Key: "é", Text: "é"}},
}

func TestChords(t *testing.T) {
	t.Parallel()
	for s, want := range chords {
		modifiers, key, err := ParseChord(s)
		bits := 0
		for _, m := range modifiers {
			bits |= m.Modifier
		}
		if err != nil || bits != want.bits || key != want.key {
			t.Errorf("%q: got %d %+v %v, want %+v", s, bits, key, err, want)
		}
	}
}

func TestBadChordsGetASuggestion(t *testing.T) {
	t.Parallel()
	for s, want := range map[string]string{
		"": "missing", "Control+": "missing", "Entr": `"Enter"`, "Contrl+a": `"Control"`,
		"ctrl-a": `"Control+a"`, "a+b": "not a modifier", "hello world": "use type",
	} {
		_, _, err := ParseChord(s)
		if fault.CodeOf(err) != fault.InvalidArgs || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", s, err, want)
		}
	}
}

func TestEveryPrintableASCIICharacterHasAKey(t *testing.T) {
	t.Parallel()
	for r := ' '; r <= '~'; r++ {
		if k, ok := ForRune(r); !ok || k.Text != string(r) || k.KeyCode == 0 {
			t.Errorf("%q: %+v", r, k)
		}
	}
	if _, ok := ForRune('ü'); ok {
		t.Error("ü is not on a US keyboard")
	}
}

func TestModifiers(t *testing.T) {
	t.Parallel()
	if bits, err := Modifiers([]string{"alt", "Shift"}); bits != 9 || err != nil {
		t.Errorf("got %d, %v", bits, err)
	}
	if bits, _ := Modifiers([]string{"ControlOrMeta"}); bits != controlBit && bits != metaBit {
		t.Errorf("ControlOrMeta is %d", bits)
	}
	if _, err := Modifiers([]string{"Enter"}); fault.CodeOf(err) != fault.InvalidArgs {
		t.Errorf("got %v", err)
	}
}

func TestMacCommands(t *testing.T) {
	t.Parallel()
	for c, want := range map[chord][]string{
		{metaBit, "KeyA"}:                {"selectAll"},
		{metaBit | shiftBit, "KeyZ"}:     {"redo"},
		{altBit | shiftBit, "ArrowLeft"}: {"moveWordLeftAndModifySelection"},
		{0, "KeyA"}:                      nil,
	} {
		if got := macCommands(c.bits, Key{Code: c.code}); !slices.Equal(got, want) {
			t.Errorf("%v: got %v, want %v", c, got, want)
		}
	}
}

func FuzzParseChord(f *testing.F) {
	for s := range chords {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		modifiers, key, err := ParseChord(s)
		if err != nil && fault.CodeOf(err) != fault.InvalidArgs || err == nil && key.Key == "" || len(modifiers) > 4 {
			t.Fatalf("%v %+v %v", modifiers, key, err)
		}
		if err != nil {
			return
		}
		// The DOM's names for what was read are the same chord, in any order.
		spelt, held := key.Key, 0
		for _, m := range modifiers {
			spelt, held = m.Key+"+"+spelt, held|m.Modifier
		}
		again, same, err := ParseChord(spelt)
		if err != nil || len(again) != len(modifiers) || same.Key != key.Key && key.Location == 0 {
			t.Errorf("%q is %q, which gave %v %+v %v", s, spelt, again, same, err)
		}
		if held&^shiftBit != 0 && key.Text != "" {
			t.Errorf("the shortcut %q types %q", s, key.Text)
		}
	})
}
