package desk

import (
	"slices"
	"strings"
	"sync"
	"unicode"
)

// keptWords bounds the memory that a long run's messages take.
const keptWords = 10_000

// Sent is what the human has written to an agent. Naming a recording there lets the
// agent read it. It is safe for concurrent use.
type Sent struct {
	mu    sync.Mutex
	words []string
}

// Add notes a message.
func (s *Sent) Add(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for word := range strings.FieldsFuncSeq(text, endsID) {
		s.words = append(s.words, strings.TrimRight(word, "."))
	}
	s.words = s.words[max(len(s.words)-keptWords, 0):]
}

func endsID(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.", r)
}

// Names reports whether a message has had an id in it.
func (s *Sent) Names(id string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Contains(s.words, id)
}
