package recordings

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings/internal/fact"
	"github.com/pitwall-dev/pitwall/recordings/internal/loose"
)

// How much of a page's texts goes into a line.
const (
	nameInLine    = 60
	urlInLine     = 160
	messageInLine = 300
)

// Failed is true for an error status, for an answer that carries API errors, and for
// any failure but "cancelled", which is that of a request that the page itself gave up.
func (x Exchange) Failed() bool {
	return x.Status >= 400 || x.APIError != "" || (x.Failure != "" && x.Failure != "cancelled")
}

// Label names the request on one safe line: POST /graphql GetCustomer. The URL
// loses its origin if that is the given one.
func (x Exchange) Label(origin string) string {
	address := fact.OneLine(loose.Short(x.URL, origin), urlInLine)
	return strings.TrimSpace(fact.OneLine(x.Method, nameInLine) + " " + address + " " + fact.OneLine(x.Operation, nameInLine))
}

// Result says on one safe line what came of the request: 500, or 200 with errors:
// "customer not found". It is empty while there is no answer.
func (x Exchange) Result() string {
	failure := fact.OneLine(x.Failure, messageInLine)
	switch {
	case x.Status == 0:
		return failure
	case x.APIError != "":
		return strconv.Itoa(x.Status) + " with errors: " + fact.Quote(x.APIError, messageInLine)
	}
	return strings.TrimSpace(strconv.Itoa(x.Status) + " " + failure)
}

// Incidental is true of what the browser asks for on its own account: a preflight, or
// the icon of a tab.
func (r *Request) Incidental() bool {
	address, _, _ := strings.Cut(r.URL, "?")
	name := path.Base(address)
	switch r.Type {
	case "Preflight":
		return true
	case "Document", "Fetch", "XHR":
		return false
	case "Other":
		if slices.Contains([]string{".ico", ".png", ".svg"}, path.Ext(name)) {
			return true
		}
	}
	return strings.Contains(name, "favicon")
}

// ReadableBody is a body as a person would read it: a multipart form becomes a line for
// each field, and anything else stays as it is.
func ReadableBody(body []byte) []byte { return fact.ReadableBody(body) }
