package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/cmd/internal/config"
	"github.com/pitwall-dev/pitwall/cmd/internal/discovery"
	"github.com/pitwall-dev/pitwall/cmd/internal/setup"
	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/recordings"
)

const noFiles = cobra.ShellCompDirectiveNoFileComp

func completionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "completion bash|zsh|fish|powershell",
		Short: "Print a script that completes commands, tools and recordings",
		Long: "Prints a completion script. Put its line from the examples in your shell's start-up file.\n" +
			"Bash also needs the bash-completion package, and zsh needs compinit.",
		Example: "  source <(pitwall completion bash)\n  source <(pitwall completion zsh)\n  pitwall completion fish | source\n" +
			"  pitwall completion powershell | Out-String | Invoke-Expression",
		ValidArgs: []string{"bash", "zsh", "fish", "powershell"},
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE: func(cmd *cobra.Command, args []string) error {
			root := cmd.Root()
			out := cmd.OutOrStdout()
			switch args[0] {
			case "bash":
				return root.GenBashCompletionV2(out, true)
			case "zsh":
				return root.GenZshCompletion(out)
			case "fish":
				return root.GenFishCompletion(out, true)
			default:
				return root.GenPowerShellCompletionWithDesc(out)
			}
		},
	}
}

// completeFlags derives each flag's values from the name that its help gives them.
func completeFlags(cmd *cobra.Command) {
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		complete := cobra.NoFileCompletions
		kind, _ := pflag.UnquoteUsage(f)
		switch {
		case f.Name == "name":
			complete = completeWorkbenches
		case f.Name == "profile":
			complete = completeProfiles
		case f.Name == "format":
			complete = cobra.FixedCompletions(recordings.Formats(), noFiles)
		case strings.Contains(kind, "|"):
			complete = cobra.FixedCompletions(strings.Split(kind, "|"), noFiles)
		case kind == "DIR":
			complete = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
		case kind == "FILE", kind == "PATH":
			complete = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
		}
		_ = cmd.RegisterFlagCompletionFunc(f.Name, complete) // it fails only for an unknown flag
	})
}

func completeWorkbenches(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	dirs, _ := config.FindDirs()
	return discovery.Running(dirs.State), noFiles
}

func completeProfiles(_ *cobra.Command, _ []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	for _, p := range cdp.Profiles(cdp.Options{}) {
		names = append(names, cobra.CompletionWithDesc(printableLine(p.ID), printableLine(p.Name)))
	}
	return names, noFiles
}

func completeClients(_ *cobra.Command, words []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	if len(words) == 0 {
		clients, _ := setup.Clients()
		for _, c := range clients {
			names = append(names, cobra.CompletionWithDesc(c.ID, c.Title))
		}
	}
	return names, noFiles
}

// completeRecordings falls back to files, since a recording may be a path.
func completeRecordings(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	dir, _ := recordingsDir()
	infos, _ := recordings.List(dir)
	names := []string{"last"}
	for _, info := range infos {
		names = append(names, cobra.CompletionWithDesc(printableLine(info.ID), printableLine(fmt.Sprint(info.Calls, " calls ", info.URL))))
	}
	return slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, typed) }), cobra.ShellCompDirectiveKeepOrder
}

// completeCall offers a tool, then its keys, then a key's values.
func completeCall(_ *cobra.Command, words []string, typed string) (offers []string, _ cobra.ShellCompDirective) {
	if len(words) == 0 {
		for _, tool := range core.Tools(core.Grants{}) {
			offers = append(offers, cobra.CompletionWithDesc(tool.Name, tool.Description))
		}
		return offers, noFiles
	}
	_, arguments := findTool(words[0])
	key, _, hasValue := strings.Cut(typed, "=")
	if !hasValue {
		for _, name := range arguments.keys() {
			offers = append(offers, cobra.CompletionWithDesc(name+"=", arguments.Properties[name].Description))
		}
		return offers, noFiles | cobra.ShellCompDirectiveNoSpace
	}
	values := arguments.Properties[key].Enum
	if arguments.Properties[key].Type == "boolean" {
		values = []string{"true", "false"}
	}
	for _, value := range values {
		offers = append(offers, key+"="+value)
	}
	return offers, noFiles
}
