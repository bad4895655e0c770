package app

import (
	"errors"
	"strings"
	"testing"
)

func TestCopiedIsSaidOnlyOfTheSystemsClipboard(t *testing.T) {
	for want, failure := range map[string]error{"Copied: Claude Code": nil, "Sent to the terminal": errors.New("no xclip")} {
		var system string
		u := start(t, 120, 40, func(c *Config) {
			c.Clipboard = func(text string) error {
				system = text
				return failure
			}
		})
		u.presses("y")
		if said := u.m.Flash.Line().String(); !strings.Contains(said, want) || system == "" || system != u.clipboard {
			t.Errorf("said %q, with %q for the system and %q for the terminal", said, system, u.clipboard)
		}
	}
}

func TestOverSSHTheCureForCopyingIsInTheTerminal(t *testing.T) {
	u := start(t, 120, 40, func(c *Config) {
		c.Clipboard = func(string) error { return errors.New("not the user's") }
		c.Getenv = func(name string) string { return map[string]string{"SSH_CONNECTION": "a 1 b 22"}[name] }
	})
	u.presses("y")
	u.sees("allow OSC 52")
}
