package textfile

import (
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

func TestBrokenJSONNamesItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"```json\n{}\n```":       "line 1: take off the Markdown fence",
		"{\n\"a\": [1,\n2,\n]}":  "line 3: JSON takes no comma before ]",
		"{\r\n// note\r\n}":      "line 2: JSON has no comments",
		"{\n'a': 1}":             "line 2: JSON takes double quotes",
		"{\n\n“a”: 1}":           "line 3: " + Pasted,
		"{\n\"a\": \"Zo\xeb\"}":  "line 2: the text is not UTF-8",
		"{\n\"a\": 1\n\"b\": 2}": "line 3: invalid character",
		"{\n\"a\": {\n\"b\": 2}": "line 3: unexpected end",
		"{\"a\": 1}\n{\"b\": 2}": "line 2: invalid character",
	} {
		if _, err := JSON([]byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", text, err, want)
		}
	}
}

func FuzzEveryWayOfSavingReadsTheSame(f *testing.F) {
	f.Add("ask = 'risky'\n# Zoë 😀\n")
	f.Add("日本")
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = JSON([]byte(text))
		if !utf8.ValidString(text) || strings.ContainsAny(text, "\r\x00\x1a\ufeff") {
			return
		}
		windows := strings.ReplaceAll(text, "\n", "\r\n")
		saved := []string{text, "\ufeff" + windows, strings.ReplaceAll(text, "\n", "\r")}
		for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
			wide, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(windows)
			saved = append(saved, wide)
		}
		for _, data := range saved {
			if got, err := Decode([]byte(data)); err != nil || got != text {
				t.Errorf("%q read as %q, %v; want %q", data, got, err, text)
			}
		}
	})
}
