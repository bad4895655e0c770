package sources

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
)

// Markup is an element as the page has it now.
type Markup struct {
	Tag        string            `json:"tag"`
	Attributes map[string]string `json:"attributes"`
	// Text is the start of its text.
	Text string `json:"text"`
}

// telling are the attributes that frameworks pass to the page as they were written.
var telling = regexp.MustCompile(`^(id|class|type|name|role|placeholder|aria-label|data-.+)$`)

// findInTemplates returns the place of the one tag in files that can have made the
// element, or nothing if there are several. If the file is not known beforehand, having
// no rival is not enough: something written in the tag must be in the element too.
func findInTemplates(files map[string]string, m Markup, needsEvidence bool) Place {
	opening, err := regexp.Compile(`<` + regexp.QuoteMeta(m.Tag) + `[\s/>]`)
	if err != nil {
		return Place{}
	}
	var found Place
	for file, content := range files {
		for _, at := range opening.FindAllStringIndex(content, -1) {
			fits, evident := m.compare(content[at[0]:])
			if !fits {
				continue
			}
			if found.File != "" || needsEvidence && !evident || isLibrary(file) {
				return Place{}
			}
			found = placeAt(file, content, at[0])
		}
	}
	return found
}

// compare holds the tag at the start of template against the element.
func (m Markup) compare(template string) (fits, evident bool) {
	tokens := html.NewTokenizer(strings.NewReader(template))
	tokens.Next()
	for _, attribute := range tokens.Token().Attr {
		name := strings.TrimSuffix(attribute.Key, "name") // JSX has className
		if name != "class" {
			name = attribute.Key
		}
		if !telling.MatchString(name) || attribute.Val == "" || strings.Contains(attribute.Val, "{") {
			continue
		}
		actual := strings.Fields(m.Attributes[name])
		for word := range strings.FieldsSeq(attribute.Val) {
			if !slices.Contains(actual, word) {
				return false, false
			}
		}
		evident = true
	}
	if tokens.Next() == html.TextToken {
		for written := range strings.FieldsFuncSeq(string(tokens.Text()), func(r rune) bool { return r == '{' || r == '}' }) {
			written = strings.Join(strings.Fields(written), " ")
			evident = evident || len(written) > 3 && strings.Contains(m.Text, written)
		}
	}
	return true, evident
}

func placeAt(file, content string, offset int) Place {
	before := content[:offset]
	lineStart := strings.LastIndexByte(before, '\n') + 1
	return Place{File: file, Line: strings.Count(before, "\n") + 1, Column: utf8.RuneCountInString(before[lineStart:]) + 1}
}
