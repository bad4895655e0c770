package keys

import (
	"strconv"
	"strings"
)

// The CDP bits of the modifiers.
const (
	altBit     = 1
	controlBit = 2
	metaBit    = 4
	shiftBit   = 8
)

// named are the keys that go by a name and not by a character.
var named = func() []Key {
	keys := []Key{
		{Key: "Alt", Code: "AltLeft", KeyCode: 18, Location: 1, Modifier: altBit},
		{Key: "Control", Code: "ControlLeft", KeyCode: 17, Location: 1, Modifier: controlBit},
		{Key: "Meta", Code: "MetaLeft", KeyCode: 91, Location: 1, Modifier: metaBit},
		{Key: "Shift", Code: "ShiftLeft", KeyCode: 16, Location: 1, Modifier: shiftBit},
		{Key: "Alt", Code: "AltRight", KeyCode: 18, Location: 2, Modifier: altBit},
		{Key: "Control", Code: "ControlRight", KeyCode: 17, Location: 2, Modifier: controlBit},
		{Key: "Meta", Code: "MetaRight", KeyCode: 92, Location: 2, Modifier: metaBit},
		{Key: "Shift", Code: "ShiftRight", KeyCode: 16, Location: 2, Modifier: shiftBit},
		{Key: "Enter", Code: "Enter", KeyCode: 13, Text: "\r"},
		{Key: "Enter", Code: "NumpadEnter", KeyCode: 13, Text: "\r", Location: 3},
	}
	plain := func(name string, keyCode int) { keys = append(keys, Key{Key: name, Code: name, KeyCode: keyCode}) }
	pad := func(name, text string, keyCode int) {
		keys = append(keys, Key{Key: text, Code: "Numpad" + name, Text: text, KeyCode: keyCode, Location: 3})
	}
	for i, name := range strings.Fields("PageUp PageDown End Home ArrowLeft ArrowUp ArrowRight ArrowDown") {
		plain(name, 33+i)
	}
	plain("Backspace", 8)
	plain("Tab", 9)
	plain("Pause", 19)
	plain("CapsLock", 20)
	plain("Escape", 27)
	plain("PrintScreen", 44)
	plain("Insert", 45)
	plain("Delete", 46)
	plain("ContextMenu", 93)
	plain("NumLock", 144)
	plain("ScrollLock", 145)
	for i := range 24 {
		plain("F"+strconv.Itoa(i+1), 112+i)
	}
	for i := range 10 {
		pad(strconv.Itoa(i), strconv.Itoa(i), 96+i)
	}
	pad("Multiply", "*", 106)
	pad("Add", "+", 107)
	pad("Subtract", "-", 109)
	pad("Decimal", ".", 110)
	pad("Divide", "/", 111)
	return keys
}()

// keycap is a key of the US layout with the two characters that it types.
type keycap struct {
	code           string
	keyCode        int
	plain, shifted rune
}

func (c keycap) key(shift bool) Key {
	text := string(c.plain)
	if shift {
		text = string(c.shifted)
	}
	return Key{Key: text, Code: c.code, Text: text, KeyCode: c.keyCode, Shift: shift}
}

var keycaps = func() []keycap {
	caps := []keycap{
		{code: "Space", keyCode: 32, plain: ' ', shifted: ' '},
		{code: "Semicolon", keyCode: 186, plain: ';', shifted: ':'},
		{code: "Equal", keyCode: 187, plain: '=', shifted: '+'},
		{code: "Comma", keyCode: 188, plain: ',', shifted: '<'},
		{code: "Minus", keyCode: 189, plain: '-', shifted: '_'},
		{code: "Period", keyCode: 190, plain: '.', shifted: '>'},
		{code: "Slash", keyCode: 191, plain: '/', shifted: '?'},
		{code: "Backquote", keyCode: 192, plain: '`', shifted: '~'},
		{code: "BracketLeft", keyCode: 219, plain: '[', shifted: '{'},
		{code: "Backslash", keyCode: 220, plain: '\\', shifted: '|'},
		{code: "BracketRight", keyCode: 221, plain: ']', shifted: '}'},
		{code: "Quote", keyCode: 222, plain: '\'', shifted: '"'},
	}
	for i, shifted := range ")!@#$%^&*(" {
		caps = append(caps, keycap{code: "Digit" + strconv.Itoa(i), keyCode: '0' + i, plain: rune('0' + i), shifted: shifted})
	}
	for r := 'A'; r <= 'Z'; r++ {
		caps = append(caps, keycap{code: "Key" + string(r), keyCode: int(r), plain: r - 'A' + 'a', shifted: r})
	}
	return caps
}()

// aliases are other names for keys, in lower case.
var aliases = map[string]string{
	"ctrl": "Control", "ctl": "Control", "option": "Alt", "opt": "Alt",
	"cmd": "Meta", "command": "Meta", "win": "Meta", "windows": "Meta", "super": "Meta",
	"esc": "Escape", "return": "Enter", "del": "Delete", "ins": "Insert", "spacebar": "Space",
	"up": "ArrowUp", "down": "ArrowDown", "left": "ArrowLeft", "right": "ArrowRight",
	"pgup": "PageUp", "pgdn": "PageDown", "pgdown": "PageDown", "menu": "ContextMenu", "plus": "+",
}
