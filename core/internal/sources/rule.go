package sources

import (
	"regexp"
	"strings"
)

// rule is where a rule begins in its sheet, counted from one.
type rule struct{ line, column int }

var (
	// scoping is what Vue and Svelte add to a selector.
	scoping = regexp.MustCompile(`\[data-v-\w+\]|:where\(\.(svelte|s)-[\w-]+\)|\.svelte-\w+`)
	// moduleClass is a class as Vite renames it in a CSS module.
	moduleClass = regexp.MustCompile(`\._([\w-]+)_[a-z0-9]{5}_\d+`)
	// selectorMarks are the characters around which white space means nothing.
	selectorMarks = regexp.MustCompile(`\s*([,>+~])\s*`)
)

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
	for i, word := range words {
		words[i] = regexp.QuoteMeta(word)
	}
	return regexp.Compile(`(?:^|[{};]|\*/|//.*\n|<style[^>]*>)\s*(` + strings.Join(words, `\s*`) + `)\s*\{`)
}
