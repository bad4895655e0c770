// Pitwall is a terminal workbench for watching and steering an AI agent's
// browser.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/pitwall-dev/pitwall/cmd/internal/config"
)

// commands returns the whole tree, in the order of the help.
func commands() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := rootCommand()
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
		}
		root.AddCommand(commands...)
	}
	group("Getting started", demoCommand(), setupCommand(), doctorCommand())
	group("The workbench", mcpCommand(), callCommand(), openCommand(), notesCommand(), serveCommand(), statusCommand(), stopCommand(), logsCommand())
	group("Agents of other stacks", wrapCommand(), endpointCommand())
	group("Recordings", listCommand(), showCommand(), viewCommand(), recordCommand(), replayCommand(), compareCommand(), exportCommand(), rmCommand(), pruneCommand())
	group("More", profilesCommand(), extensionCommand(), cortexCommand(), completionCommand(), versionCommand())
	root.SetHelpCommandGroupID("More")
	root.CompletionOptions.SetDefaultShellCompDirective(noFiles)
	root.SetFlagErrorFunc(usageError)
	walk(root, func(cmd *cobra.Command) {
		completeFlags(cmd)
		if check := cmd.Args; check != nil {
			cmd.Args = func(cmd *cobra.Command, args []string) error { return usageError(cmd, check(cmd, args)) }
		}
	})
	return root
}

func walk(cmd *cobra.Command, visit func(*cobra.Command)) {
	visit(cmd)
	for _, sub := range cmd.Commands() {
		walk(sub, visit)
	}
}

// usageError exits 2, because 1 is a verdict of several commands.
func usageError(cmd *cobra.Command, err error) error {
	if err == nil {
		return nil
	}
	return exitError{code: 2, cause: fmt.Errorf("%w\nSee: %s --help", err, cmd.CommandPath())}
}

func main() { os.Exit(run()) }

func run() int {
	endings := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		endings = append(endings, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), endings...)
	defer stop()
	// A second Ctrl-C ends the process at once. A second hang-up must not: both
	// the terminal and the shell send one.
	context.AfterFunc(ctx, func() { signal.Reset(os.Interrupt) })

	cmd, err := commands().ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if cmd.CalledAs() == "" { // there is no such command
		err = usageError(cmd, err)
	}
	exit, ok := errors.AsType[exitError](err)
	if !ok {
		exit = exitError{code: 1, cause: err}
	}
	if exit.cause != nil {
		fmt.Fprintln(os.Stderr, "pitwall:", exit.cause)
	}
	return exit.code
}

// exitError chooses the exit code. Without a cause, nothing more is printed.
type exitError struct {
	code  int
	cause error
}

func (e exitError) Error() string { return fmt.Sprint("exit ", e.code, ": ", e.cause) }

// configured gives a command the named settings as flags, or all without names.
// The config is loaded by the time the command runs.
func configured(cmd *cobra.Command, names ...string) *config.Config {
	c := config.New()
	c.Bind(cmd.Flags(), names...)
	cmd.PreRunE = func(*cobra.Command, []string) error {
		err := c.Load()
		if err == nil && len(names) == 0 {
			err = c.CheckBrowser()
		}
		if err != nil {
			return exitError{code: 2, cause: err}
		}
		return nil
	}
	return c
}

// named gives a command --name alone. It works even when config.toml is broken,
// so that a running workbench can still be seen and stopped.
func named(cmd *cobra.Command) *config.Config {
	c := config.New()
	c.Bind(cmd.Flags(), "name")
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		err := c.Load()
		switch {
		case err == nil:
		case c.Dirs.State == "" || c.Name == "":
			return exitError{code: 2, cause: err} // there is no telling which workbench is meant
		default:
			printNotes(cmd, err.Error())
		}
		return nil
	}
	return c
}
