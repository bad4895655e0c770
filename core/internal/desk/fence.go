package desk

import (
	"os"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/origins"
)

// routingSettings are the flags and variables with which a user says how hosts are found.
var routingSettings = []string{"http_proxy", "https_proxy", "all_proxy", "--proxy-server", "--proxy-pac-url", "--host-resolver-rules"}

// fenced makes a browser that is launched here unable to find hosts outside the
// allowlist. That covers what Chrome never pauses: WebSockets and speculative
// prefetches. A proxy finds hosts itself, and must be found.
func fenced(options cdp.Options, allowed []string) cdp.Options {
	rules := origins.ResolverRules(allowed)
	settings := slices.Concat(options.Args, options.Env, os.Environ())
	if rules != "" && !slices.ContainsFunc(settings, setsRouting) {
		options.Args = append(slices.Clone(options.Args), "--host-resolver-rules="+rules)
	}
	return options
}

func setsRouting(setting string) bool {
	name, value, _ := strings.Cut(strings.ToLower(setting), "=")
	return value != "" && slices.Contains(routingSettings, name)
}
