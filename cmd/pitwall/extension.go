package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pitwall-dev/pitwall/cdp"
)

const extensionGuide = `The extension is in

  %s

To load it, once:
  1. Open chrome://extensions in your everyday browser and switch on Developer mode.
  2. Press "Load unpacked" and choose that folder.
  3. For file uploads, switch on "Allow access to file URLs" under its Details.

Then start the workbench with:  pitwall --extension

The folder is already paired with this Pitwall: pairing.json holds a private token,
so do not share it. The extension's popup says connected, waiting or off, and can
disconnect. After updating Pitwall, run this again and reload the extension.
`

func extensionCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "extension",
		Short:   "Write out the extension that lets agents work in your everyday browser",
		Example: "  pitwall extension\n  pitwall --extension",
		Args:    cobra.NoArgs,
	}
	renew := cmd.Flags().Bool("renew", false, "pair with a new token and port, from the next connection on")
	pathOnly := cmd.Flags().Bool("path", false, "print only the folder")
	c := configured(cmd, "name")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		dir, err := cdp.WriteExtension(c.Dirs.State, *renew)
		if err != nil {
			return err
		}
		if *pathOnly {
			_, err = fmt.Fprintln(cmd.OutOrStdout(), dir)
		} else {
			_, err = fmt.Fprintf(cmd.OutOrStdout(), extensionGuide, dir)
		}
		return err
	}
	return cmd
}
