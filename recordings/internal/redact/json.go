package redact

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
)

var describesField = regexp.MustCompile(`(?i)^(min|max|label|placeholder|title|hint|help|description|message|error|required|type|pattern|rules?$)`)

// EachString passes the keys, strings and numbers of a JSON document through
// replace, and the document stays valid. Anything else is passed whole.
func EachString(doc []byte, replace func(string) string) []byte {
	if len(doc) == 0 {
		return doc
	}
	if !json.Valid(doc) {
		return []byte(replace(string(doc)))
	}
	return rewriteJSON(doc, replace, func(_, value string) string { return replace(value) })
}

// rewriteJSON passes each key, and each string or number with the key that it
// is under, through a function. What they leave alone is copied byte for byte.
func rewriteJSON(doc []byte, onKey func(string) string, onValue func(key, value string) string) []byte {
	out := make([]byte, 0, len(doc))
	var key string
	var outer []string
	for i := 0; i < len(doc); {
		end := i + 1
		var was, now string
		switch c := doc[i]; {
		case c == '{' || c == '[':
			outer = append(outer, key)
		case (c == '}' || c == ']') && len(outer) > 0:
			key = outer[len(outer)-1]
			outer = outer[:len(outer)-1]
		case c == '"':
			was, end = jsonString(doc, i)
			if !bytes.HasPrefix(bytes.TrimLeft(doc[end:], " \t\r\n"), []byte(":")) {
				now = onValue(key, was)
				break
			}
			key = was
			now = onKey(was)
			// What is under "password" is part of it, as in {"old":…,"new":…}, unless it describes the field.
			if len(outer) > 0 && classOf(outer[len(outer)-1]) == password && !describesField.MatchString(was) {
				key = outer[len(outer)-1]
			}
		case c == '-' || isDigit(c):
			for end < len(doc) && strings.IndexByte("0123456789+-.eE", doc[end]) >= 0 {
				end++
			}
			was = string(doc[i:end])
			now = onValue(key, was)
		}
		if now == was {
			out = append(out, doc[i:end]...)
		} else {
			out = append(out, quoted(now)...)
		}
		i = end
	}
	return out
}

// jsonString decodes the string that starts at doc[start] and finds its end.
func jsonString(doc []byte, start int) (text string, end int) {
	for end = start + 1; end < len(doc) && doc[end] != '"'; end++ {
		if doc[end] == '\\' {
			end++
		}
	}
	if end >= len(doc) {
		return string(doc[start+1:]), len(doc)
	}
	raw := doc[start+1 : end]
	if bytes.IndexByte(raw, '\\') < 0 || json.Unmarshal(doc[start:end+1], &text) != nil {
		text = string(raw)
	}
	return text, end + 1
}

// quoted is text as a JSON string, without HTML escaped.
func quoted(text string) []byte {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(text) // a string always encodes
	return bytes.TrimSuffix(buf.Bytes(), []byte("\n"))
}
