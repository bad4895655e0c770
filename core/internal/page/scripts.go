package page

import (
	"crypto/rand"
	"embed"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/page/script"
)

//go:generate go run ./bundler

//go:embed bundles/*.js
var bundles embed.FS

// loadScripts gives the scripts a token that no page can guess.
func loadScripts() script.Sources {
	token := rand.Text()
	source := func(name string) string {
		data, _ := bundles.ReadFile("bundles/" + name) // embedded, so always there
		return strings.ReplaceAll(string(data), "__PITWALL_TOKEN__", token)
	}
	return script.Sources{
		Isolated: source("isolated.js"),
		Hook:     source("hook.js"),
		Probe:    source("probe.js"),
		Value:    source("value.js"),
		Data:     source("data.js"),
		Source:   source("source.js"),
	}
}
