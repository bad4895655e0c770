package redact

import (
	"container/list"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"github.com/pitwall-dev/pitwall/recordings/internal/needle"
)

// What each pool of secrets may hold. Past that, the one that was last named
// longest ago is forgotten.
const (
	mostSecrets = 2048
	mostBytes   = 1 << 20
	// mostNames bounds the names that are counted, since pages choose them.
	mostNames = 1024
)

// memory is what a Redactor has learnt.
type memory struct {
	mu sync.RWMutex
	// The pools are apart so that no page can push a typed password out.
	typed, found pool
	// params are the stand-ins of the request parameters that secret fields send.
	params map[string]string
	// numbers has the highest number given to each name: 2 after TOKEN_2.
	numbers map[string]int
	// lessons counts the values that have joined a needle set.
	lessons atomic.Uint64
}

type secret struct {
	value, standIn string
	// reformatted marks another form of a typed value, such as a card's without spaces.
	reformatted bool
}

// pool is a bounded set of secrets.
type pool struct {
	needles needle.Set
	byValue map[string]*list.Element
	// byAge holds each secret, the next to be forgotten first.
	byAge    list.List
	standIns map[string]int
	bytes    int
}

func (p *pool) standInFor(value string) (string, bool) {
	e := p.byValue[value]
	if e == nil {
		return "", false
	}
	return e.Value.(secret).standIn, true
}

// renew is standInFor, and also keeps the secret from being forgotten next.
func (p *pool) renew(value string) (string, bool) {
	if e := p.byValue[value]; e != nil {
		p.byAge.MoveToBack(e)
	}
	return p.standInFor(value)
}

func (p *pool) add(s secret) {
	if p.byValue == nil {
		p.byValue = map[string]*list.Element{}
		p.standIns = map[string]int{}
	}
	s.value = strings.Clone(s.value) // it may be a slice of a large body
	p.byValue[s.value] = p.byAge.PushBack(s)
	p.standIns[s.standIn]++
	p.bytes += len(s.value)
	if distinctive(s.value) {
		p.needles.Add(s.value, s.standIn)
	}
	for p.byAge.Len() > mostSecrets || p.bytes > mostBytes && p.byAge.Len() > 1 {
		p.forget(p.byAge.Front())
	}
}

func (p *pool) forget(e *list.Element) {
	s := p.byAge.Remove(e).(secret)
	delete(p.byValue, s.value)
	p.needles.Remove(s.value)
	p.bytes -= len(s.value)
	p.standIns[s.standIn]--
	if p.standIns[s.standIn] == 0 {
		delete(p.standIns, s.standIn)
	}
}

// distinctive reports whether value is unlikely to turn up in a page by chance.
func distinctive(value string) bool {
	const longestWord = 13
	n := utf8.RuneCountInString(value)
	if n < needle.Shortest || n > longestWord {
		return n >= needle.Shortest
	}
	first, size := utf8.DecodeRuneInString(value)
	return !unicode.IsLetter(first) || strings.ContainsFunc(value[size:], func(r rune) bool { return !unicode.IsLower(r) })
}

func standInNamed(name string) string { return "{{secret:" + name + "}}" }

func (m *memory) inUse(standIn string) bool {
	return m.typed.standIns[standIn]+m.found.standIns[standIn] > 0
}

// nextStandIn returns the first of NAME, NAME_2… that has not been given out.
func (m *memory) nextStandIn(name string) string {
	if m.numbers == nil {
		m.numbers = map[string]int{}
	}
	if m.numbers[name] == 0 && len(m.numbers) >= mostNames {
		name = "SECRET"
	}
	for {
		m.numbers[name]++
		standIn := standInNamed(name)
		if n := m.numbers[name]; n > 1 {
			standIn = standInNamed(fmt.Sprintf("%s_%d", name, n))
		}
		if !m.inUse(standIn) {
			return standIn
		}
	}
}

func (m *memory) add(to *pool, s secret) {
	to.add(s)
	if distinctive(s.value) {
		m.lessons.Add(1)
	}
}

