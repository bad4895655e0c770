package wire

import (
	"errors"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"github.com/pitwall-dev/pitwall/cdp"
)

// Decode returns the payload of e if it is an event of the given kind.
func Decode[E any](e cdp.Event, kind proto.Event[E]) (*E, bool) {
	if e.Method != kind.Method {
		return nil, false
	}
	payload := new(E)
	if len(e.Params) == 0 {
		return payload, true
	}
	return payload, unmarshal(e.Params, payload) == nil
}

// Route joins one kind of event to a method of T.
type Route[T any] struct {
	method  string
	deliver func(receiver T, e cdp.Event)
}

// On makes a route. The handler is usually a method expression, as in
// On(page.FrameNavigated, (*Frames).navigated).
func On[T, E any](kind proto.Event[E], handle func(receiver T, session string, event *E)) Route[T] {
	deliver := func(receiver T, e cdp.Event) {
		if payload, ok := Decode(e, kind); ok {
			handle(receiver, e.Session, payload)
		}
	}
	return Route[T]{method: kind.Method, deliver: deliver}
}

// Router is a table of routes, with one for each kind of event.
type Router[T any] map[string]func(receiver T, e cdp.Event)

// NewRouter makes a table of routes.
func NewRouter[T any](routes ...Route[T]) Router[T] {
	router := Router[T]{}
	for _, route := range routes {
		router[route.method] = route.deliver
	}
	return router
}

// Handle runs the event's handler on the caller's goroutine, and reports
// whether it has one. Other events are not decoded.
func (r Router[T]) Handle(receiver T, e cdp.Event) bool {
	deliver, ok := r[e.Method]
	if ok {
		deliver(receiver, e)
	}
	return ok
}

var lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// unmarshal reads as much of a message as fits its type. Unknown fields and
// unknown enum values never fail; a field of an unexpected type stays zero.
func unmarshal[T any](data []byte, into *T) error {
	if json.Unmarshal(data, into, lenient) == nil {
		return nil
	}
	// Some of cdproto's types decode themselves, without our options, and so
	// refuse the lone surrogates that pages put into any string. Formatting
	// replaces those with U+FFFD.
	repaired, err := jsontext.AppendFormat(nil, data, lenient)
	if err != nil {
		return err
	}
	*into = *new(T)
	err = json.Unmarshal(repaired, into, lenient, jsonv1.ReportErrorsWithLegacySemantics(true))
	if _, mistyped := errors.AsType[*jsonv1.UnmarshalTypeError](err); mistyped {
		return nil
	}
	return err
}
