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
	opts.Feed, opts.Steerer, opts.OwnsBrowser = human, human, true
	opts.Rerun = rerun.Hook(human, core.Grants{}, true)
	return tui.Run(ctx, opts)
}

// Snippets are the ways to connect a client, for an empty screen. command is
// the relay's command line.
func Snippets(command []string, url, tokenFile string) []tui.Snippet {
	var shell, args string
	for i, word := range command {
		shell += " " + shellWord(word)
		if i > 0 {
			args += fmt.Sprintf(",%q", word)
		}
	}
	return []tui.Snippet{
		{Label: "Claude Code", Text: "claude mcp add pitwall --" + shell},
		{Label: "Codex", Text: "codex mcp add pitwall --" + shell},
		{Label: "Cursor and other clients (JSON)", Text: fmt.Sprintf(`{"mcpServers":{"pitwall":{"command":%q,"args":[%s]}}}`, command[0], args[1:])},
		{Label: "Over HTTP", Text: fmt.Sprintf(`claude mcp add --transport http pitwall %s/mcp --header "Authorization: Bearer $(cat %s)"`, url, shellWord(tokenFile))},
	}
}

func shellWord(word string) string {
	if !strings.ContainsAny(word, " \t'\"\\$`&|;<>()*?[]{}#!") {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