// addTyped needs the lock.
func (m *memory) addTyped(standIn, value string, params []string) {
	if m.params == nil {
		m.params = map[string]string{}
	}
	for _, param := range params {
		if isOwnName(param) && len(m.params) < mostSecrets {
			m.params[strings.ToLower(param)] = standIn
		}
	}
	for _, form := range reformatted(value) {
		was, known := m.typed.renew(form)
		if was == Hidden && standIn != Hidden {
			m.typed.forget(m.typed.byValue[form])
			known = false
		}
		if !known && form != "" {
			m.add(&m.typed, secret{value: form, standIn: standIn, reformatted: form != value})
		}
	}
}

var commonName = regexp.MustCompile(`(?i)^(|value|id|name|text|input|data|number)$`)

// isOwnName is false of a field's name that other values travel under too. After a
// field named token, ?token=ETH is still a coin, and a random one is another secret.
func isOwnName(name string) bool {
	c := classOf(name)
	return c != token && c != param && !commonName.MatchString(name)
}

var cardNumber = regexp.MustCompile(`^(\d[ -]?){12,19}$`)

// reformatted returns value with what forms and snapshots commonly turn it into.
func reformatted(value string) []string {
	forms := []string{value, strings.TrimSpace(value), strings.Join(strings.Fields(value), " ")}
	if strings.Contains(value, "\n") {
		forms = append(forms, strings.ReplaceAll(value, "\n", "\r\n"))
	}
	if cardNumber.MatchString(value) {
		digits := strings.NewReplacer(" ", "", "-", "").Replace(value)
		var groups []string
		for i := 0; i < len(digits); i += 4 {
			groups = append(groups, digits[i:min(i+4, len(digits))])
		}
		forms = append(forms, digits, strings.Join(groups, " "), strings.Join(groups, "-"))
	}
	return forms
}

// remember learns a value that was found under a name, and returns its stand-in.
// With no name, that is Hidden.
func (m *memory) remember(name, value string) string {
	m.mu.Lock()
	defer m.mu.Unlock()
	if standIn, ok := m.typed.standInFor(value); ok {
		return standIn
	}
	if standIn, ok := m.found.renew(value); ok {
		return standIn
	}
	standIn := Hidden
	if name != "" {
		standIn = m.nextStandIn(secretName(name))
	}
	m.add(&m.found, secret{value: value, standIn: standIn})
	return standIn
}

// typedParam returns the stand-in for a parameter that holds a typed secret.
func (m *memory) typedParam(key, value string) (string, bool) {
	if value == "" || isStandIn(value) {
		return "", false
	}
	m.mu.RLock()
	defer m.mu.RUnlock()
	// One key of a password, or one box of a code, must not take every page=1 with it.
	const shortest = 3
	if standIn, ok := m.typed.standInFor(value); ok && len(value) >= shortest {
		return standIn, true
	}
	standIn, ok := m.params[strings.ToLower(key)]
	return standIn, ok
}

// carriesTyped reports whether a secret was learnt with this name as its parameter or header.
func (m *memory) carriesTyped(name string) bool {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return len(m.params) > 0 && m.params[strings.ToLower(name)] != ""
}

func (m *memory) hasTyped() bool {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return len(m.typed.byValue)+len(m.params) > 0
}

// replace puts stand-ins in place of the secrets in one pool.
func (m *memory) replace(from *pool, text string) string {
	if len(text) < needle.Shortest {
		return text
	}
	m.mu.RLock()
	defer m.mu.RUnlock()
	return from.needles.Replace(text, m.standInLength)
}

// standInLength is the length of the stand-in that text starts with, or 0. Only
// those that were given out count, or a secret could hide in a made-up one.
func (m *memory) standInLength(text string) int {
	const longest = 100
	if !strings.HasPrefix(text, "{{secret:") {
		return 0
	}
	end := strings.Index(text[:min(len(text), longest)], "}}") + len("}}")
	if !m.inUse(text[:end]) {
		return 0
	}
	return end
}
