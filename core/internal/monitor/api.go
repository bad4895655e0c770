package monitor

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
)

// GraphQL and JSON-RPC send every operation to one URL, and answer 200 when it
// fails. This file reads their requests and answers.

const maxOperation = 60

// apiRequest has the fields of both protocols.
type apiRequest struct {
	Query         string `json:"query"`
	OperationName string `json:"operationName"`
	JSONRPC       string `json:"jsonrpc"`
	Method        string `json:"method"`
}

var (
	namedOperation = regexp.MustCompile(`(?:^|[\s}])(?:query|mutation|subscription)\s+(\w+)\s*[({@]`)
	firstField     = regexp.MustCompile(`^(?:\s|#.*\n)*(?:(?:query|mutation|subscription)\s*(?:\([^)]*\))?\s*)?\{\s*(?:\w+\s*:\s*)?(\w+)`)
)

// name is that of the operation or, if it has none, of its first field.
func (r apiRequest) name() string {
	if r.JSONRPC != "" {
		return r.Method
	}
	if r.OperationName != "" {
		return r.OperationName
	}
	for _, pattern := range []*regexp.Regexp{namedOperation, firstField} {
		match := pattern.FindStringSubmatch(r.Query)
		if match != nil {
			return match[1]
		}
	}
	return ""
}

// operationOf reports whether a request is one of GraphQL or JSON-RPC, and names its
// operations if it can.
func operationOf(address string, body []byte) (name string, isAPI bool) {
	path, query, _ := strings.Cut(address, "?")
	requests := []apiRequest{{Query: string(body)}}
	switch {
	case len(body) == 0:
		params, _ := url.ParseQuery(query) // it returns what it could read
		requests = []apiRequest{{Query: params.Get("query"), OperationName: params.Get("operationName")}}
	case json.Valid(body):
		requests = oneOrMany[apiRequest](body)
	}
	var names []string
	for _, r := range requests {
		if r.name() != "" {
			names = append(names, r.name())
		}
	}
	return ax.OneLine(strings.Join(names, ","), maxOperation), names != nil || strings.Contains(path, "graphql")
}

// oneOrMany reads an object or a batch of them, as far as their fields have the right types.
func oneOrMany[T any](data []byte) []T {
	data = bytes.TrimSpace(data)
	if !bytes.HasPrefix(data, []byte("[")) {
		data = fmt.Appendf(nil, "[%s]", data)
	}
	var items []T
	_ = json.Unmarshal(data, &items)
	return items
}

type apiAnswer struct {
	Errors []json.RawMessage `json:"errors"`
	Error  json.RawMessage   `json:"error"`
}

// apiErrorIn returns the first error in an answer, or "".
func apiErrorIn(body []byte) string {
	if !bytes.Contains(body, []byte(`"error`)) {
		return ""
	}
	var errors []json.RawMessage
	for _, answer := range oneOrMany[apiAnswer](body) {
		errors = append(errors, answer.Errors...)
		if len(answer.Error) > 0 && string(answer.Error) != "null" {
			errors = append(errors, answer.Error)
		}
	}
	if errors == nil {
		return ""
	}
	// An error of another shape is given as it is.
	var described struct{ Message string }
	var text string
	_ = json.Unmarshal(errors[0], &described)
	_ = json.Unmarshal(errors[0], &text)
	first := ax.OneLine(cmp.Or(described.Message, text, string(errors[0])), maxExcerpt)
	if len(errors) > 1 {
		return fmt.Sprintf("%s (and %d more)", first, len(errors)-1)
	}
	return first
}
