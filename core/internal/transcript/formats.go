package transcript

import (
	"encoding/json"

	"github.com/pitwall-dev/pitwall/recordings"
)

// claudeLine is a line of Claude Code's. A response takes a line for each of its blocks.
type claudeLine struct {
	Type      string `json:"type"`
	IsMeta    bool   `json:"isMeta"`
	IsSummary bool   `json:"isCompactSummary"`
	Message   struct {
		ID string `json:"id"`
		// Content is a text or a list of blocks.
		Content json.RawMessage `json:"content"`
		Usage   struct {
			Input        int `json:"input_tokens"`
			CacheRead    int `json:"cache_read_input_tokens"`
			CacheWritten int `json:"cache_creation_input_tokens"`
			Output       int `json:"output_tokens"`
		} `json:"usage"`
	} `json:"message"`
}

type block struct {
	Type     string `json:"type"`
	ID       string `json:"id"`
	Text     string `json:"text"`
	Thinking string `json:"thinking"`
}

func parseClaude(c *conversation, data []byte) {
	var line claudeLine
	if json.Unmarshal(data, &line) != nil || line.IsMeta || line.IsSummary {
		return
	}
	blocks := []block{{Type: "text"}}
	content := line.Message.Content
	if json.Unmarshal(content, &blocks[0].Text) != nil && json.Unmarshal(content, &blocks) != nil {
		return
	}
	switch line.Type {
	case "user":
		for _, b := range blocks {
			c.ask(b.Text)
		}
	case "assistant":
		if line.Message.ID != c.responseID {
			c.responseID = line.Message.ID
			c.response = nil
		}
		for _, b := range blocks {
			addParagraph(&c.next.Said, b.Text)
			addParagraph(&c.next.Reasoning, b.Thinking)
			if b.Type == "tool_use" {
				c.call(b.ID)
			}
		}
		usage := line.Message.Usage
		c.count(recordings.Usage{Input: usage.Input + usage.CacheRead + usage.CacheWritten, Cached: usage.CacheRead, Output: usage.Output})
	}
}

// codexLine is a line of Codex's. A response's tokens follow its last item.
type codexLine struct {
	Type    string `json:"type"`
	Payload struct {
		Type    string  `json:"type"`
		Role    string  `json:"role"`
		CallID  string  `json:"call_id"`
		Content []block `json:"content"`
		Summary []block `json:"summary"`
		Usage   struct {
			Input  int `json:"input_tokens"`
			Cached int `json:"cached_input_tokens"`
			Output int `json:"output_tokens"`
		} `json:"usage"`
	} `json:"payload"`
}

func parseCodex(c *conversation, data []byte) {
	var line codexLine
	if json.Unmarshal(data, &line) != nil {
		return
	}
	item := line.Payload
	switch {
	case line.Type == "token_usage_record":
		c.count(recordings.Usage(item.Usage))
		c.response = nil
	case line.Type != "response_item":
	case item.Type == "function_call", item.Type == "custom_tool_call":
		c.call(item.CallID)
	case item.Type == "reasoning":
		for _, b := range item.Summary {
			addParagraph(&c.next.Reasoning, b.Text)
		}
	case item.Role == "user":
		for _, b := range item.Content {
			c.ask(b.Text)
		}
	case item.Role == "assistant":
		for _, b := range item.Content {
			addParagraph(&c.next.Said, b.Text)
		}
	}
}
