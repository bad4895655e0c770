package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"strings"
	"sync"

	"github.com/pitwall-dev/pitwall/cmd/internal/config"
	"github.com/pitwall-dev/pitwall/cmd/internal/host"
	"github.com/pitwall-dev/pitwall/cmd/internal/link"
	"github.com/pitwall-dev/pitwall/cmd/internal/relay"
	"github.com/pitwall-dev/pitwall/cmd/internal/rerun"
	"github.com/pitwall-dev/pitwall/cmd/internal/setup"
	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui"
)

// hostWhile hosts the configured workbench for as long as body runs. body's
// context ends when the workbench is told to stop. The log is copied to echo.
func hostWhile(ctx context.Context, c *config.Config, background bool, echo io.Writer, body func(context.Context, *host.Host) error) error {
	claim, err := relay.Place(c).Claim()
	if err != nil {
		return relay.Explain(err)
	}
	log := claim.OpenLog(echo)
	defer log.Close()
	level := slog.LevelInfo
	if c.Verbose {
		level = slog.LevelDebug
	}
	options := c.Options(version())
	options.NotesDir = c.Dirs.Notes(c.Name)
	// One in the background serves whichever projects come along.
	if !background {
		options.Project = config.WorkDir()
	}
	options.Logger = slog.New(slog.NewTextHandler(log, &slog.HandlerOptions{Level: level}))
	h, err := host.Start(ctx, host.Options{
		Core:       options,
		Port:       c.Port,
		Token:      os.Getenv("PITWALL_TOKEN"),
		Agent:      core.AgentOptions{Isolated: c.Isolated},
		Idle:       c.Idle,
		Claim:      claim,
		Settings:   c.Summary(),
		OwnAsk:     c.Source("ask") == config.FromFlag,
		OwnRules:   c.Given("rule"),
		Background: background,
		Linger:     c.Linger,
	})
	if err != nil {
		if echo == io.Discard {
			options.Logger.Error("could not start", "error", err)
		}
		return relay.Explain(err)
	}
	defer pruneInBackground(c, h, options.Logger)()
	ctx, cancel := h.Context(ctx)
	defer cancel()
	err = body(ctx, h)
	return errors.Join(err, h.Close())
}

// pruneInBackground applies the retention without delaying the start of a workbench.
func pruneInBackground(c *config.Config, h *host.Host, logger *slog.Logger) (wait func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		removed, err := recordings.Prune(c.Options("").RecordingsDir, c.Retention)
		if err != nil {
			logger.Warn("could not remove old recordings", "error", err)
		}
		for _, info := range removed {
			logger.Info("removed an old recording", "id", info.ID, "bytes", info.Size)
		}
		if len(removed) > 0 {
			text := fmt.Sprintf("Removed %d of the recordings, %s, as --keep-for and --keep-size ask; `pitwall logs%s` names them",
				len(removed), byteCount(sizeOf(removed)), config.NameFlag(c.Name))
			h.Workbench.Control().Notify(recordings.Notice{Level: "info", Text: text})
		}
	}()
	return func() { <-done }
}

// target is the configured workbench, for a command that joins it.
func target(c *config.Config, as config.Joiner, role link.Role) relay.Target {
	return relay.Target{Config: c, As: as, Hello: link.Hello{Role: role, Version: version()}}
}

// watch shows a workbench in another process until the human quits or it ends.
// grants are for the replays that the human starts.
func watch(ctx context.Context, c *config.Config, client *link.Client, grants core.Grants) error {
	opts := screenOptions(c, client.Welcome.Status)
	opts.Feed = client
	opts.Steerer = client
	opts.Rerun = rerun.Hook(client, grants, true)
	var following sync.WaitGroup
	defer following.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	following.Go(func() {
		select {
		case <-client.Done():
			cancel()
		case <-ctx.Done():
		}
	})
	return tui.Run(ctx, opts)
}

func screenOptions(c *config.Config, s link.Status) tui.Options {
	connect := host.Snippets(program(), strings.Fields(config.NameFlag(c.Name)), s.URL, s.TokenFile)
	return tui.Options{Name: c.Name, RecordingsDir: c.Dirs.Recordings(), Connect: connect}
}

// program is how to run this one from a shell: by name if the PATH leads to it.
func program() string {
	if path, onPath := setup.Program(); !onPath {
		return path
	}
	return "pitwall"
}
