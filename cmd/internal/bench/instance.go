package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

// caller is an MCP server, or the floor.
type caller interface {
	call(context.Context, call) (reply string, err error)
	close()
}

// instance is one contestant, running in a home of its own.
type instance struct {
	caller
	lab  *lab
	who  contestant
	dir  string
	argv []string
	env  []string
	// screen is Pitwall's TUI, once attached.
	screen *terminal
}

func (l *lab) startInstance(ctx context.Context, who contestant) (*instance, error) {
	dir, err := os.MkdirTemp(l.dir, "")
	if err != nil {
		return nil, err
	}
	// Nothing else is inherited: no proxy, and no settings of the user's.
	s := &instance{
		lab: l,
		who: who,
		dir: dir,
		env: []string{instanceVariable + "=" + dir, "HOME=" + dir, "TMPDIR=" + dir,
			"PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8", "TERM=xterm-256color", "COLORTERM=truecolor"},
	}
	if who.kind == bareCDP {
		f, err := openFloor(ctx, l.chrome, s.env)
		s.caller = f
		return s, err
	}
	argv, env := who.launch(l, dir)
	s.argv = argv
	s.env = slices.Concat(s.env, env)
	s.caller, err = s.dial(ctx)
	if err != nil {
		s.killLeftovers()
		return nil, err
	}
	return s, nil
}

func (s *instance) command(argv ...string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Env = s.env
	cmd.Dir = s.dir
	return cmd
}

// dial starts the server. For Pitwall each further one is another agent.
func (s *instance) dial(ctx context.Context) (caller, error) {
	log, err := os.Create(filepath.Join(s.dir, "stderr"))
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd := s.command(s.argv...)
	cmd.Stderr = log
	client, err := dialMCP(ctx, cmd)
	if err != nil {
		said, _ := os.ReadFile(log.Name()) // only adds to the error
		return nil, fmt.Errorf("starting %s: %w\n%s", s.argv[0], err, said)
	}
	return client, nil
}

// watch attaches Pitwall's screen to the workbench that the relay started.
func (s *instance) watch(ctx context.Context) (err error) {
	if s.who.kind != ours {
		return nil
	}
	s.screen, err = openTerminal(s.command(s.argv[0]))
	if err != nil {
		return err
	}
	return s.screen.shows(ctx, "navigate")
}

// awaitIdle waits until the instance has stopped working, so that what it put off is not
// paid for by the next contestant.
func (s *instance) awaitIdle(ctx context.Context) {
	const window = 50 * time.Millisecond
	all := s.processes()
	before := all.cpu()
	for range 60 {
		pause(ctx, window)
		now := all.cpu()
		if now-before < window/10 {
			return
		}
		before = now
	}
}

func (s *instance) close() {
	started := s.processes()
	if s.screen != nil {
		s.screen.close()
	}
	s.caller.close()
	started.kill()
	s.killLeftovers()
}

// killLeftovers ends the daemons and browsers that outlive a server.
func (s *instance) killLeftovers() {
	s.processes().kill()
	_ = os.RemoveAll(s.dir) // the lab tries again
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}

// eventually polls until done, and reports whether it came to that.
func eventually(ctx context.Context, done func() bool) bool {
	for began := time.Now(); !done(); pause(ctx, 5*time.Millisecond) {
		if ctx.Err() != nil || time.Since(began) > 20*time.Second {
			return false
		}
	}
	return true
}
