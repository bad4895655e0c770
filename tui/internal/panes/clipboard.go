package panes

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"github.com/pitwall-dev/pitwall/tui/internal/loop"
)

// copyText gives text to the terminal's clipboard and to the system's. Many terminals
// ignore the request and none answers it, so only the system's earns the message done.
func (s *Services) copyText(text, done string) {
	s.Loop.Run(tea.SetClipboard(text))
	cure := "install wl-clipboard or xclip"
	if s.Getenv("SSH_CONNECTION") != "" {
		cure = "allow OSC 52 in the terminal"
	}
	s.Loop.Go(func(context.Context) loop.Result {
		if s.Clipboard(text) != nil {
			return func() { s.Flash.Note("Sent to the terminal. If it does not paste, " + cure + ".") }
		}
		return func() { s.Flash.Success(done) }
	})
}
