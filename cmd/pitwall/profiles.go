package main

import (
	"cmp"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/pitwall-dev/pitwall/cdp"
)

func profilesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "profiles",
		Short: "List your browser profiles, for --profile",
		Long: `List the profiles of your Chrome, Chromium, Edge and Brave.

--profile NAME starts on a private copy of one, with its sign-ins, and removes
the copy afterwards. The original is only ever read. Keep a copy if what agents
sign in to should last from one start to the next.`,
		Example: "  pitwall profiles\n  pitwall --profile Work\n  pitwall profiles keep Work",
		Args:    cobra.NoArgs,
	}
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	c := configured(cmd, "user-data-dir")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		profiles := cdp.Profiles(c.Options("").Browser)
		if err := cdp.DeniedProfiles(c.Options("").Browser); err != nil {
			printNotes(cmd, err.Error())
		}
		if *asJSON {
			return writeJSON(cmd.OutOrStdout(), append([]cdp.Profile{}, profiles...))
		}
		return printProfiles(cmd.OutOrStdout(), profiles)
	}
	cmd.AddCommand(
		profileCommand("keep", "Make a copy that --profile uses from now on", "Kept a copy of %s.", func(p cdp.Profile) error {
			if !p.Kept.IsZero() {
				return fmt.Errorf("a copy of %s is already kept; `pitwall profiles refresh` replaces it", p.ID)
			}
			return p.Keep()
		}),
		profileCommand("refresh", "Replace the kept copy with a new one of the original", "Kept a fresh copy of %s.", cdp.Profile.Keep),
		profileCommand("forget", "Remove the kept copy", "Removed the copy of %s.", cdp.Profile.Forget),
	)
	return cmd
}

func profileCommand(verb, short, done string, act func(cdp.Profile) error) *cobra.Command {
	cmd := &cobra.Command{
		Use:               verb + " NAME",
		Short:             short,
		Example:           "  pitwall profiles " + verb + " Work",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeProfiles,
	}
	c := configured(cmd, "user-data-dir")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		o := c.Options("").Browser
		o.Profile = args[0]
		p, err := cdp.FindProfile(o)
		if err != nil {
			return err
		}
		if err := act(p); err != nil {
			return err
		}
		_, err = fmt.Fprintf(cmd.OutOrStdout(), done+"\n", p.ID)
		return err
	}
	return cmd
}

func printProfiles(w io.Writer, profiles []cdp.Profile) error {
	if len(profiles) == 0 {
		_, err := fmt.Fprintln(w, "No browser profiles were found. If yours are in an unusual folder, name it with --user-data-dir.")
		return err
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAME\tID\tACCOUNT\tKEPT COPY")
	for _, p := range profiles {
		kept := "-"
		if !p.Kept.IsZero() {
			kept = p.Kept.Local().Format("2006-01-02 15:04")
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", printableLine(p.Name), printableLine(p.ID), cmp.Or(printableLine(p.Account), "-"), kept)
	}
	return table.Flush()
}
