package flow

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Vars are values by name. A flow says $name or ${name} for one, and $$ for a dollar sign.
type Vars map[string]string

var (
	varName   = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	reference = regexp.MustCompile(`\$\$|\$[A-Za-z_]\w*|\$\{[A-Za-z_]\w*\}`)
	// SecretForm is how a flow and a recording name a secret.
	SecretForm = regexp.MustCompile(`\{\{secret:([\w.-]+)\}\}`)
)

// CheckVarName refuses a name that $name could not stand for.
func CheckVarName(name string) error {
	if !varName.MatchString(name) {
		return fmt.Errorf("%q cannot name a variable: use letters, digits and _, and no digit first", name)
	}
	return nil
}

// spelling writes a variable's value as the text around it needs, given the text before it.
type spelling func(value, before string) string

func asItIs(value, _ string) string { return value }

func inPattern(value, _ string) string { return Literal(value) }

func inQuotes(value, before string) string {
	if strings.Count(strings.ReplaceAll(before, `\"`, ""), `"`)%2 == 0 {
		return value
	}
	return quoteEscaper.Replace(value)
}

func inAddress(value, before string) string {
	if !strings.Contains(before, "?") || SecretForm.MatchString(value) {
		return value
	}
	return url.QueryEscape(value)
}

func (k Kind) spelling() spelling {
	switch k {
	case URL, Request:
		return inAddress
	case Element, NoElement:
		return func(value, before string) string { return inQuotes(Literal(value), before) }
	}
	return inPattern
}

// targetArgs are the arguments that name elements.
var targetArgs = []string{"target", "from", "to", "then_click", "click_first"}

func spellingOfArg(path string) spelling {
	name := path[strings.LastIndex(path, ".")+1:]
	switch {
	case name == "url":
		return inAddress
	case slices.Contains(targetArgs, name):
		return inQuotes
	}
	return asItIs
}

// fill replaces the references in a text.
func (v Vars) fill(text string, spell spelling) (string, error) {
	var filled strings.Builder
	done := 0
	for _, span := range reference.FindAllStringIndex(text, -1) {
		filled.WriteString(text[done:span[0]])
		done = span[1]
		name := strings.Trim(text[span[0]:span[1]], "${}")
		value, known := v[name]
		switch {
		case name == "":
			filled.WriteString("$")
		case known:
			filled.WriteString(spell(value, text[:span[0]]))
		default:
			return "", fmt.Errorf("$%s is not among the flow's vars; declare it there, or write $$ for a dollar sign", name)
		}
	}
	return filled.String() + text[done:], nil
}

// usedIn returns the variables that a text refers to.
func (v Vars) usedIn(text string) Vars {
	used := Vars{}
	for _, ref := range reference.FindAllString(text, -1) {
		name := strings.Trim(ref, "${}")
		if name != "" {
			used[name] = v[name]
		}
	}
	return used
}

// Variables stand in private characters while a text is masked and escaped.
const firstMarker = '\U000F0000'

// abstract is the reverse of fill: it puts references in place of the variables'
// values, where those are whole words. finish is applied to the text around them.
func (v Vars) abstract(text string, finish func(string) string) string {
	names := slices.SortedFunc(maps.Keys(v), func(a, b string) int { return cmp.Or(len(v[b])-len(v[a]), cmp.Compare(a, b)) })
	for i, name := range names {
		text = replaceWords(text, v[name], string(firstMarker+rune(i)))
	}
	text = escapeDollars(finish(text))
	for i, name := range names {
		marker := string(firstMarker + rune(i))
		text = regexp.MustCompile(marker+`(\w)`).ReplaceAllString(text, "$${"+name+"}$1")
		text = strings.ReplaceAll(text, marker, "$"+name)
	}
	return text
}

var ambiguousDollar = regexp.MustCompile(`\$+[A-Za-z_{\x{F0000}-\x{FFFFD}]|\$\$+`)

func escapeDollars(text string) string {
	return ambiguousDollar.ReplaceAllStringFunc(text, func(run string) string { return strings.ReplaceAll(run, "$", "$$") })
}

// replaceWords leaves the names of secrets alone.
func replaceWords(text, words, with string) string {
	if strings.TrimSpace(words) == "" {
		return text
	}
	form := wordsOf(Literal(words))
	var out strings.Builder
	for {
		found := form.FindStringSubmatchIndex(text)
		if found == nil {
			return out.String() + text
		}
		out.WriteString(text[:found[2]])
		if strings.HasSuffix(out.String(), "{{secret:") || strings.HasSuffix(out.String(), "{{") {
			out.WriteString(text[found[2]:found[3]])
		} else {
			out.WriteString(with)
		}
		text = text[found[3]:]
	}
}

// mapTexts returns arguments with each of their strings converted.
func mapTexts(value any, path string, convert func(path, text string) string) any {
	child := func(name string) string { return strings.TrimPrefix(path+"."+name, ".") }
	switch value := value.(type) {
	case string:
		return convert(path, value)
	case map[string]any:
		object := make(map[string]any, len(value))
		for _, name := range slices.Sorted(maps.Keys(value)) {
			object[name] = mapTexts(value[name], child(name), convert)
		}
		return object
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = mapTexts(item, child(strconv.Itoa(i)), convert)
		}
		return items
	}
	return value
}
