package realapps

import (
	"embed"
	"encoding/json"
	"strings"
)

//go:embed testdata/*.task
var tasks embed.FS

// Call is one call of a tool.
type Call struct {
	Tool string
	Args map[string]any
}

// Task is a piece of everyday work in the application, of 25 calls or more.
func (a *App) Task() ([]Call, error) {
	file, err := tasks.ReadFile("testdata/" + a.kind.Name + ".task")
	if err != nil {
		return nil, err
	}
	var calls []Call
	for line := range strings.Lines(strings.NewReplacer("$URL", a.URL, "$PASSWORD", Password).Replace(string(file))) {
		tool, args, _ := strings.Cut(line, " ")
		call := Call{Tool: tool}
		if err := json.Unmarshal([]byte(args), &call.Args); err != nil {
			return nil, err
		}
		calls = append(calls, call)
	}
	return calls, nil
}
