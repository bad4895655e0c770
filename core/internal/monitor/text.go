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

// aroundMessage are the elements that hold a page's code and menus, and not what it says.
var aroundMessage = []string{"script", "style", "noscript", "template", "svg", "nav", "footer", "a", "button", "select"}

// excerpt is the start of a body; of a page, the start of what it says.
func excerpt(mime, body string) string {
	if mime != "text/html" {
		return ax.OneLine(body, maxExcerpt)
	}
	var words []string
	// skipped is the element that is being passed over, and depth how many of its name are open.
	var skipped string
	var depth int
	tokens := html.NewTokenizer(strings.NewReader(body))
	for len(words) < maxExcerpt && tokens.Next() != html.ErrorToken {
		token := tokens.Token()
		opens := token.Type == html.StartTagToken
		switch {
		case depth > 0 && opens && token.Data == skipped:
			depth++
		case depth > 0 && token.Type == html.EndTagToken && token.Data == skipped:
			depth--
		case depth > 0:
		case opens && slices.Contains(aroundMessage, token.Data):
			skipped = token.Data
			depth = 1
		case token.Type == html.TextToken && strings.TrimSpace(token.Data) != "":
			words = append(words, strings.TrimSpace(token.Data))
		}
	}
	return ax.OneLine(strings.Join(slices.Compact(words), " "), maxExcerpt)
}
