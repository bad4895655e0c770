package scriptapi

import (
	_ "embed"
	"encoding/json"

	"github.com/pitwall-dev/pitwall/core"
)

// frame describes all but the tools.
//
//go:embed openapi.json
var frame []byte

type object = map[string]any

// openAPI adds a path for each tool to the frame.
func openAPI(version string, tools []core.Tool) object {
	var doc object
	if err := json.Unmarshal(frame, &doc); err != nil {
		panic(err) // the frame is compiled in
	}
	info := doc["info"].(object)
	info["version"] = version
	info["description"] = core.Instructions()
	reply := object{"$ref": "#/components/responses/Reply"}
	for _, t := range tools {
		doc["paths"].(object)["/tool/"+t.Name] = object{"post": object{
			"operationId": t.Name,
			"description": t.Description,
			"parameters":  []object{{"$ref": "#/components/parameters/Session"}},
			"requestBody": object{"content": object{"application/json": object{"schema": t.Schema}}},
			"responses":   object{"200": reply, "default": reply},
		}}
	}
	return doc
}
