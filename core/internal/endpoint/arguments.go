package endpoint

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/schema"
	"github.com/pitwall-dev/pitwall/core/internal/secrets"
	"github.com/pitwall-dev/pitwall/recordings"
)

const largestLogged = 1 << 20

// typedNames are the arguments in which servers take text to type.
var typedNames = []string{"text", "value", "prompttext", "password", "input", "content", "commands", "keys", "key"}

// arguments are those of a wrapped call. As with Pitwall's own tools, text to type is
// logged only once its element is known.
type arguments struct {
	raw json.RawMessage
	// onlyReads is true of a call that types nothing.
	onlyReads bool

	mu sync.Mutex
	// shown has what may be logged for each text that has been typed.
	shown map[string]string
}

func readArguments(raw json.RawMessage, onlyReads bool) *arguments {
	if !bytes.HasPrefix(bytes.TrimSpace(raw), []byte("{")) {
		raw = json.RawMessage("{}") // the server says what is wrong
	}
	return &arguments{raw: raw, onlyReads: onlyReads, shown: map[string]string{"": "", "true": "true", "false": "false"}}
}

// walk returns the arguments with each string and number as visit has it. Names are in lower case.
func (a *arguments) walk(visit func(name string, value any) any) any {
	var descend func(name string, value any) any
	descend = func(name string, value any) any {
		switch v := value.(type) {
		case map[string]any:
			for key, item := range v {
				v[key] = descend(strings.ToLower(key), item)
			}
		case []any:
			for i, item := range v {
				v[i] = descend(name, item)
			}
		case string, json.Number:
			return visit(name, v)
		}
		return value
	}
	var all any
	decoder := json.NewDecoder(bytes.NewReader(a.raw))
	decoder.UseNumber()
	_ = decoder.Decode(&all) // it came inside JSON
	return descend("", all)
}

func (a *arguments) stringsUnder(names *regexp.Regexp) []string {
	var found []string
	a.walk(func(name string, value any) any {
		if names.MatchString(name) {
			found = append(found, fmt.Sprint(value))
		}
		return value
	})
	return found
}

// standIn is what is logged for a value.
func (a *arguments) standIn(name string, value any) any {
	text := fmt.Sprint(value)
	isNamedKey := name == "key" && utf8.RuneCountInString(text) > 1
	a.mu.Lock()
	defer a.mu.Unlock()
	shown, wasTyped := a.shown[text]
	switch {
	case wasTyped && shown != text:
		return shown
	case wasTyped || a.onlyReads || isNamedKey || !slices.Contains(typedNames, name):
		return value
	}
	return recordings.Withheld
}

func (a *arguments) logged() json.RawMessage {
	if len(a.raw) > largestLogged {
		return fmt.Appendf(nil, `{"omitted":"%d bytes"}`, len(a.raw))
	}
	return schema.Encode(a.walk(a.standIn))
}

// scrub takes what is not logged out of the server's reply, which may well repeat it.
func (a *arguments) scrub(reply string) string {
	hidden := map[string]string{}
	a.walk(func(name string, value any) any {
		if standIn := a.standIn(name, value); standIn != value {
			hidden[fmt.Sprint(value)] = fmt.Sprint(standIn)
		}
		return value
	})
	return secrets.Hide(reply, hidden)
}

// typedSecrets are all that a wrapped server has typed. Its snapshots show a field's
// value, and the redactor looks for no secret that is a plain word.
type typedSecrets struct {
	mu       sync.Mutex
	standIns map[string]string
}

func (s *typedSecrets) add(value, standIn string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.standIns == nil {
		s.standIns = map[string]string{}
	}
	s.standIns[value] = standIn
}

func (s *typedSecrets) scrub(reply string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return secrets.Hide(reply, s.standIns)
}

// noteTyped tells the call that a command came in what may be logged of a text. field may be nil.
func (e *Endpoint) noteTyped(cmd *command, field *page.Element, text string) {
	if cmd.attempt == nil || field == nil || text == "" {
		return
	}
	shown := text
	if field.Secret != "" {
		shown = e.agent.Engine().Log.Redactor().LearnAs(field.Secret, text, field.Params...)
		e.typed.add(text, shown)
	}
	a := cmd.attempt.arguments
	a.mu.Lock()
	defer a.mu.Unlock()
	a.shown[text] = shown
}
