package engine

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

func asMap(args Args) map[string]any {
	raw, _ := json.Marshal(args) // they were read from JSON
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	m := map[string]any{}
	_ = decoder.Decode(&m)
	return m
}

// essentials are the arguments that make a call the call that it is.
func essentials(args Args) map[string]any {
	m := asMap(args)
	delete(m, "why")
	delete(m, "timeout")
	return m
}

// digest is equal for the same call made again.
func digest(args Args) string {
	raw, _ := json.Marshal(essentials(args))
	return fmt.Sprintf("%.12x", sha256.Sum256(raw))
}

// withValue encodes args with a new value at a path such as fields.1.target.
func withValue(args Args, path, value string) json.RawMessage {
	root := asMap(args)
	var at any = root
	steps := strings.Split(path, ".")
	for _, step := range steps[:len(steps)-1] {
		if i, err := strconv.Atoi(step); err == nil {
			at = at.([]any)[i]
		} else {
			at = at.(map[string]any)[step]
		}
	}
	at.(map[string]any)[steps[len(steps)-1]] = value
	raw, _ := json.Marshal(root) // it was read from JSON
	return raw
}
