package flow

import (
	"errors"
	"regexp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

var pastedIndent = regexp.MustCompile(`^[ -]*\x{a0}|^[ -]*\w+:\x{a0}`)

// checkCharacters finds what YAML would refuse with no position, or read as something else.
func checkCharacters(path string, source []byte) error {
	at := Position{File: path}
	for line := range strings.Lines(string(source)) {
		at.Line++
		at.Column = 0
		for i, r := range line {
			at.Column++
			if r == 0 || (r == utf8.RuneError && !strings.HasPrefix(line[i:], "\ufffd")) {
				return at.Errorf("the text is not UTF-8; save the file as UTF-8")
			}
		}
		pasted := pastedIndent.FindString(line)
		if pasted != "" {
			at.Column = utf8.RuneCountInString(pasted)
			return at.Errorf("this is a no-break space, as text from a web page has: type it again")
		}
	}
	return nil
}

// syntaxMistake gives a YAML error its position and, for the usual slips, the cure.
func syntaxMistake(at Position, source []byte, err error) error {
	fault, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return at.Errorf("%v", err)
	}
	lines := strings.Split(string(source), "\n")
	mark := fault.Mark
	// A quote or a bracket that is never closed is noticed far from where it opened.
	unclosed := strings.Contains(fault.ContextMsg, "quoted") || strings.Contains(fault.ContextMsg, "flow") || strings.Contains(fault.ContextMsg, "simple key")
	if unclosed && fault.ContextMark.Line > 0 && fault.ContextMark.Line != mark.Line {
		mark = fault.ContextMark
	}
	at.Line = min(max(mark.Line, 1), len(lines))
	at.Column = max(mark.Column, 1)
	return at.Errorf("%s%s", strings.TrimSpace(fault.Message+" "+fault.ContextMsg), cure(lines[at.Line-1]))
}

var (
	secondColon  = regexp.MustCompile(`^[ -]*\w+: +[^{\['"\s].*: `)
	specialStart = regexp.MustCompile(`: +[*@%&!\x60\[]|[\[,] *\*|\{.*: [^'"]*[{\[]`)
)

func cure(line string) string {
	switch {
	case strings.HasPrefix(strings.TrimLeft(line, " "), "\t"):
		return "; indent with spaces, not tabs"
	case strings.HasPrefix(line, "```"):
		return "; take off the Markdown fence"
	case secondColon.MatchString(line), specialStart.MatchString(line):
		return "; put the value in single quotes"
	}
	return ""
}
