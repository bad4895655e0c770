// Package textfile reads text as editors and shells save it: UTF-8 or UTF-16,
// with or without a byte order mark, and with any line ending.
package textfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

// Error is a fault on one line.
type Error struct {
	Line    int
	Problem string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Problem) }

// In words an error as compilers do, path:line: problem, if it has a line.
func In(path string, err error) error {
	if at, ok := errors.AsType[*Error](err); ok {
		return fmt.Errorf("%s:%d: %s", path, at.Line, at.Problem)
	}
	return fmt.Errorf("%s: %w", path, err)
}

// Read returns a file's text as Decode does.
func Read(path string) (string, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	text, err := Decode(data)
	if err != nil {
		return "", In(path, err)
	}
	return text, nil
}

// Decode returns UTF-8 with \n for line endings. It returns the text even with an
// error, so that a caller can tell what kind of file it was meant to be.
func Decode(data []byte) (text string, err error) {
	if len(data) >= 2 {
		little := data[1] == 0 || bytes.HasPrefix(data, []byte{0xff, 0xfe})
		big := data[0] == 0 || bytes.HasPrefix(data, []byte{0xfe, 0xff})
		if big || little {
			data, err = unicode.UTF16(unicode.Endianness(little), unicode.UseBOM).NewDecoder().Bytes(data)
			if err != nil {
				return "", err
			}
		}
	}
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.Trim(string(data), "\ufeff\x1a"))
	n := 0
	for line := range strings.Lines(text) {
		n++
		if !utf8.ValidString(line) || strings.ContainsRune(line, 0) {
			return text, &Error{Line: n, Problem: "the text is not UTF-8; save the file as UTF-8"}
		}
	}
	return text, nil
}

// JSON is Decode for one JSON value. An empty text is returned as nil.
func JSON(data []byte) (json.RawMessage, error) {
	text, err := Decode(data)
	if err != nil || strings.TrimSpace(text) == "" {
		return nil, err
	}
	var value json.RawMessage
	err = json.Unmarshal([]byte(text), &value)
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	if !ok {
		return value, err
	}
	at := max(0, min(int(syntax.Offset), len(text))-1)
	problem := syntax.Error()
	r, _ := utf8.DecodeRuneInString(text[at:])
	switch {
	case strings.ContainsRune("\u00a0“”‘’", r):
		problem = Pasted
	case r == '/' || r == '#':
		problem = "JSON has no comments"
	case r == '`':
		problem = "take off the Markdown fence"
	case r == '\'':
		problem = "JSON takes double quotes"
	case (r == '}' || r == ']') && strings.HasSuffix(strings.TrimSpace(text[:at]), ","):
		at = strings.LastIndexByte(text[:at], ',')
		problem = fmt.Sprintf("JSON takes no comma before %c", r)
	}
	return nil, &Error{Line: LineAt(text, at), Problem: problem}
}

// Pasted is what to say of characters that only look like quotes or spaces.
const Pasted = "the line has a no-break space or curly quotes, as text from a web page does: type it again"

// LineAt is the number of the line that holds a byte of text.
func LineAt(text string, offset int) int { return strings.Count(text[:offset], "\n") + 1 }
