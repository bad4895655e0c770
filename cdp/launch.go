package cdp

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/chromedp/cdproto/browser"

	"github.com/pitwall-dev/pitwall/cdp/internal/system"
)

// stopGrace is how long Chrome has between SIGTERM and SIGKILL.
const stopGrace = 5 * time.Second

func (b *Browser) launch(ctx context.Context, o Options) error {
	dir, path, err := b.prepareProfile(o)
	if err != nil {
		return err
	}

	b.Info.Kind = Launched
	b.Info.Headless = o.Headless || hasSwitch(o.Args, "--headless")
	env := system.Environment(os.Environ(), o.Env)
	if !b.Info.Headless {
		display, ok := system.Display(env)
		if !ok {
			b.Info.Headless = true
			b.note("No display was found, so Chrome runs headless.")
		}
		env = append(env, display...)
	}
	args := append([]string{"--user-data-dir=" + dir.Path}, chromeArgs(o, b.Info.Headless, isRoot())...)
	if !b.Info.Headless && system.OnlyWayland(env) && !hasSwitch(args, "--ozone-platform") {
		args = append(args, "--ozone-platform=wayland")
	}

	start := b.startOnPipe
	switch {
	case o.Transport == "port":
		start = b.startOnPort
	case runtime.GOOS == "windows":
		start = b.startOnPort
		b.note("The pipe is not available on Windows, so Chrome listens on a loopback port.")
	}
	chrome, err := start(ctx, system.Command{Path: path, Args: args, Env: env}, dir.Path)
	if chrome == nil {
		return fmt.Errorf("could not run %s: %w", path, err)
	}
	if err != nil {
		return startFailure(ctx, path, chrome, err)
	}
	b.Info.PID = chrome.PID()
	b.onClose(func() error {
		if dir.Kept {
			b.askToQuit(chrome)
		}
		chrome.Stop(stopGrace)
		return nil
	})
	if !o.NoStealth {
		b.hideHeadless()
	}
	return b.loadUnpacked(ctx, o)
}

func (b *Browser) startOnPipe(ctx context.Context, command system.Command, _ string) (*system.Process, error) {
	link, childEnds, err := newPipeLink()
	if err != nil {
		return nil, err
	}
	command.Args = append(command.Args, "--remote-debugging-pipe")
	command.Files = childEnds
	chrome, err := system.Start(command)
	if err != nil {
		return nil, errors.Join(err, link.Close())
	}
	return chrome, b.greet(ctx, link)
}

func (b *Browser) startOnPort(ctx context.Context, command system.Command, dir string) (*system.Process, error) {
	_ = os.Remove(filepath.Join(dir, activePortFile)) // usually there is none
	if !hasSwitch(command.Args, "--remote-debugging-port") {
		command.Args = append(command.Args, "--remote-debugging-port=0")
	}
	command.Tethered = true
	chrome, err := system.Start(command)
	if err != nil {
		return nil, err
	}
	tick := time.NewTicker(5 * time.Millisecond)
	defer tick.Stop()
	for {
		// Chrome writes the file only for port 0, and Windows has no stderr.
		address, err := activePort(dir)
		if err != nil {
			address = chrome.Announced("DevTools listening on ")
		}
		if address != "" {
			link, err := dial(ctx, address, nil)
			if err != nil {
				return chrome, err
			}
			return chrome, b.greet(ctx, link)
		}
		select {
		case <-tick.C:
		case <-chrome.Exited():
			return chrome, ErrClosed
		case <-ctx.Done():
			return chrome, context.Cause(ctx)
		}
	}
}

// askToQuit lets Chrome write its cookies out, which a signal does not.
func (b *Browser) askToQuit(chrome *system.Process) {
	select {
	case <-b.Done():
		return
	default:
	}
	b.Send("", browser.Close.Method, nil)
	select {
	case <-chrome.Exited():
	case <-time.After(stopGrace):
	}
}

// startFailure stops what was started and says why it was of no use.
func startFailure(ctx context.Context, path string, chrome *system.Process, cause error) error {
	if errors.Is(cause, ErrClosed) {
		// The pipe closes a moment before the exit status is known.
		select {
		case <-chrome.Exited():
			cause = fmt.Errorf("it ended with %s", chrome.Status())
		case <-time.After(2 * time.Second):
			cause = errors.New("it closed the debugging connection; if it is a sandboxed package or a wrapper, try --transport port")
		case <-ctx.Done():
		}
	}
	chrome.Stop(time.Second)
	if chrome.LacksSandbox() {
		return fmt.Errorf("%s did not start: it cannot make its sandbox here, as in most containers. Allow unprivileged user namespaces "+
			"or, if you trust the pages, go without: --chrome-arg=--no-sandbox", path)
	}
	if said := chrome.LastWords(); said != "" {
		return fmt.Errorf("%s did not start: %w. It said:\n%s", path, cause, said)
	}
	return fmt.Errorf("%s did not start: %w", path, cause)
}
