package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pitwall-dev/pitwall/cmd/internal/config"
	"github.com/pitwall-dev/pitwall/cmd/internal/setup"
)

// installer is one `pitwall setup`.
type installer struct {
	cmd                   *cobra.Command
	print, remove, dryRun bool
	wake, approve         bool
	file                  string
	wrap, unwrap          string
	// flags are for `pitwall mcp`.
	flags []string
}

func setupCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "setup [CLIENT]",
		Short: "Add Pitwall to an MCP client's settings",
		Long: "Adds Pitwall to the settings of claude-code, codex, cursor, vscode, gemini, cline or opencode,\n" +
			"shows the change and keeps everything else. With no CLIENT, lists them and their files.\n" +
			"Any flag of `pitwall mcp` may be given, and is written into the client's command.",
		Example: "  pitwall setup claude-code --wake\n  pitwall setup codex --approve --ask risky\n" +
			"  pitwall setup vscode --file .vscode/mcp.json\n  pitwall setup cursor --print\n  pitwall setup gemini --remove\n" +
			"  pitwall setup cursor --wrap playwright",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeClients,
	}
	in := &installer{cmd: cmd}
	flags := cmd.Flags()
	flags.BoolVar(&in.print, "print", false, "print the settings to paste, and change nothing")
	flags.BoolVar(&in.remove, "remove", false, "take Pitwall out again")
	flags.BoolVar(&in.dryRun, "dry-run", false, "show the change without making it")
	flags.BoolVar(&in.wake, "wake", false, "for claude-code: also add a hook that wakes it when you leave a note")
	flags.BoolVar(&in.approve, "approve", false, "for codex: let it use the tools without asking, as codex exec needs")
	flags.StringVar(&in.file, "file", "", "edit this `FILE`, such as a project's, in place of your own settings")
	flags.StringVar(&in.wrap, "wrap", "", "put Pitwall in front of the client's browser server of this `NAME`")
	flags.StringVar(&in.unwrap, "unwrap", "", "undo --wrap for the server of this `NAME`")
	relayed := pflag.NewFlagSet("mcp", pflag.ContinueOnError)
	given := config.New()
	given.Bind(relayed)
	relayed.VisitAll(func(f *pflag.Flag) {
		f.Value = relayedFlag{Value: f.Value, flag: f, words: &in.flags}
		f.Hidden = true
		flags.AddFlag(f)
	})
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		clients, err := setup.Clients()
		switch {
		case err != nil:
			return err
		case len(args) == 0 && flags.NFlag() == 0:
			return listClients(cmd.OutOrStdout(), clients)
		case len(args) == 0:
			return exitError{code: 2, cause: errors.New("name a client; `pitwall setup` lists them")}
		}
		client, err := setup.Find(clients, args[0])
		if err = cmp.Or(err, given.CheckBrowser()); err != nil {
			return exitError{code: 2, cause: err}
		}
		if in.file != "" {
			client.Files = []string{in.file}
		}
		if in.wrap != "" || in.unwrap != "" {
			return in.wrapEntry(client)
		}
		if in.wake && !client.CanWake() {
			return exitError{code: 2, cause: fmt.Errorf("--wake is for claude-code; ask %s to wait with the notes tool", client.Title)}
		}
		if in.approve && !client.CanApprove() {
			return exitError{code: 2, cause: fmt.Errorf("--approve is for codex; allow the tools in %s itself", client.Title)}
		}
		// With --wake, --remove takes out the hook alone.
		if !in.wake || !in.remove {
			if err := in.run(client); err != nil {
				return err
			}
		}
		if in.wake || in.remove && client.CanWake() && in.file == "" {
			return in.hook()
		}
		return nil
	}
	return cmd
}

// relayedFlag checks a flag of `pitwall mcp` and collects its words.
type relayedFlag struct {
	pflag.Value
	flag  *pflag.Flag
	words *[]string
}

func (f relayedFlag) Set(value string) error {
	if err := f.Value.Set(value); err != nil {
		return err
	}
	// The client starts Pitwall in a folder of its own choosing.
	kind, _ := pflag.UnquoteUsage(f.flag)
	if isPath(kind, value) && value != "" && value[0] != '~' {
		value, _ = filepath.Abs(value) // Set has done the same
	}
	switch name := "--" + f.flag.Name; f.flag.NoOptDefVal {
	case "":
		*f.words = append(*f.words, name, value)
	case value:
		*f.words = append(*f.words, name)
	default:
		*f.words = append(*f.words, name+"="+value)
	}
	return nil
}

