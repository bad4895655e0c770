package redact

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"mime"
	"net/http"
	"regexp"
	"strings"
	"unicode/utf8"
)

// IsPicture is true of content that redaction cannot read, and must not damage.
func IsPicture(data []byte) bool {
	return strings.HasPrefix(http.DetectContentType(data), "image/") && !utf8.Valid(data)
}

// JSON is Text for a JSON document, which stays valid and keeps its layout.
// Anything else is treated as text.
func (r *Redactor) JSON(doc []byte) []byte {
	text := string(doc)
	asText := r.Text(text)
	// Most documents hold no secret, and one pass shows it unless JSON is nested in them.
	if asText == text && !strings.Contains(text, `\\`) {
		return doc
	}
	if !json.Valid(doc) {
		return []byte(asText)
	}
	return r.jsonDocument(text, r.jsonValue)
}

// jsonDocument passes each value through field.
func (r *Redactor) jsonDocument(doc string, field func(key, value string) string) []byte {
	// Read as text, it also gives away {"name":"token","value":"…"}, and a value
	// whose name comes further on.
	r.hideAll(r.replace(&r.typed, doc), eachNamed)
	before := r.Lessons()
	out := rewriteJSON([]byte(doc), r.Text, field)
	if r.Lessons() != before {
		return EachString(out, r.Known)
	}
	return out
}

func (r *Redactor) jsonValue(key, value string) string {
	if len(value) >= shortestRandom && classOf(key) == token && looksRandom(value) {
		return r.remember(key, value)
	}
	return r.Text(value)
}

var formLike = regexp.MustCompile(`^[\w.%\[\]+-]+=[^\s&]*(&[^\s&]*)*\s*$`)

// Body is Text, and also hides the passwords among the fields of a form, JSON or
// multipart body. Pages often send the wrong content type, so the body's own shape
// counts too.
func (r *Redactor) Body(contentType string, body []byte) []byte {
	if IsPicture(body) {
		return body
	}
	if plain, ok := gunzip(body); ok {
		return r.packedBody(contentType, body, plain)
	}
	return r.plainBody(contentType, body)
}

// gunzip unpacks a body that a page has compressed itself, as analytics do.
func gunzip(body []byte) (plain []byte, ok bool) {
	const largest = 8 << 20
	if !bytes.HasPrefix(body, []byte("\x1f\x8b")) {
		return nil, false
	}
	reader, err := gzip.NewReader(bytes.NewReader(body))
	if err != nil {
		return nil, false
	}
	plain, err = io.ReadAll(io.LimitReader(reader, largest))
	return plain, err == nil && len(plain) < largest
}

// packedBody keeps a compressed body as it came, unless there is a secret in it.
func (r *Redactor) packedBody(contentType string, packed, plain []byte) []byte {
	clean := r.plainBody(contentType, plain)
	if bytes.Equal(clean, plain) {
		return packed
	}
	var out bytes.Buffer
	writer := gzip.NewWriter(&out)
	_, _ = writer.Write(clean) // a buffer takes it all
	_ = writer.Close()
	return out.Bytes()
}

func (r *Redactor) plainBody(contentType string, body []byte) []byte {
	text := string(body)
	media, params, _ := mime.ParseMediaType(contentType)
	switch {
	case strings.HasPrefix(media, "multipart/") && params["boundary"] != "":
		text = r.multipart(text, "--"+params["boundary"])
	case strings.HasPrefix(text, "--") && strings.Contains(text, "\r\n"):
		boundary, _, _ := strings.Cut(text, "\r\n")
		text = r.multipart(text, boundary)
	case looksLikeJSON(text):
		return []byte(r.jsonBody(text))
	case media == "application/x-www-form-urlencoded" || formLike.MatchString(text):
		text = replaceParams(text, r.formField)
	}
	return []byte(r.Text(text))
}

var formEscaper = strings.NewReplacer("%", "%25", "&", "%26", "+", "%2B", " ", "+", "\n", "%0A", "\r", "%0D")

func (r *Redactor) formField(key, value string) (string, bool) {
	if classOf(key) == param {
		r.learnIfRandom(key, value)
	}
	with := r.field(key, value)
	return formEscaper.Replace(with), with != value
}

func looksLikeJSON(text string) bool {
	text = strings.TrimLeft(text, " \t\r\n\ufeff")
	isObject := strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "{{")
	return isObject || strings.HasPrefix(text, `"`) || strings.HasPrefix(text, "[")
}

// field redacts one field of a body, whose value may be a document of its own.
func (r *Redactor) field(key, value string) string {
	if standIn, ok := r.typedParam(key, value); ok {
		return standIn
	}
	if c := classOf(key); isCredential(c, value) {
		if c != token {
			key = ""
		}
		return r.standInFor(key, value)
	}
	if looksLikeJSON(value) && json.Valid([]byte(value)) {
		return r.jsonBody(value)
	}
	return r.Text(value)
}

// jsonBody also takes a body that was cut short or has a document a line.
func (r *Redactor) jsonBody(text string) string {
	out := r.jsonDocument(text, r.field)
	if !json.Valid(out) {
		return r.Text(string(out))
	}
	return string(out)
}

var partName = regexp.MustCompile(`(?i)[; ]name="?([^"\r\n;]*)`)

func (r *Redactor) multipart(text, boundary string) string {
	parts := strings.Split(text, boundary)
	for i, part := range parts {
		head, content, ok := strings.Cut(part, "\r\n\r\n")
		name := partName.FindStringSubmatch(head)
		if ok && name != nil {
			value := strings.TrimSuffix(content, "\r\n")
			parts[i] = head + "\r\n\r\n" + r.field(name[1], value) + content[len(value):]
		}
	}
	return strings.Join(parts, boundary)
}
