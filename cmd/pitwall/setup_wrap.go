package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/pitwall-dev/pitwall/cmd/internal/setup"
)

// wrapEntry puts `pitwall wrap` in front of a server that the client has, or takes it away.
func (in *installer) wrapEntry(client setup.Client) error {
	if in.wake || in.approve || in.remove || in.wrap != "" && in.unwrap != "" {
		return exitError{code: 2, cause: errors.New("give only one of --wrap, --unwrap, --remove, --approve and --wake")}
	}
	name := cmp.Or(in.wrap, in.unwrap)
	settings, err := client.ReadEntry(name)
	if err != nil {
		return err
	}
	var change *setup.Change
	var state, advice string
	if in.wrap != "" {
		wrapper := in.server()
		wrapper.Command[1] = "wrap"
		change, err = settings.Wrap(wrapper)
		state = "is wrapped"
		advice = fmt.Sprintf("\nTo undo this, run: %s setup %s --unwrap %s", program(), client.ID, name)
	} else {
		change, err = settings.Unwrap()
		state = "is not wrapped"
	}
	dryRun := in.dryRun || in.print
	if err == nil && change.Diff != "" && !dryRun {
		err = change.Save()
	}
	if err != nil {
		return fmt.Errorf("%w\nNothing was changed", err)
	}
	out := in.cmd.OutOrStdout()
	if change.Diff == "" {
		_, err = fmt.Fprintf(out, "%s %s in %s; nothing changed.\n", name, state, settings.Path)
		return err
	}
	outcome := fmt.Sprintf("%s %s now. Restart %s.%s", name, state, client.Title, advice)
	if dryRun {
		outcome = "Nothing was changed."
	}
	_, err = fmt.Fprintf(out, "%s\n\n%s\n%s\n", settings.Path, printable(change.Diff), outcome)
	return err
}
