package recordings

import (
	"bytes"
	"encoding/json"
	"mime"
	"regexp"
	"strings"
)

// JSON scrubs learnt secrets from a JSON document, which stays valid and keeps
// its layout. Anything else is treated as text.
func (r *Redactor) JSON(doc []byte) []byte { return r.secrets().json(doc) }

func (s *secrets) json(doc []byte) []byte {
	if s.empty() || len(doc) == 0 {
		return doc
	}
	if !json.Valid(doc) {
		return []byte(s.text(string(doc)))
	}
	return rewriteJSON(doc, s.text, func(_, value string) string { return s.text(value) })
}

var formLike = regexp.MustCompile(`^[\w.%\[\]+-]+=[^\s&]*(&[^\s&]*)*\s*$`)

// Body hides the parameters of a form, JSON or multipart body that are learnt
// or named like credentials, and scrubs learnt secrets from the rest. Pages
// often send the wrong content type, so the body's own shape counts too.
func (r *Redactor) Body(contentType string, body []byte) []byte {
	if isPicture(body) {
		return body
	}
	s, text := r.secrets(), string(body)
	media, params, _ := mime.ParseMediaType(contentType)
	switch {
	case strings.HasPrefix(media, "multipart/") && params["boundary"] != "":
		text = s.multipart(text, "--"+params["boundary"])
	case strings.HasPrefix(text, "--") && strings.Contains(text, "\r\n"):
		text = s.multipart(text, text[:strings.Index(text, "\r\n")])
	case looksLikeJSON(text):
		return []byte(s.jsonBody(text))
	case media == "application/x-www-form-urlencoded" || formLike.MatchString(text):
		text = replaceParams(text, func(key, value string) (string, bool) {
			with := s.field(key, value)
			return formEscaper.Replace(with), with != value
		})
	}
	return []byte(s.text(text))
}

var formEscaper = strings.NewReplacer("%", "%25", "&", "%26", "+", "%2B", " ", "+", "\n", "%0A", "\r", "%0D")

func looksLikeJSON(text string) bool {
	text = strings.TrimLeft(text, " \t\r\n\ufeff")
	return strings.HasPrefix(text, `"`) || strings.HasPrefix(text, "[") || strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "{{")
}

// field redacts one parameter, whose value may be a document of its own.
func (s *secrets) field(key, value string) string {
	if with, ok := s.param(key, value); ok {
		return with
	}
	if looksLikeJSON(value) && json.Valid([]byte(value)) {
		return s.jsonBody(value)
	}
	return s.text(value)
}

// jsonBody also takes a body that was cut short or has a document a line.
func (s *secrets) jsonBody(text string) string {
	out := rewriteJSON([]byte(text), s.text, s.field)
	if !json.Valid(out) {
		return s.text(string(out))
	}
	return string(out)
}

var partName = regexp.MustCompile(`(?i)[; ]name="?([^"\r\n;]*)`)

func (s *secrets) multipart(text, boundary string) string {
	parts := strings.Split(text, boundary)
	for i, part := range parts {
		head, content, ok := strings.Cut(part, "\r\n\r\n")
		if name := partName.FindStringSubmatch(head); ok && name != nil {
			value := strings.TrimSuffix(content, "\r\n")
			parts[i] = head + "\r\n\r\n" + s.field(name[1], value) + content[len(value):]
		}
	}
	return strings.Join(parts, boundary)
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
