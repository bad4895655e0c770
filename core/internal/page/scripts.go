package page

import (
	"crypto/rand"
	"embed"
	"strings"
)

//go:generate go run ./bundler

//go:embed bundles/*.js
var bundles embed.FS

// world is the name of the isolated world that Pitwall's scripts run in.
const world = "pitwall"

// scripts are the sources that a browser's pages get.
type scripts struct {
	// isolated is js/api.js with all that it imports.
	isolated string
	// These, from js/pageworld, run in the page's own world.
	hook, probe, value, data string
}

func loadScripts() scripts {
	token := rand.Text()
	source := func(name string) string {
		data, _ := bundles.ReadFile("bundles/" + name) // embedded, so always there
		return strings.ReplaceAll(string(data), "__PITWALL_TOKEN__", token)
	}
	return scripts{
		isolated: source("isolated.js"),
		hook:     source("hook.js"),
		probe:    source("probe.js"),
		value:    source("value.js"),
		data:     source("data.js"),
	}
}
