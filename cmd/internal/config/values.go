package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/net/http/httpguts"

	"github.com/pitwall-dev/pitwall/core"
)

// value is where a setting is stored. Relative paths start at base.
type value interface {
	set(s, base string) error
	// String is the value in a form that its variable accepts.
	String() string
}

// cleaner checks a string and returns its usual form.
type cleaner func(s, base string) (string, error)

type text struct {
	to    *string
	clean cleaner
}

func (v text) String() string { return *v.to }
func (v text) set(s, base string) (err error) {
	s = strings.TrimSpace(s)
	if v.clean != nil {
		if s == "" {
			return errors.New("it is empty")
		}
		s, err = v.clean(s, base)
	}
	*v.to = s
	return err
}

type toggle struct{ to *bool }

func (v toggle) String() string { return strconv.FormatBool(*v.to) }
func (v toggle) set(s, _ string) error {
	switch strings.ToLower(strings.TrimSpace(s)) {
	case "true", "1", "yes", "on":
		*v.to = true
	case "false", "0", "no", "off":
		*v.to = false
	default:
		return fmt.Errorf("%q is neither true nor false", s)
	}
	return nil
}

type port struct{ to *int }

func (v port) String() string { return strconv.Itoa(*v.to) }
func (v port) set(s, _ string) error {
	n, err := strconv.ParseUint(strings.TrimSpace(s), 10, 16)
	if err != nil {
		return fmt.Errorf("%q is not a port from 0 to 65535", s)
	}
	*v.to = int(n)
	return nil
}

type duration struct {
	to     *time.Duration
	zeroOK bool
}

func (v duration) String() string { return v.to.String() }
func (v duration) set(s, _ string) error {
	d, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(s, " ", "")))
	if err != nil {
		// A bare number could be seconds or milliseconds, so it is not guessed.
		return fmt.Errorf("%q is not a duration with a unit, such as 50s or 2m", s)
	}
	if d < 0 || d == 0 && !v.zeroOK {
		return fmt.Errorf("%q is too short", s)
	}
	*v.to = d
	return nil
}

// list is a repeatable setting. split divides its variable into items.
type list struct {
	to    *[]string
	split func(string) []string
	clean cleaner
}

func (v list) String() string {
	if len(*v.to) == 0 {
		return ""
	}
	data, _ := json.Marshal(*v.to) // strings always encode
	return string(data)
}

func (v list) set(s, base string) error {
	var item string
	if err := (text{to: &item, clean: v.clean}).set(s, base); err != nil {
		return err
	}
	if item == "" {
		return errors.New("it is empty")
	}
	*v.to = append(*v.to, item)
	return nil
}

// items reads a variable: a JSON array, or the setting's own separators.
func (v list) items(s string) []string {
	var items []string
	if json.Unmarshal([]byte(s), &items) == nil {
		return items
	}
	return slices.DeleteFunc(v.split(s), func(item string) bool { return strings.TrimSpace(item) == "" })
}

func splitOn(separators string) func(string) []string {
	return func(s string) []string {
		return strings.FieldsFunc(s, func(r rune) bool { return strings.ContainsRune(separators, r) })
	}
}

var nextFlag = regexp.MustCompile(`[\s,]+--`)

// splitFlags splits before each "--", as values may hold spaces and commas.
func splitFlags(s string) []string {
	return strings.Split(nextFlag.ReplaceAllString(s, "\x00--"), "\x00")
}

func oneOf(choices ...string) cleaner {
	return func(s, _ string) (string, error) {
		if lower := strings.ToLower(s); slices.Contains(choices, lower) {
			return lower, nil
		}
		return "", fmt.Errorf("%q is not one of %s", s, strings.Join(choices, ", "))
	}
}

// plainName leaves the length to its caller: a counted repeat of these classes
// takes milliseconds and megabytes to compile, in every process.
var plainName = regexp.MustCompile(`^[\pL\pN][\pL\pN._-]*$`)

func workbenchName(s, _ string) (string, error) {
	if !plainName.MatchString(s) || utf8.RuneCountInString(s) > 64 {
		return "", fmt.Errorf("%q is not a name: use up to 64 letters, digits, dots, dashes and underscores", s)
	}
	return s, nil
}

// program leaves a bare name for the PATH to find.
func program(s, base string) (string, error) {
	if !strings.ContainsAny(s, `/\`) {
		return s, nil
	}
	return absolute(s, base)
}

func rule(s, _ string) (string, error) { return s, core.Options{Rules: []string{s}}.Validate() }

func origin(s, _ string) (string, error) {
	return s, core.Options{AllowOrigins: []string{s}}.Validate()
}

func header(s, _ string) (string, error) {
	name, value, ok := strings.Cut(s, ":")
	name = strings.TrimSpace(name)
	if !ok || !httpguts.ValidHeaderFieldName(name) {
		// The text may be a credential, so it is not repeated.
		return "", errors.New(`a header is written "Name: value"`)
	}
	return name + ": " + strings.TrimSpace(value), nil
}
