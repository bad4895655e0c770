package flow

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings/internal/fact"
	"github.com/pitwall-dev/pitwall/recordings/internal/loose"
)

// Wording writes what was seen in one run as the flow that should hold in every
// run: with variables for their values, and * for times, ids and secrets.
type Wording struct {
	Base string
	Vars Vars
}

// longestText is as much of a line as an expectation quotes, in bytes.
const longestText = 160

// star stands in for the page's own stars while volatile parts become *.
const star = "\U000FFFFD"

func (w Wording) mask(text string) string {
	text = loose.Content(strings.ReplaceAll(text, "*", star), w.Base)
	return strings.ReplaceAll(slashedMask.ReplaceAllString(text, "*"), star, `\*`)
}

// slashedMask is a mask after a backslash, which would read as a star of the page's.
var slashedMask = regexp.MustCompile(`\\+\*`)

// Whole is the pattern for all of a text. One that is long, or was cut, ends in *.
func (w Wording) Whole(text string) string {
	start, cut := firstWords(tidy(text))
	if cut {
		return strings.TrimRight(w.Vars.abstract(start, w.mask), `\`) + "*"
	}
	return w.Vars.abstract(start, w.mask)
}

var looseEnds = regexp.MustCompile(`^(\*( |$))+|( \*)+$`)

// Words is the pattern for a text that may have others around it.
func (w Wording) Words(text string) string {
	start, cut := firstWords(tidy(text))
	if cut && !strings.HasPrefix(tidy(text), start+" ") {
		return w.Whole(text) // it was cut within its first word
	}
	return strings.TrimSpace(looseEnds.ReplaceAllString(w.Vars.abstract(start, w.mask), ""))
}

// firstWords shortens a text to whole words. It also drops numbers at the cut,
// which may be half of a date that would then not be masked.
func firstWords(text string) (start string, cut bool) {
	if len(text) <= longestText && !strings.HasSuffix(text, "…") {
		return text, false
	}
	start = strings.ToValidUTF8(strings.TrimSuffix(text[:min(len(text), longestText)], "…"), "")
	words := strings.Fields(start)
	for len(words) > 1 {
		words = words[:len(words)-1]
		if !strings.ContainsAny(words[len(words)-1], "0123456789") {
			break
		}
	}
	return strings.Join(words, " "), true
}

// Message is the pattern for a console message, less the place where it was logged.
func (w Wording) Message(text string) string {
	headline, _, _ := strings.Cut(text, "\n")
	place := sourcePosition.FindString(headline)
	pattern := w.Whole(strings.TrimSuffix(headline, place))
	if place != "" && !strings.HasSuffix(pattern, "*") {
		pattern += "*"
	}
	return pattern
}

var sourcePosition = regexp.MustCompile(`\s*\([^()\s]*:\d+[^()]*\)$`)

// Element is the pattern for a node, with its value and the states that differ from was.
func (w Wording) Element(node, was fact.Node) ElementPattern {
	p := ElementPattern{Role: node.Role, Name: w.Whole(node.Text())}
	if node.Value != was.Value {
		p.Value = new(w.Whole(node.Value))
	}
	now := StatesOf(node)
	before := StatesOf(was)
	for _, state := range States {
		has := slices.Contains(now, state)
		had := slices.Contains(before, state)
		if has && !had {
			p.With = append(p.With, state)
		}
		if had && !has && state != "expanded" && state != "collapsed" {
			p.Without = append(p.Without, state)
		}
	}
	return p
}

var readable = strings.NewReplacer("%2F", "/", "%2f", "/", "%3A", ":", "%2C", ",", "%40", "@")

// URL is the pattern for an address, without parameters that could be anything.
func (w Wording) URL(address string) string {
	rest, fragment, _ := strings.Cut(loose.Short(address, w.Base), "#")
	path, query, _ := strings.Cut(rest, "?")
	origin := loose.Origin(path)
	pattern := origin + w.addressPart(strings.TrimPrefix(path, origin), false)
	var pairs []string
	for pair := range strings.SplitSeq(query, "&") {
		key, value, _ := strings.Cut(pair, "=")
		value = w.addressPart(value, true)
		if value != "" && !strings.Contains(value, "*") && loose.Path(key) == key && len(value) < longestText {
			pairs = append(pairs, escapeDollars(key)+"="+value)
		}
	}
	if len(pairs) > 0 {
		pattern += "?" + strings.Join(pairs, "&")
	}
	fragment = w.addressPart(fragment, false)
	if !Vacuous(fragment) {
		pattern += "#" + fragment
	}
	return pattern
}

var trailingNumber = regexp.MustCompile(`([-_])\d+\b`)

func (w Wording) addressPart(part string, inQuery bool) string {
	plain := part
	if inQuery {
		plain = strings.ReplaceAll(part, "+", " ")
	}
	plain = unescaped(plain)
	if inQuery && loose.Origin(plain) != "" {
		return "*" // it would name the server of this run
	}
	if !strings.ContainsAny(plain, "&#?%+*\n") {
		part = plain
	}
	return w.Vars.abstract(readable.Replace(part), func(text string) string {
		text = loose.Path(text)
		if inQuery {
			return strings.ReplaceAll(text, " ", "+")
		}
		return strings.ReplaceAll(trailingNumber.ReplaceAllString(text, "$1*"), " ", "%20")
	})
}

// Request is the pattern for a request. Its parameters are left out: they are
// the page's business, and its content shows whether they were right.
func (w Wording) Request(method, address, status string) string {
	path, _, _ := strings.Cut(address, "?")
	path, _, _ = strings.Cut(path, "#")
	if status == "304" {
		status = "200"
	}
	return RequestPattern{Method: method, URL: w.URL(path), Status: status}.String()
}

// Args are a call's arguments with variables, and with addresses relative to the base.
func (w Wording) Args(args map[string]any) map[string]any {
	return mapTexts(args, "", func(path, text string) string {
		name := path[strings.LastIndex(path, ".")+1:]
		switch {
		case name == "action", name == "key", name == "direction", name == "button":
			return text
		case name == "url":
			return w.addressArg(text)
		case path == "origin" && text == w.Base:
			return "/"
		case slices.Contains(targetArgs, name):
			return w.targetArg(text)
		case name == "until" && w.Base != "":
			text = strings.Replace(text, "url="+w.Base, "url=", 1)
		}
		return w.Vars.abstract(text, keep)
	}).(map[string]any)
}

func keep(text string) string { return text }

func (w Wording) addressArg(address string) string {
	short := loose.Short(address, w.Base)
	if short == address {
		short = cmp.Or(onBase("http://"+address, w.Base), address) // an agent may leave out the scheme
	}
	path, query, hasQuery := strings.Cut(short, "?")
	if !hasQuery {
		return w.Vars.abstract(path, keep)
	}
	escaped := Vars{}
	for name, value := range w.Vars {
		escaped[name] = inAddress(value, "?")
	}
	return w.Vars.abstract(path, keep) + "?" + escaped.abstract(strings.ReplaceAll(query, "%20", "+"), keep)
}

func onBase(address, base string) string {
	if base == "" || loose.Origin(address) != base {
		return ""
	}
	return loose.Short(address, base)
}

var namePart = regexp.MustCompile(quotedText + `|^text=.*|\$`)

// targetArg puts variables into a target's names only, never its role or selector.
func (w Wording) targetArg(target string) string {
	return namePart.ReplaceAllStringFunc(target, func(part string) string {
		if part == "$" {
			return "$$"
		}
		return w.Vars.abstract(part, keep)
	})
}

// Target is a target with those variables that the one it replaces had.
func (w Wording) Target(target, old string) string {
	return Wording{Vars: w.Vars.usedIn(old)}.targetArg(target)
}

// Filled returns an expectation as it reads once its variables have their values.
func (w Wording) Filled(e Expectation) (Expectation, error) {
	value, err := w.Vars.fill(e.Value, e.Kind.spelling())
	// The page shows a secret's value, which no flow holds.
	e.Value = SecretForm.ReplaceAllString(value, "*")
	return e, err
}
