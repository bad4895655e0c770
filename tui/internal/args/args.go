// Package args reads and writes a call's arguments for a person.
package args

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings"
)

// Argument is a name and its value as text.
type Argument struct{ Name, Value string }

// List has the arguments in the order sent. The items of a list of objects, such
// as fields or steps, are an Argument each, and only the first has the name.
func List(raw json.RawMessage) []Argument {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	first, _ := decoder.Token()
	if first != json.Delim('{') {
		return []Argument{{Name: "args", Value: string(raw)}}
	}
	var list []Argument
	for decoder.More() {
		token, _ := decoder.Token()
		name, _ := token.(string)
		var value json.RawMessage
		if decoder.Decode(&value) != nil {
			break
		}
		for _, text := range texts(value) {
			list = append(list, Argument{Name: name, Value: text})
			name = ""
		}
	}
	return list
}

func texts(value json.RawMessage) []string {
	var text string
	if json.Unmarshal(value, &text) == nil && text != "" {
		return []string{text}
	}
	var items []json.RawMessage
	if json.Unmarshal(value, &items) != nil || len(items) == 0 || items[0][0] != '{' {
		return []string{Compact(value)}
	}
	var list []string
	for _, item := range items {
		list = append(list, Compact(item))
	}
	return list
}

// htmlEscapes leaves an escaped backslash alone, so that what follows it is not taken for an escape.
var htmlEscapes = strings.NewReplacer(`\\`, `\\`, `\u003c`, "<", `\u003e`, ">", `\u0026`, "&")

// Compact is JSON on one line, without the escapes that only HTML needs.
func Compact(raw json.RawMessage) string {
	var b bytes.Buffer
	if json.Compact(&b, raw) != nil {
		return string(raw)
	}
	return htmlEscapes.Replace(b.String())
}

// ShellCommand is a call as a command line.
func ShellCommand(tool string, raw json.RawMessage) string {
	command := "pitwall call " + shellQuote(tool)
	text := Compact(raw)
	if text == "{}" || text == "null" {
		return command
	}
	return command + " " + shellQuote(text)
}

func shellQuote(word string) string {
	if strings.Trim(word, "abcdefghijklmnopqrstuvwxyz_") == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// pair matches key="value", key='value' or key=value at the start of a text.
var pair = regexp.MustCompile(`^(\w+)=(?:"([^"]*)"|'([^']*)'|([^\s"']\S*|))(?:\s+|$)`)

// Parse takes a JSON object, or key=value pairs whose values may be quoted.
func Parse(text string) (json.RawMessage, error) {
	text = strings.TrimSpace(text)
	if strings.Contains(text, recordings.Withheld) {
		return nil, fmt.Errorf("%s stands for typed text that was not logged: put the text in its place", recordings.Withheld)
	}
	if strings.HasPrefix(text, "{") {
		if err := json.Unmarshal([]byte(text), new(map[string]any)); err != nil {
			return nil, fmt.Errorf("not valid JSON: %w", err)
		}
		return json.RawMessage(text), nil
	}
	values := map[string]string{}
	for text != "" {
		match := pair.FindStringSubmatch(text)
		if match == nil {
			return nil, fmt.Errorf("expected JSON or key=value at: %s", text)
		}
		values[match[1]] = cmp.Or(match[2:]...)
		text = text[len(match[0]):]
	}
	return Encode(values), nil
}

// WithoutWhy drops the agent's reason, which is not the human's.
func WithoutWhy(raw json.RawMessage) json.RawMessage {
	var values map[string]json.RawMessage
	if json.Unmarshal(raw, &values) != nil || values["why"] == nil {
		return raw
	}
	delete(values, "why")
	return Encode(values)
}

// Encode is for values that cannot fail to encode.
func Encode(v any) json.RawMessage {
	raw, _ := json.Marshal(v)
	return raw
}
