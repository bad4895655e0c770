// Package script is the typed facade of the page scripts. Each function here
// stands for one function of js/api.js and returns the call, which a document
// then runs. No other Go code spells out script text or a function's name.
package script

import (
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/page/problem"
)

// World is the name of the isolated world that Pitwall's scripts run in.
const World = "pitwall"

// Sources are the scripts that a browser's pages get.
type Sources struct {
	// Isolated is js/api.js with all that it imports.
	Isolated string
	// These, from js/pageworld, run in the page's own world.
	Hook, Probe, Value, Data, Source string
}

// Call is a call of a page script's function that gives an R.
type Call[R any] struct {
	function string
	request  any
	long     bool
}

// None is the result of a function that gives nothing of use.
type None = any

// Request is a Call whose result is not needed.
type Request interface{ Expression() string }

func call[R any](function string, request any) Call[R] {
	return Call[R]{function: function, request: request}
}

func longCall[R any](function string, request any) Call[R] {
	return Call[R]{function: function, request: request, long: true}
}

// IsLong is true of a call that can take seconds on a huge page, which has not hung for that.
func (c Call[R]) IsLong() bool { return c.long }

// Expression makes the call when it is evaluated in the isolated world. The
// request is inlined because Chrome would compile each argument of a function
// as a script of its own.
func (c Call[R]) Expression() string {
	argument, _ := json.Marshal(c.request, jsontext.AllowInvalidUTF8(true)) // plain data
	return fmt.Sprintf("pitwall.call(%q, %s)", c.function, argument)
}

// Decode reads the value of the call's expression. The error is a
// *problem.Refusal if the script refused.
func (c Call[R]) Decode(value string) (R, error) {
	var answer struct {
		Value   R          `json:"value"`
		Code    fault.Code `json:"code"`
		Message string     `json:"message"`
	}
	if err := json.Unmarshal([]byte(value), &answer, jsontext.AllowInvalidUTF8(true)); err != nil {
		return answer.Value, fmt.Errorf("reading the page script's answer: %w", err)
	}
	if answer.Code != "" {
		return answer.Value, &problem.Refusal{Code: answer.Code, Predicate: ax.Plain(answer.Message)}
	}
	return answer.Value, nil
}

// Key is how the scripts of one document name an element. Zero names none.
type Key = int

// args is the request of a function whose Go parameters say all about it.
type args = map[string]any

// about is the request of a function that takes one element, or the page if key is zero.
func about(key Key) args {
	if key == 0 {
		return args{}
	}
	return args{"id": key}
}
