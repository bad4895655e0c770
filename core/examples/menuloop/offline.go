package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Heuristic is not a model. It fills the first field that the goal mentions, and
// otherwise clicks what shares the most words with the goal.
type Heuristic struct{}

// Choose implements Chooser.
func (Heuristic) Choose(_ context.Context, s Situation) (int, error) {
	best := GiveUp
	most := 0
	for i, choice := range s.Menu {
		n := overlap(s.Goal, choice.Name)
		if n > 0 && choice.TakesText() {
			return i, nil
		}
		if n > most {
			best = i
			most = n
		}
	}
	return best, nil
}

// overlap counts the words of name that are in goal.
func overlap(goal, name string) int {
	wanted := words(goal)
	return len(slices.DeleteFunc(words(name), func(word string) bool { return !slices.Contains(wanted, word) }))
}

func words(s string) []string {
	return strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// Texts is a Writer that has a fixed text for each field's name.
type Texts map[string]string

// Write implements Writer.
func (t Texts) Write(_ context.Context, _ Situation, field Choice) (string, error) {
	for name, text := range t {
		if strings.EqualFold(name, field.Name) {
			return text, nil
		}
	}
	return "", fmt.Errorf("no text for the field %q; add -text %q", field.Name, field.Name+"=…")
}
