package recordings

import (
	"sync"

	"github.com/pitwall-dev/pitwall/recordings/internal/redact"
)

// Redactor removes secrets from what is about to be logged or sent. It hides
// those that it is told of, and those that it finds: a random value under a telling
// name, or a value of a known shape, such as a JWT. A found one is remembered as a
// secret of that name. It is safe for concurrent use, and the zero value knows no
// secrets yet.
type Redactor struct {
	// A pointer keeps the type comparable, as it was released.
	inner *redact.Redactor
	begin sync.Once
}

func (r *Redactor) all() *redact.Redactor {
	r.begin.Do(func() { r.inner = new(redact.Redactor) })
	return r.inner
}

// Learn makes {{secret:NAME}} stand in for a value. params are the name and id
// of the field that it was typed into: request parameters of those names are
// redacted from now on, as is any parameter that has just this value. A value
// of eight or more characters that is not a plain word is scrubbed everywhere.
// A name that other values travel under too, such as token or value, is not taken
// as a parameter's. With an empty name the value becomes [redacted].
func (r *Redactor) Learn(name, value string, params ...string) { r.all().Learn(name, value, params...) }

// LearnAs is Learn for a value that has no name yet. It names the value KIND, or
// KIND_2 if that is taken, and returns its stand-in.
//
// Deprecated: This is Pitwall's own wiring; use Learn.
func (r *Redactor) LearnAs(kind, value string, params ...string) string {
	return r.all().LearnTyped(kind, value, params...)
}

// Secrets returns the values that it knows, by name.
//
// Deprecated: This is Pitwall's own wiring, for replaying a run that is still going on.
func (r *Redactor) Secrets() map[string]string { return r.all().Named() }

// Text scrubs secrets from text.
func (r *Redactor) Text(text string) string { return r.all().Text(text) }

// Learnt scrubs from text or JSON only the secrets that were given to Learn. It is
// for a reader who has asked for a page's token on purpose.
//
// Deprecated: This is Pitwall's own wiring; use Text or JSON.
func (r *Redactor) Learnt(data []byte) []byte { return redact.EachString(data, r.all().Typed) }

// URL is Text for a whole URL, which can still be parsed afterwards.
func (r *Redactor) URL(address string) string { return r.all().URL(address) }

// Headers returns a copy of headers without cookies, authorization and tokens.
func (r *Redactor) Headers(headers map[string]string) map[string]string {
	return r.all().Headers(headers)
}

// JSON scrubs secrets from a JSON document, which stays valid and keeps its
// layout. Anything else is treated as text. In a Layout it also finds a known
// secret that lies across runs.
func (r *Redactor) JSON(doc []byte) []byte { return r.all().JSON(r.acrossRuns(doc)) }

// Body is Text, and also hides the passwords among the fields of a form, JSON or
// multipart body.
func (r *Redactor) Body(contentType string, body []byte) []byte {
	return r.all().Body(contentType, body)
}
