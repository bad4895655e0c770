// Package needle finds known values in text, however they were escaped on the
// way there. Encoders disagree on which characters they escape, so it matches
// a character at a time and accepts any spelling of each.
package needle

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
)

const (
	// Shortest is the fewest bytes of a value that a Set looks for.
	Shortest = 8
	// longestEncoded bounds the values whose base64 forms are kept as well.
	longestEncoded = 256
	// Needles are indexed by their first four bytes, so that the time to search
	// hardly depends on how many there are.
	headSize   = 4
	filterBits = 16
)

// Set replaces values with their stand-ins. The zero Set is empty. Only Replace
// may be called concurrently.
type Set struct {
	byHead map[uint32][]needle
	// filter counts the needles by a hash of their head, to spare most look-ups.
	filter *[1 << filterBits]uint16
}

// needle is one form of a value.
type needle struct{ form, value, standIn string }

func headOf(text string) uint32 {
	return uint32(text[0])<<24 | uint32(text[1])<<16 | uint32(text[2])<<8 | uint32(text[3])
}

func slotOf(head uint32) uint32 { return head * 2654435761 >> (32 - filterBits) }

// Add makes the Set replace value, and its base64 forms, by standIn.
func (s *Set) Add(value, standIn string) {
	if s.byHead == nil {
		s.byHead = map[uint32][]needle{}
		s.filter = new([1 << filterBits]uint16)
	}
	for _, form := range formsOf(value) {
		head := headOf(form)
		s.byHead[head] = append(s.byHead[head], needle{form: form, value: value, standIn: standIn})
		s.filter[slotOf(head)]++
	}
}

// Remove undoes Add.
func (s *Set) Remove(value string) {
	for _, form := range formsOf(value) {
		head := headOf(form)
		before := len(s.byHead[head])
		if before == 0 {
			continue
		}
		left := slices.DeleteFunc(s.byHead[head], func(n needle) bool { return n.value == value })
		s.filter[slotOf(head)] -= uint16(before - len(left))
		s.byHead[head] = left
		if len(left) == 0 {
			delete(s.byHead, head)
		}
	}
}

func formsOf(value string) []string {
	if len(value) < Shortest {
		return nil
	}
	forms := []string{value}
	if len(value) > longestEncoded {
		return forms
	}
	quoted, _ := json.Marshal(value) // a string always encodes
	for _, form := range []string{value, url.QueryEscape(value), string(quoted[1 : len(quoted)-1])} {
		for shift := range 3 {
			forms = append(forms, base64Core(base64.RawStdEncoding, form, shift), base64Core(base64.RawURLEncoding, form, shift))
		}
	}
	slices.Sort(forms)
	return slices.Compact(forms)
}

// base64Core returns the characters that depend on value alone when it starts
// shift bytes into a group of three.
func base64Core(enc *base64.Encoding, value string, shift int) string {
	text := enc.EncodeToString(append(make([]byte, shift), value...))
	from := (shift*8 + 5) / 6
	to := (shift + len(value)) * 8 / 6
	return text[min(from, to):to]
}

// Replace returns text with the longest match at each place replaced. At each
// brace, skip gives the length of a stand-in that is already there, or 0, so that
// replacing twice changes nothing.
func (s *Set) Replace(text string, skip func(rest string) int) string {
	if len(s.byHead) == 0 {
		return text
	}
	var out strings.Builder
	done := 0
	for i := 0; i+Shortest <= len(text); i++ {
		head := headOf(text[i:])
		if s.filter[slotOf(head)] == 0 && text[i] != '{' && !hasEscape(head) {
			continue
		}
		best := found{}
		s.search(text[i:], 0, 0, 0, &best)
		if text[i] == '{' {
			if size := skip(text[i:]); size > best.size {
				i += size - 1
				continue
			}
		}
		if best.size > 0 {
			out.WriteString(text[done:i])
			out.WriteString(best.standIn)
			done = i + best.size
			i = done - 1
		}
	}
	if done == 0 {
		return text
	}
	out.WriteString(text[done:])
	return out.String()
}

var isEscape = [256]bool{'%': true, '\\': true, '&': true, '+': true}

func hasEscape(head uint32) bool {
	return isEscape[byte(head)] || isEscape[byte(head>>8)] || isEscape[byte(head>>16)] || isEscape[byte(head>>24)]
}

// found is the longest match so far.
type found struct {
	size    int
	standIn string
}

// search tries the needles under every head that text can be read to start with.
// head holds the first have bytes, which were read from text[:at].
func (s *Set) search(text string, at int, head uint32, have int, best *found) {
	for ; have < headSize; have++ {
		if at == len(text) {
			return
		}
		if isEscape[text[at]] {
			once, twice := readings(text[at:])
			s.searchAfter(text, at, head, have, once, best)
			s.searchAfter(text, at, head, have, twice, best)
		}
		head = head<<8 | uint32(text[at])
		at++
	}
	if s.filter[slotOf(head)] == 0 {
		return
	}
	for _, n := range s.byHead[head] {
		if size := match(text, n.form); size > best.size {
			*best = found{size: size, standIn: n.standIn}
		}
	}
}

// searchAfter goes on with one reading of the escape at text[at].
func (s *Set) searchAfter(text string, at int, head uint32, have int, r reading, best *found) {
	if r.size == 0 {
		return
	}
	for i := 0; i < len(r.text) && have < headSize; i++ {
		head = head<<8 | uint32(r.text[i])
		have++
	}
	s.search(text, at+r.size, head, have, best)
}
