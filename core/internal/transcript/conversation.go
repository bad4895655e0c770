package transcript

import (
	"strings"

	"github.com/pitwall-dev/pitwall/recordings"
)

// keptCalls bounds the calls that are remembered. Only the latest are asked about.
const keptCalls = 256

// turn is what led to one call.
type turn struct {
	recordings.Thought
	// counted is true once its tokens are known.
	counted bool
}

// conversation gathers a transcript's lines into turns.
type conversation struct {
	// next is what has been asked and said since the last call.
	next recordings.Thought
	// response has the calls of the model's current response.
	response   []*turn
	responseID string
	calls      map[string]*turn
	order      []string
}

// ask skips what a client tells the model in the user's name, which it puts in tags.
func (c *conversation) ask(text string) {
	text = strings.TrimSpace(text)
	if text != "" && !strings.HasPrefix(text, "<") {
		c.next = recordings.Thought{Asked: text}
	}
}

func addParagraph(to *string, text string) { *to = strings.TrimSpace(*to + "\n" + text) }

func (c *conversation) call(id string) {
	if c.calls == nil {
		c.calls = map[string]*turn{}
	}
	made := &turn{Thought: c.next}
	c.next = recordings.Thought{Asked: c.next.Asked}
	c.response = append(c.response, made)
	c.calls[id] = made
	c.order = append(c.order, id)
	if len(c.order) > keptCalls {
		delete(c.calls, c.order[0])
		c.order = c.order[1:]
	}
}

// count gives a response's tokens to the first of its calls, so that they add up.
func (c *conversation) count(usage recordings.Usage) {
	for _, made := range c.response {
		made.counted = true
	}
	if len(c.response) > 0 {
		c.response[0].Usage = usage
	}
}
