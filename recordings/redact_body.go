package recordings

import (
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
