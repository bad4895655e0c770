package app

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings"
)

var pair = regexp.MustCompile(`^(\w+)=(?:"([^"]*)"|'([^']*)'|([^\s"']\S*|))(?:\s+|$)`)

// parseArgs takes a JSON object, or key=value pairs whose values may be quoted.
func parseArgs(text string) (json.RawMessage, error) {
	text = strings.TrimSpace(text)
	if strings.Contains(text, recordings.Withheld) {
		return nil, fmt.Errorf("%s stands for typed text that was not logged: put the text in its place", recordings.Withheld)
	}
	if strings.HasPrefix(text, "{") {
		if err := json.Unmarshal([]byte(text), new(map[string]any)); err != nil {
			return nil, fmt.Errorf("not valid JSON: %w", err)
		}
		return json.RawMessage(text), nil
	}
	args := map[string]string{}
	for text != "" {
		found := pair.FindStringSubmatch(text)
		if found == nil {
			return nil, fmt.Errorf("expected JSON or key=value at: %s", text)
		}
		args[found[1]], text = cmp.Or(found[2:]...), text[len(found[0]):]
	}
	return encode(args), nil
}

// withoutWhy drops the agent's reason, which is not the human's.
func withoutWhy(raw json.RawMessage) json.RawMessage {
	var args map[string]json.RawMessage
	if json.Unmarshal(raw, &args) != nil || args["why"] == nil {
		return raw
	}
	delete(args, "why")
	return encode(args)
}

// encode is for values that cannot fail to encode.
func encode(v any) json.RawMessage {
	raw, _ := json.Marshal(v)
	return raw
}
