package monitor

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/recordings"
)

var urlInText = regexp.MustCompile(`\b(?:https?|wss?)://[^\s"'<>)]+`)

// text redacts free text, and the URLs in it.
func (h *Hub) text(s string) string {
	if strings.Contains(s, "://") {
		s = urlInText.ReplaceAllStringFunc(s, h.redactor.URL)
	}
	return h.redactor.Text(s)
}

func (h *Hub) redactMessage(m *Message) Message { return h.redactPlaced(m.placed()) }

// redactUnfolded is redactMessage with the logged objects written out.
func (h *Hub) redactUnfolded(m *Message) Message {
	placed := m.placed()
	placed.Text = m.objects.unfold(placed.Text, h.redactor)
	return h.redactPlaced(placed)
}

func (h *Hub) redactPlaced(placed Message) Message {
	placed.Text = h.text(placed.Text)
	placed.Source = h.redactor.Text(placed.Source)
	placed.Function = h.redactor.Text(placed.Function)
	return placed
}

func (h *Hub) redactRequest(r *recordings.Request) {
	r.URL = h.redactor.URL(r.URL)
	r.Excerpt = h.redactor.Text(r.Excerpt)
	r.APIError = h.redactor.Text(r.APIError)
	r.Operation = h.redactor.Text(r.Operation)
	r.RequestHeaders = h.redactor.Headers(r.RequestHeaders)
	r.ResponseHeaders = h.redactor.Headers(r.ResponseHeaders)
}

// clip cuts s to about limit bytes, and lets go of the rest.
func clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	for limit > 0 && !utf8.RuneStart(s[limit]) {
		limit--
	}
	return fmt.Sprintf("%s… (%d more bytes)", s[:limit], len(s)-limit)
}

// originOf returns the scheme and host of a URL as Chrome writes it.
func originOf(raw string) string {
	scheme, rest, ok := strings.Cut(raw, "://")
	if !ok {
		return ""
	}
	host, _, _ := strings.Cut(rest, "/")
	return scheme + "://" + host[strings.LastIndexByte(host, '@')+1:]
}

// relative leaves out the origin where it is the page's own.
func relative(raw, origin string) string {
	if origin != "" && strings.HasPrefix(raw, origin+"/") {
		return raw[len(origin):]
	}
	return raw
}

// excerpt is the start of a body; of a page, the start of what it says.
func excerpt(mime, body string) string {
	if mime != "text/html" {
		return ax.OneLine(body, maxExcerpt)
	}
	var words []string
	inCode := false
	tokens := html.NewTokenizer(strings.NewReader(body))
	for {
		switch tokens.Next() {
		case html.ErrorToken:
			return ax.OneLine(strings.Join(slices.Compact(words), " "), maxExcerpt)
		case html.StartTagToken:
			name, _ := tokens.TagName()
			inCode = string(name) == "script" || string(name) == "style"
		case html.TextToken:
			text := strings.TrimSpace(string(tokens.Text()))
			if text != "" && !inCode {
				words = append(words, text)
			}
		default:
			inCode = false
		}
	}
}
