package gate

import (
	"encoding/json"
	"net/url"
	"regexp"
	"strings"
)

// operation is a GraphQL request.
type operation struct {
	Query string
	Name  string
}

// riskyMutation returns the risky name of a GraphQL mutation in a request's body,
// or "". The body may be cut short.
func riskyMutation(body string) string {
	for _, op := range operationsIn(body) {
		names := mutationNames(op.Query)
		if op.Query == "" {
			names = []string{op.Name} // a persisted operation tells no more than its name
		}
		for _, name := range names {
			if isRiskyName(name) {
				return name
			}
		}
	}
	return ""
}

var (
	graphQLName = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	// readingName is how the queries among persisted operations are usually named.
	readingName = regexp.MustCompile(`(?i)^(get|list|fetch|search)|query$`)
)

// isRiskyName takes deleteUser and userDelete, and mergeBranch but not orderDetails:
// a schema is full of nouns that are verbs on a button.
func isRiskyName(name string) bool {
	folded := foldName(name)
	return graphQLName.MatchString(name) && (riskyWords.in(folded) || riskyVerbs.starts(folded) && !nouns.starts(folded))
}

var nouns = words(`order, post, book, checkout, block, reply`)

var (
	queryField = regexp.MustCompile(`"query"\s*:\s*("(?:[^"\\]|\\.)*")`)
	nameField  = regexp.MustCompile(`"operationName"\s*:\s*"(\w+)"`)
)

// operationsIn finds the operations in JSON, a batch, a multipart upload, a form or
// a bare document. It searches rather than parses, since the body may be cut short.
func operationsIn(body string) []operation {
	var found []operation
	for _, match := range queryField.FindAllStringSubmatch(body, -1) {
		var op operation
		if json.Unmarshal([]byte(match[1]), &op.Query) == nil {
			found = append(found, op)
		}
	}
	if len(found) > 0 {
		return found
	}
	for _, match := range nameField.FindAllStringSubmatch(body, -1) {
		if !readingName.MatchString(match[1]) {
			found = append(found, operation{Name: match[1]})
		}
	}
	form, _ := url.ParseQuery(body) // it returns what it could read
	for _, query := range form["query"] {
		found = append(found, operation{Query: query})
	}
	if bareDocument.MatchString(body) {
		found = append(found, operation{Query: body})
	}
	return found
}

var (
	bareDocument = regexp.MustCompile(`^(\s|#.*\n)*(mutation|query|fragment)\b`)
	token        = regexp.MustCompile(`(?s)""".*?"""|"(?:[^"\\]|\\.)*"|#[^\n]*|[$@]?\w+|[{}()]`)
)

// mutationNames lists the names of a document's mutations, and of the fields that
// they call.
func mutationNames(document string) []string {
	var names []string
	var braces, parentheses int
	inMutation := false
	for _, t := range token.FindAllString(document, -1) {
		switch {
		case t == "(":
			parentheses++
		case t == ")":
			parentheses--
		case parentheses > 0 || strings.ContainsAny(t[:1], `"#$@`):
		case t == "{":
			braces++
		case t == "}":
			braces--
			inMutation = inMutation && braces > 0
		case braces == 0 && t == "mutation":
			inMutation = true
		case inMutation && braces <= 1:
			names = append(names, t)
		}
	}
	return names
}
