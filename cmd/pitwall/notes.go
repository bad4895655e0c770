package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/pitwall-dev/pitwall/cmd/internal/config"
	"github.com/pitwall-dev/pitwall/cmd/internal/link"
	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/recordings"
)

// rejoinAfter is how often the hook looks for a workbench while there is none.
const rejoinAfter = time.Second

// notesShell is one `pitwall notes` or `pitwall notes resolve`.
type notesShell struct {
	cmd     *cobra.Command
	config  *config.Config
	asJSON  *bool
	session *string
}

func newNotesShell(cmd *cobra.Command) notesShell {
	return notesShell{
		cmd:     cmd,
		asJSON:  cmd.Flags().Bool("json", false, "print JSON"),
		session: cmd.Flags().String("session", cmp.Or(os.Getenv("PITWALL_SESSION"), "shell"), "`NAME` of the session, as for pitwall call"),
		config:  configured(cmd),
	}
}

func notesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "notes",
		Short: "List the human's notes, or wait for the next",
		Long: "Lists the notes that the human has made, and claims none. With --wait, waits for notes\n" +
			"that no agent has, and claims them for this session until they are resolved.",
		Example: "  pitwall notes\n  pitwall notes --wait --json\n  pitwall notes resolve n1 \"Made the total bold\"",
		Args:    cobra.NoArgs,
	}
	wait := cmd.Flags().Bool("wait", false, "wait for the next notes, and claim them")
	hook := cmd.Flags().Bool("hook", false, "act as Claude Code's hook: exit 2 once a new note waits, and claim nothing")
	cmd.MarkFlagsMutuallyExclusive("wait", "hook")
	shell := newNotesShell(cmd)
	load := cmd.PreRunE
	cmd.PreRunE = func(cmd *cobra.Command, args []string) error {
		err := load(cmd, args)
		if refusal, ok := errors.AsType[exitError](err); ok && *hook {
			return refusal.cause // exit code 2 would wake the model after every turn
		}
		return err
	}
	cmd.RunE = func(*cobra.Command, []string) error {
		switch {
		case *hook:
			return shell.wake()
		case *wait:
			return shell.wait()
		}
		return shell.print(shell.call(map[string]any{"action": "list"}))
	}
	cmd.AddCommand(resolveCommand())
	return cmd
}

func resolveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "resolve ID [TEXT]",
		Short:   "Tell the human that a note has been dealt with",
		Example: "  pitwall notes resolve n1 \"Made the total bold\"",
		Args:    cobra.MinimumNArgs(1),
	}
	shell := newNotesShell(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		return shell.print(shell.call(map[string]any{"action": "resolve", "id": args[0], "text": strings.Join(args[1:], " ")}))
	}
	return cmd
}

func (s notesShell) call(args map[string]any) (core.Result, error) {
	return callSession(s.cmd, s.config, *s.session, "notes", args)
}

func (s notesShell) print(result core.Result, err error) error {
	switch {
	case err != nil:
		return err
	case *s.asJSON:
		return writeJSON(s.cmd.OutOrStdout(), result.Data)
	}
	_, err = fmt.Fprintln(s.cmd.OutOrStdout(), printable(result.Text))
	return err
}

func (s notesShell) wait() error {
	for {
		result, err := s.call(map[string]any{"action": "wait", "timeout": time.Minute.Milliseconds()})
		var claimed []json.RawMessage
		if err != nil || json.Unmarshal(result.Data, &claimed) != nil || len(claimed) > 0 {
			return s.print(result, err)
		}
	}
}

// wake is a hook with asyncRewake, whose exit code 2 wakes an idle Claude Code with
// what it wrote to standard error. The model then claims the notes as its own agent.
func (s notesShell) wake() error {
	var input struct {
		Session string `json:"session_id"`
	}
	if !interactive() {
		_ = json.NewDecoder(io.LimitReader(s.cmd.InOrStdin(), 1<<20)).Decode(&input) // then it has no session
	}
	if !s.awaitNew(s.cmd.Context(), input.Session) {
		return nil
	}
	return exitError{code: 2, cause: errors.New("the human has left a note on the page. Call Pitwall's notes tool " +
		"(or run `pitwall notes --wait`), do what it asks, and resolve it")}
}

// awaitNew reports whether a new note waits. It outlasts workbenches, and neither
// starts one nor keeps one running.
func (s notesShell) awaitNew(ctx context.Context, session string) bool {
	ctx, cancel := whileParentLives(ctx)
	defer cancel()
	for {
		count, err := s.askForNew(ctx, session)
		if err == nil {
			return count != "0"
		}
		select {
		case <-ctx.Done():
			return false
		case <-time.After(rejoinAfter):
		}
	}
}

func (s notesShell) askForNew(ctx context.Context, session string) (count string, err error) {
	client, err := target(s.config, config.AsVisitor, link.RoleHook).Join(ctx)
	if err != nil {
		return "", err
	}
	defer client.Close()
	return client.Do(ctx, recordings.Command{Op: recordings.OpAwaitNote, Agent: "claude", Text: session})
}

// whileParentLives keeps a hook that has outlived its Claude Code from using up the wake-up of the next.
func whileParentLives(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	parent := os.Getppid()
	go func() {
		defer cancel()
		for ctx.Err() == nil && os.Getppid() == parent {
			time.Sleep(rejoinAfter)
		}
	}()
	return ctx, cancel
}
