package main

import (
	"github.com/spf13/cobra"

	"github.com/pitwall-dev/pitwall/cmd/internal/config"
	"github.com/pitwall-dev/pitwall/cmd/internal/doctor"
)

func doctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "doctor",
		Short:   "Check the config, Chrome, display, port, folders and clients",
		Long:    "Names each problem with its cure. Warnings alone exit 0.",
		Example: "  pitwall doctor\n  pitwall doctor --fix",
		Args:    cobra.NoArgs,
	}
	fix := cmd.Flags().Bool("fix", false, "install Chromium with the system's package manager if there is no browser")
	c := config.New()
	c.Bind(cmd.Flags())
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if !doctor.Run(cmd.Context(), c, version(), *fix, cmd.OutOrStdout()) {
			return exitError{code: 1}
		}
		return nil
	}
	return cmd
}