// isPath is true of a flag's value that names a file. A PATH without a folder is
// a program, which is looked up.
func isPath(kind, value string) bool {
	if kind == "PATH" {
		return filepath.Base(value) != value
	}
	return kind == "FILE" || kind == "DIR"
}

func (in *installer) server() setup.Server {
	program, _ := setup.Program()
	if strings.Contains(program, string(filepath.Separator)+"go-build") && !in.remove {
		printNotes(in.cmd, "this program was built by `go run` and will not last; `go install ./cmd/pitwall` and run this again")
	}
	s := setup.Server{
		Command:  append([]string{program, "mcp"}, in.flags...),
		Env:      setup.Environment(),
		Passed:   setup.Passed(),
		Approved: in.approve,
	}
	if dirs, err := config.FindDirs(); err == nil && os.Getenv("PITWALL_HOME") != "" {
		s.Env["PITWALL_HOME"] = dirs.State // in full
	}
	return s
}

func (in *installer) run(client setup.Client) error {
	out := in.cmd.OutOrStdout()
	settings, err := client.Read()
	if in.print && !in.remove {
		if err == nil {
			in.cmd.PrintErrf("For %s, in %s:\n", client.Title, settings.Path)
		}
		_, err = io.WriteString(out, client.Snippet(in.server()))
		return err
	}
	var change *setup.Change
	server := in.server()
	if err == nil && in.remove {
		change, err = settings.Remove()
	} else if err == nil {
		change, err = settings.Add(server)
	}
	dryRun := in.dryRun || in.print
	if err == nil && change.Diff != "" && !dryRun {
		err = change.Save()
	}
	switch {
	case err != nil && in.remove:
		return fmt.Errorf("%w\nNothing was changed", err)
	case err != nil:
		return fmt.Errorf("%w\nNothing was changed. Run this again once that is mended, or paste in what `pitwall setup %s --print` prints", err, client.ID)
	case change.Diff == "" && in.remove:
		fmt.Fprintf(out, "Pitwall is not in %s; nothing to remove.\n", settings.Path)
	case change.Diff == "":
		fmt.Fprintf(out, "%s is already set up in %s; nothing changed.\n", client.Title, settings.Path)
	default:
		fmt.Fprintf(out, "%s\n\n%s\n%s\n", settings.Path, printable(change.Diff), in.outcome(client, dryRun))
	}
	if !in.remove {
		printNotes(in.cmd, settings.Obstacles()...)
		for _, advice := range settings.Advice(server) {
			fmt.Fprintf(out, "\n%s\n", advice)
		}
	}
	return nil
}

// hook adds or removes the hook that wakes Claude Code.
func (in *installer) hook() error {
	path, err := setup.WakeFile()
	if err != nil {
		return err
	}
	var hook setup.Server
	outcome := "Notes no longer wake Claude Code."
	if !in.remove {
		outcome = "A note now wakes an idle Claude Code."
		hook = in.server()
		hook.Command = hook.Command[:1]
		if name := in.cmd.Flags().Lookup("name"); name.Changed {
			hook.Command = append(hook.Command, "--name", name.Value.String())
		}
	}
	change, err := setup.Wake(path, hook)
	if err != nil || change.Diff == "" {
		return err
	}
	if in.dryRun || in.print {
		outcome = "Nothing was changed."
	} else if err := change.Save(); err != nil {
		return err
	}
	_, err = fmt.Fprintf(in.cmd.OutOrStdout(), "\n%s\n\n%s\n%s\n", path, printable(change.Diff), outcome)
	return err
}

func (in *installer) outcome(client setup.Client, dryRun bool) string {
	switch {
	case dryRun:
		return "Nothing was changed."
	case in.remove:
		return fmt.Sprintf("Removed Pitwall from %s.", client.Title)
	}
	watch := program()
	if name := in.cmd.Flags().Lookup("name"); name.Changed {
		watch += config.NameFlag(name.Value.String())
	}
	return fmt.Sprintf("%s is set up. Restart it and ask it to open a page with Pitwall.\nTo watch, run: %s", client.Title, watch)
}

func listClients(w io.Writer, clients []setup.Client) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "CLIENT\tPITWALL\tSETTINGS")
	for _, client := range clients {
		settings, err := client.Read()
		if err != nil {
			fmt.Fprintf(table, "%s\tunreadable\t%s\n", client.ID, printableLine(err))
			continue
		}
		state := "-"
		if _, found := settings.Server(); found {
			state = "set up"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", client.ID, state, settings.Path)
	}
	fmt.Fprintf(table, "\nTo add Pitwall to one, run: %s setup CLIENT\n", program())
	return table.Flush()
}
