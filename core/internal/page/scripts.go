package page

import (
	"crypto/rand"
	"embed"
	"io/fs"
	"strings"
)

//go:embed js/*.js
var scriptFiles embed.FS

// world is the name of the isolated world that Pitwall's scripts run in.
const world = "pitwall"

// scripts are the sources that a browser's pages get.
type scripts struct {
	// isolated is every file but those below, in one scope.
	isolated string
	// These run in the page's own world.
	hook, probe, value, data string
}

func loadScripts() scripts {
	token := strings.NewReplacer("__PITWALL_TOKEN__", rand.Text())
	source := func(name string) string {
		data, _ := scriptFiles.ReadFile(name) // embedded, so always there
		return token.Replace(string(data))
	}
	// The others build on these at load time; the rest may come in any order.
	first := []string{"js/dom.js", "js/roles.js", "js/changes.js", "js/aim.js", "js/api.js"}
	names, _ := fs.Glob(scriptFiles, "js/*.js")
	done := map[string]bool{"js/hook.js": true, "js/probe.js": true, "js/value.js": true, "js/data.js": true}
	var isolated strings.Builder
	for _, name := range append(first, names...) {
		if !done[name] {
			done[name] = true
			isolated.WriteString(source(name))
		}
	}
	return scripts{
		isolated: `(() => {"use strict"; if (Object.hasOwn(globalThis, "pitwall")) return;` + "\n" + isolated.String() + "})()",
		hook:     source("js/hook.js"),
		probe:    source("js/probe.js"),
		value:    source("js/value.js"),
		data:     source("js/data.js"),
	}
}
