package recordings

import (
	"bytes"
	"encoding/json"
	"strings"
)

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
			key, outer = outer[len(outer)-1], outer[:len(outer)-1]
		case c == '"':
			was, end = jsonString(doc, i)
			if !bytes.HasPrefix(bytes.TrimLeft(doc[end:], " \t\r\n"), []byte(":")) {
				now = onValue(key, was)
				break
			}
			key, now = was, onKey(was)
			// Whatever is under "password" is part of it: {"old":…,"new":…}.
			if n := len(outer); n > 0 && outer[n-1] != "" && passwordKey.MatchString(words(outer[n-1])) {
				key = outer[n-1]
			}
		case c == '-' || c >= '0' && c <= '9':
			for end < len(doc) && strings.IndexByte("0123456789+-.eE", doc[end]) >= 0 {
				end++
			}
			was = string(doc[i:end])
			now = onValue(key, was)
		}
		if now == was {
			out = append(out, doc[i:end]...)
		} else {
			out = append(out, marshal(now)...)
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

// marshal encodes v without escaping HTML. It returns nil if v does not encode.
func marshal(v any) []byte {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	if enc.Encode(v) != nil {
		return nil
	}
	return bytes.TrimSuffix(buf.Bytes(), []byte("\n"))
}
