package tools

import (
	"encoding/json"

	"github.com/go-json-experiment/json/jsontext"
)

// textOrJSON returns a JSON string's text, and any other value as it is.
func textOrJSON(raw json.RawMessage) (data []byte, isText bool) {
	var text string
	if json.Unmarshal(raw, &text) == nil {
		return []byte(text), true
	}
	return raw, false
}

// unescaped is JSON from Chrome without the escapes that it puts on all but
// ASCII, which a model pays for.
func unescaped(value jsontext.Value) (json.RawMessage, error) {
	err := value.Format(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	return json.RawMessage(value), err
}
