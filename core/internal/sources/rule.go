package sources

import (
	"regexp"
	"slices"
	"strings"
)

// rule is a rule of a sheet. Its line and column count from one, within the sheet.
type rule struct {
	selector     string
	line, column int
}

var (
	// scoping is what Vue and Svelte add to a selector.
	scoping = regexp.MustCompile(`\[data-v-\w+\]|:where\(\.(svelte|s)-[\w-]+\)|\.svelte-\w+`)
	// moduleClass is a class as Vite renames it in a CSS module.
	moduleClass = regexp.MustCompile(`\._([\w-]+)_[a-z0-9]{5}_\d+`)
	// selectorMarks are the characters around which white space means nothing.
	selectorMarks = regexp.MustCompile(`\s*([,>+~])\s*`)
	word          = regexp.MustCompile(`\pL+`)
)

// isMappedBy reports whether a mapping begins where the rule or its line does. If none
// does, the map is out of step with the sheet, and the nearest may be another rule's.
func (r rule) isMappedBy(m *sourceMap) bool {
	at, _ := m.find(r.line, r.column)
	before, _ := m.find(r.line, r.column-1)
	first, _ := m.find(r.line, 1)
	return at != before || at == first
}

// isNamedIn reports whether a line of a file has a word of what the rule selects.
func (r rule) isNamedIn(content string, line int) bool {
	lines := strings.Split(content, "\n")
	if line < 1 || line > len(lines) {
		return false
	}
	first, _, _ := strings.Cut(r.selector, ",")
	subject := first[strings.LastIndexByte(first, ' ')+1:]
	written := word.FindAllString(lines[line-1], -1)
	return slices.ContainsFunc(word.FindAllString(subject, -1), func(w string) bool { return slices.Contains(written, w) })
}

// findRule finds a rule of a served sheet in the files that the sheet was made from.
// Of several rules with its selector it is the one at the same place in their order.
// If the files have more or fewer of those than the sheet, it finds nothing.
func findRule(files []styleFile, served string, r rule) Place {
	before, selector := r.split(served)
	if selector == "" {
		return Place{}
	}
	if len(files) == 1 {
		// Most files are served as they are.
		if _, written := r.split(files[0].content); written == selector {
			return Place{File: files[0].name, Line: r.line}
		}
	}
	head, err := headOf(asWritten(selector))
	if err != nil {
		return Place{}
	}
	var places []Place
	for _, file := range files {
		for _, at := range head.FindAllStringSubmatchIndex(file.content, -1) {
			places = append(places, Place{File: file.name, Line: placeAt("", file.content, at[2]).Line})
		}
	}
	count := func(text string) int { return len(head.FindAllStringIndex(asWritten(text), -1)) }
	earlier := count(before)
	if count(served) != len(places) || earlier >= len(places) {
		return Place{}
	}
	return places[earlier]
}

// split returns the text of a sheet before the rule, and the rule's selector.
func (r rule) split(sheet string) (before, selector string) {
	at := Place{Line: 1, Column: 1}
	for i, char := range sheet {
		if at.Line == r.line && at.Column == r.column {
			selector, _, _ = strings.Cut(sheet[i:], "{")
			return sheet[:i], strings.TrimSpace(selector)
		}
		at.Column++
		if char == '\n' {
			at.Line++
			at.Column = 1
		}
	}
	return sheet, ""
}

// asWritten undoes what frameworks do to selectors.
func asWritten(text string) string {
	return moduleClass.ReplaceAllString(scoping.ReplaceAllString(text, ""), ".$1")
}

// headOf matches the start of a rule with a selector, which is its first group.
func headOf(selector string) (*regexp.Regexp, error) {
	words := strings.Fields(selectorMarks.ReplaceAllString(selector, " $1 "))
	for i := range words {
		words[i] = regexp.QuoteMeta(words[i])
	}
	return regexp.Compile(`(?:^|[{};]|\*/|//.*\n|<style[^>]*>)\s*(` + strings.Join(words, `\s*`) + `)\s*\{`)
}
