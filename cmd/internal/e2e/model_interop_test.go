//go:build interop

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

// model stands in for Anthropic's Messages API. The test decides each turn.
type model struct {
	URL string

	t *testing.T
	// asked carries a request to the test, and answers its content blocks back.
	asked   chan string
	answers chan []Args
	// request is the one that waits for an answer.
	request string
	turns   int
}

func newModel(t *testing.T) *model {
	m := &model{t: t, asked: make(chan string), answers: make(chan []Args, 1)}
	server := httptest.NewServer(http.HandlerFunc(m.serve))
	t.Cleanup(server.Close)
	m.URL = server.URL
	return m
}

func (m *model) serve(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	if r.URL.Path != "/v1/messages" {
		http.NotFound(w, r)
		return
	}
	blocks := []Args{{"type": "text", "text": "Not part of the story."}}
	if strings.Contains(string(body), `"input_schema"`) {
		select {
		case m.asked <- string(body):
		case <-m.t.Context().Done():
			return
		}
		select {
		case blocks = <-m.answers:
		case <-m.t.Context().Done():
			return
		}
	}
	usage := Args{"input_tokens": 1, "output_tokens": 1}
	message := Args{"id": fmt.Sprint("msg_", len(body)), "type": "message", "role": "assistant", "model": "mock", "content": []any{}, "usage": usage}
	events := []Args{{"type": "message_start", "message": message}}
	for i, block := range blocks {
		events = append(events, blockEvents(i, block)...)
	}
	stop := "end_turn"
	if blocks[len(blocks)-1]["type"] == "tool_use" {
		stop = "tool_use"
	}
	events = append(events, Args{"type": "message_delta", "delta": Args{"stop_reason": stop}, "usage": usage}, Args{"type": "message_stop"})
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		data, _ := json.Marshal(event)
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event["type"], data)
	}
}

// blockEvents streams one content block.
func blockEvents(index int, block Args) []Args {
	delta := Args{"type": "text_delta", "text": block["text"]}
	if block["type"] == "tool_use" {
		input, _ := json.Marshal(block["input"])
		delta = Args{"type": "input_json_delta", "partial_json": string(input)}
		block["input"] = Args{}
	} else {
		block["text"] = ""
	}
	return []Args{
		{"type": "content_block_start", "index": index, "content_block": block},
		{"type": "content_block_delta", "index": index, "delta": delta},
		{"type": "content_block_stop", "index": index},
	}
}

// isAsked waits for the client's next request, which must hold these texts.
func (m *model) isAsked(texts ...string) {
	m.t.Helper()
	select {
	case m.request = <-m.asked:
	case <-time.After(2 * Patience):
		m.t.Fatal("the client sent the model nothing")
	}
	if missing := absent(m.request, texts); len(missing) > 0 {
		m.t.Fatalf("the model was not sent %q", missing)
	}
}

func (m *model) toolUse(tool string, input Args) Args {
	m.turns++
	return Args{"type": "tool_use", "id": fmt.Sprint("toolu_", m.turns), "name": tool, "input": input}
}

func (m *model) calls(tool string, input Args) { m.answers <- []Args{m.toolUse(tool, input)} }

func (m *model) saysAndCalls(text, tool string, input Args) {
	m.answers <- []Args{{"type": "text", "text": text}, m.toolUse(tool, input)}
}

// isTold waits for the result of the last call, as the client passed it on.
func (m *model) isTold(texts ...string) {
	m.t.Helper()
	m.isAsked()
	var request struct{ Messages []struct{ Content any } }
	_ = json.Unmarshal([]byte(m.request), &request) // then there is no result
	var result string
	for _, message := range request.Messages {
		blocks, _ := message.Content.([]any)
		for _, block := range blocks {
			if block.(Args)["tool_use_id"] == fmt.Sprint("toolu_", m.turns) {
				result = fmt.Sprint(block)
			}
		}
	}
	if missing := absent(result, texts); len(missing) > 0 {
		m.t.Fatalf("want %q in the result:\n%.2000s", missing, result)
	}
}

func (m *model) says(text string) { m.answers <- []Args{{"type": "text", "text": text}} }
