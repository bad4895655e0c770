package host

import (
	"context"
	"fmt"
	"strings"

	"github.com/pitwall-dev/pitwall/cmd/internal/rerun"
	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/tui"
)

// Screen shows the workbench in the terminal until the human quits, ctx ends or
// the workbench is told to stop. It fills in the feed and the steerer.
func (h *Host) Screen(ctx context.Context, opts tui.Options) error {
	human, leave := h.Watch()
	defer leave()
	ctx, cancel := h.Context(ctx)
	defer cancel()
	opts.Feed = human
	opts.Steerer = human
	opts.OwnsBrowser = true
	opts.Rerun = rerun.Hook(human, core.Grants{}, true)
	return tui.Run(ctx, opts)
}

// Snippets are the ways to connect a client, for an empty screen. flags are
// what its relay needs to reach this workbench.
func Snippets(program string, flags []string, url, tokenFile string) []tui.Snippet {
	var words, args string
	for _, flag := range flags {
		words += " " + ShellWord(flag)
		args += fmt.Sprintf(",%q", flag)
	}
	setup := ShellWord(program) + " setup"
	return []tui.Snippet{
		{Label: "Claude Code", Text: setup + " claude-code" + words},
		{Label: "Codex", Text: setup + " codex" + words},
		{Label: "Cursor", Text: setup + " cursor" + words},
		{Label: "More clients", Text: setup},
		{Label: "As JSON", Text: fmt.Sprintf(`{"mcpServers":{"pitwall":{"command":%q,"args":["mcp"%s]}}}`, program, args)},
		{Label: "Over HTTP", Text: fmt.Sprintf(`claude mcp add --transport http pitwall %s/mcp --header "Authorization: Bearer $(cat %s)"`, url, ShellWord(tokenFile))},
	}
}

// ShellWord quotes a word if a shell would not take it as it is.
func ShellWord(word string) string {
	if !strings.ContainsAny(word, " \t'\"\\$`&|;<>()*?[]{}#!") {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
