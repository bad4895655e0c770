package tools

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/origins"
)

// stateFile is the text of a saved state. Its errors name a line, and quote no value.
type stateFile struct {
	name string
	text []byte
}

func newStateFile(name string, data []byte) stateFile {
	// The decoder replaces what it cannot read. PowerShell writes UTF-16.
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return stateFile{name: name, text: text}
}

// read checks the whole file, so that nothing is loaded from a broken one.
func (f stateFile) read() (savedState, error) {
	var state savedState
	err := json.Unmarshal(f.text, &state)
	syntax, isSyntax := errors.AsType[*json.SyntaxError](err)
	mistyped, isMistyped := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case isSyntax:
		return state, invalid("%s is not JSON: %v.", f.placeAt(syntax.Offset), syntax)
	case isMistyped && mistyped.Field != "":
		return state, invalid("%s: %s must be %s.", f.placeAt(mistyped.Offset), mistyped.Field, jsonKindOf(mistyped.Type))
	case err != nil, state.Cookies == nil && state.Origins == nil:
		return state, invalid("%s is not a saved state: JSON with cookies and origins.", f.placeOf(""))
	case state.Version > stateVersion:
		return state, invalid("%s has version %d; this Pitwall reads up to %d.", f.placeOf("/version"), state.Version, stateVersion)
	}
	for i, cookie := range state.Cookies {
		if cookie.Domain == "" || cookie.Name+cookie.Value == "" {
			return state, invalid("%s: a cookie needs a name and a domain.", f.placeOf(fmt.Sprint("/cookies/", i)))
		}
	}
	for i, o := range state.Origins {
		state.Origins[i].Origin = origins.Of(o.Origin)
		if state.Origins[i].Origin == "" {
			return state, invalid("%s: origin must be one such as https://example.com.", f.placeOf(fmt.Sprint("/origins/", i)))
		}
	}
	return state, nil
}

func jsonKindOf(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Int:
		return "a whole number"
	case reflect.Slice:
		return "a list"
	case reflect.Struct:
		return "an object"
	}
	return "a number"
}

// placeAt names the line of the last byte before an offset.
func (f stateFile) placeAt(offset int64) string {
	before := f.text[:max(min(int(offset), len(f.text))-1, 0)]
	return fmt.Sprintf("%s line %d", ax.Quote(f.name), 1+bytes.Count(before, []byte("\n")))
}

// placeOf names the line on which the value at a JSON pointer begins.
func (f stateFile) placeOf(pointer string) string {
	decoder := jsontext.NewDecoder(bytes.NewReader(f.text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for {
		_, err := decoder.ReadToken()
		if err != nil || strings.EqualFold(string(decoder.StackPointer()), pointer) {
			return f.placeAt(decoder.InputOffset())
		}
	}
}
