package ax

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

// Target is a parsed target. Exactly one of Ref, Role, Text, Point and CSS is set.
type Target struct {
	Ref string `json:"-"`
	// Role comes with Name, and may come with the Context to look in.
	Role    string `json:"role,omitempty"`
	Name    string `json:"name,omitempty"`
	Context string `json:"context,omitempty"`
	Text    string `json:"text,omitempty"`
	Point   *Point `json:"-"`
	CSS     string `json:"css,omitempty"`
}

// Point is a place in a viewport, in CSS pixels.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

var (
	// A ref may come with its brackets, or with the rest of its line.
	refForm   = regexp.MustCompile(`^(?:(?:ref=|@)?(e\d{1,15})|\[(e\d{1,15})\](?: .*)?)$`)
	pointForm = regexp.MustCompile(`^(-?\d{1,9}(?:\.\d+)?)\s*,\s*(-?\d{1,9}(?:\.\d+)?)$`)
	roleForm  = regexp.MustCompile(`^([A-Za-z]+)\s+(?:"((?:[^"\\]|\\.)+)"|'(.+)')(?:\s+guessed)?(?:\s+in\s+([a-z]+ ".*"))?$`)
	escape    = regexp.MustCompile(`\\.`)
	// A ref may be narrowed to some words in its text.
	phraseForm = regexp.MustCompile(`^\[?(e\d{1,15})\]? +(text=.+)$`)
)

// ParseTarget reads one of the forms that a target takes.
func ParseTarget(text string) (Target, error) {
	text = strings.TrimSpace(text)
	phrase := phraseForm.FindStringSubmatch(text)
	if phrase != nil {
		target, err := ParseTarget(phrase[2])
		target.Ref = phrase[1]
		return target, err
	}
	ref := refForm.FindStringSubmatch(text)
	if ref != nil {
		return Target{Ref: ref[1] + ref[2]}, nil
	}
	point := pointForm.FindStringSubmatch(text)
	if point != nil {
		x, _ := strconv.ParseFloat(point[1], 64) // the pattern admits only numbers
		y, _ := strconv.ParseFloat(point[2], 64)
		return Target{Point: &Point{X: x, Y: y}}, nil
	}
	named := roleForm.FindStringSubmatch(text)
	if named != nil {
		return Target{Role: strings.ToLower(named[1]), Name: unescape(named[2]) + named[3], Context: named[4]}, nil
	}
	var target Target
	rest, isText := strings.CutPrefix(text, "text=")
	if isText {
		rest = strings.TrimSpace(rest)
		if len(rest) > 1 && rest[0] == '"' && rest[len(rest)-1] == '"' {
			rest = unescape(rest[1 : len(rest)-1])
		}
		target.Text = rest
	} else {
		target.CSS = strings.TrimPrefix(text, "css=")
	}
	if target == (Target{}) {
		return target, fault.New(fault.InvalidArgs, `The target is empty. Give a ref (e12), button "Save", text=Sign in, a point (120,340) or CSS.`)
	}
	return target, nil
}

func unescape(text string) string {
	return escape.ReplaceAllStringFunc(text, func(pair string) string {
		if pair == `\n` {
			return "\n"
		}
		return pair[1:]
	})
}
