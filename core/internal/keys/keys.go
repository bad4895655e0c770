// Package keys turns key names and characters into what Chrome's key events
// need, for a US keyboard.
package keys

import (
	"runtime"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/schema"
)

// Key is one key as Input.dispatchKeyEvent describes it.
type Key struct {
	// Key and Code are the DOM's. Text is what it types, if anything.
	Key, Code, Text   string
	KeyCode, Location int
	// Modifier is the key's CDP bit if it is a modifier.
	Modifier int
	// Shift is true for a character that is typed with Shift held.
	Shift bool
}

// ForRune returns the key that types r, if the US layout has one.
func ForRune(r rune) (Key, bool) {
	switch r {
	case '\n', '\r':
		return byName("Enter")
	case '\t':
		return byName("Tab")
	}
	for _, c := range keycaps {
		if r == c.plain || r == c.shifted {
			return c.key(r != c.plain), true
		}
	}
	return Key{}, false
}

// ParseChord reads a key with its modifiers, such as Control+k. The key comes
// back as the modifiers make it: Shift+a is "A", and a shortcut has no Text. In
// a shortcut the case of a letter means nothing, so Control+A holds no Shift.
func ParseChord(s string) (modifiers []Key, key Key, err error) {
	names := split(s)
	last := len(names) - 1
	bits := 0
	for _, name := range names[:last] {
		m, err := modifier(name)
		if err != nil {
			return nil, Key{}, err
		}
		if bits&m.Modifier == 0 {
			modifiers = append(modifiers, m)
		}
		bits |= m.Modifier
	}
	key, ok := find(names[last])
	if !ok {
		return nil, Key{}, unknownKey(names[last])
	}
	shortcut := bits&^shiftBit != 0
	if i := slices.IndexFunc(keycaps, func(c keycap) bool { return c.code == key.Code }); i >= 0 {
		letter := unicode.IsLetter(keycaps[i].plain)
		caseCounts := !shortcut || !letter
		key = keycaps[i].key(bits&shiftBit != 0 || key.Shift && caseCounts)
	}
	if shortcut {
		key.Text = ""
	}
	return modifiers, key, nil
}

// split cuts a chord at each plus that follows a name, so that a last plus is
// the key.
func split(s string) []string {
	var names []string
	for {
		if trimmed := strings.TrimSpace(s); trimmed != "" {
			s = trimmed
		}
		i := strings.IndexByte(s, '+')
		if i <= 0 {
			return append(names, s)
		}
		names = append(names, strings.TrimSpace(s[:i]))
		s = s[i+1:]
	}
}

func find(name string) (Key, bool) {
	if r, size := utf8.DecodeRuneInString(name); size == len(name) && r != utf8.RuneError {
		if k, ok := ForRune(r); ok {
			return k, true
		}
		return Key{Key: name, Text: name}, unicode.IsGraphic(r)
	}
	name = strings.ToLower(strings.NewReplacer("_", "", " ", "").Replace(name))
	if name == "controlormeta" || name == "mod" {
		if runtime.GOOS == "darwin" {
			return byName("Meta")
		}
		return byName("Control")
	}
	if alias, ok := aliases[name]; ok {
		return find(alias)
	}
	return byName(name)
}

func byName(name string) (Key, bool) {
	for _, k := range named {
		if strings.EqualFold(name, k.Code) || k.Location == 1 && strings.EqualFold(name, k.Key) {
			return k, true
		}
	}
	for _, c := range keycaps {
		if strings.EqualFold(name, c.code) {
			return c.key(false), true
		}
	}
	return Key{}, false
}

func unknownKey(name string) error {
	if name == "" {
		return fault.New(fault.InvalidArgs, "The key is missing. Give one such as Enter, a or Control+k.")
	}
	if before, after, ok := strings.Cut(name, "-"); ok {
		if m, err := modifier(before); err == nil {
			return fault.New(fault.InvalidArgs, "Unknown key %.40q. Did you mean %.40q?", name, m.Key+"+"+after)
		}
	}
	valid := []string{"Space", "Alt", "Control", "Meta", "Shift"}
	for _, k := range named {
		valid = append(valid, k.Code)
	}
	return fault.New(fault.InvalidArgs, "Unknown key %.40q. Did you mean %q? To enter text, use type.",
		name, schema.Nearest(name, valid))
}

func modifier(name string) (Key, error) {
	if k, ok := find(name); ok && k.Modifier != 0 {
		return k, nil
	}
	valid := []string{"Alt", "Control", "Meta", "Shift", "ControlOrMeta"}
	return Key{}, fault.New(fault.InvalidArgs, "%.40q is not a modifier. Did you mean %q? Valid: %s.",
		name, schema.Nearest(name, valid), strings.Join(valid, ", "))
}

// Modifiers returns the CDP bits of the named modifiers.
func Modifiers(names []string) (bits int, err error) {
	for _, name := range names {
		m, err := modifier(name)
		if err != nil {
			return 0, err
		}
		bits |= m.Modifier
	}
	return bits, nil
}
