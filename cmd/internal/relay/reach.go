package relay

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"syscall"
	"time"

	"github.com/pitwall-dev/pitwall/cmd/internal/config"
	"github.com/pitwall-dev/pitwall/cmd/internal/discovery"
	"github.com/pitwall-dev/pitwall/cmd/internal/link"
)

// reachLimit outlasts a workbench that is closing a stubborn browser.
const reachLimit = 30 * time.Second

// ErrNotRunning means that there is no workbench to join.
var ErrNotRunning = errors.New("no workbench is running")

// Target is a workbench to reach, and who reaches it.
type Target struct {
	Config *config.Config
	As     config.Joiner
	Hello  link.Hello
}

// Place is where the configured workbench is found.
func Place(c *config.Config) discovery.Place {
	return discovery.Place{State: c.Dirs.State, Name: c.Name}
}

// Join connects to the running workbench, waiting for one that is starting or
// closing. The client's welcome notes what could not be honoured.
func (t Target) Join(ctx context.Context) (*link.Client, error) {
	ctx, cancel := context.WithTimeout(ctx, reachLimit)
	defer cancel()
	for place := Place(t.Config); place.Running(); {
		client, err := t.dial(ctx, place)
		if _, refused := errors.AsType[*link.Refusal](err); err == nil || refused {
			return client, err
		}
		select {
		case <-ctx.Done():
			info, _ := place.Read()
			return nil, fmt.Errorf("workbench %q (process %d) does not answer: %w", place.Name, info.PID, err)
		case <-time.After(discovery.Poll):
		}
	}
	return nil, ErrNotRunning
}

func (t Target) dial(ctx context.Context, place discovery.Place) (*link.Client, error) {
	info, err := place.Read()
	if err != nil {
		return nil, err
	}
	hello := t.Hello
	if t.As != config.AsVisitor {
		hello.Notes, err = t.Config.Compare(info.Settings, t.As)
		if err != nil {
			return nil, &link.Refusal{Reason: err.Error()}
		}
	}
	client, err := link.Dial(ctx, info.Socket, hello)
	if err == nil {
		client.Welcome.Notes = append(client.Welcome.Notes, hello.Notes...)
	}
	return client, err
}

// Reach joins the workbench, and starts one in the background if there is none.
func (t Target) Reach(ctx context.Context) (*link.Client, error) {
	if client, err := t.Join(ctx); !errors.Is(err, ErrNotRunning) {
		return client, err
	}
	ctx, cancel := context.WithTimeout(ctx, 2*reachLimit)
	defer cancel()
	done, err := Place(t.Config).LockStart(ctx)
	if err != nil {
		return nil, fmt.Errorf("starting a workbench: %w", Explain(err))
	}
	defer done()
	var exited <-chan error
	for {
		client, err := t.Join(ctx)
		if !errors.Is(err, ErrNotRunning) {
			return client, err
		}
		if exited == nil {
			exited, err = t.spawn()
			if err != nil {
				return nil, fmt.Errorf("starting a workbench: %w", err)
			}
		}
		select {
		case err := <-exited:
			// It may only have lost the name to a workbench started by hand.
			if !Place(t.Config).Running() {
				return nil, err
			}
			exited = nil
		case <-ctx.Done():
			return nil, fmt.Errorf("starting a workbench: %w", ctx.Err())
		case <-time.After(discovery.Poll):
		}
	}
}

// Explain adds what to do about it to an error that comes from the disk.
func Explain(err error) error {
	for _, cause := range []error{syscall.ENOSPC, syscall.EDQUOT, syscall.EFBIG, syscall.EROFS, syscall.ENOTDIR, fs.ErrPermission} {
		if _, ofFile := errors.AsType[*fs.PathError](err); ofFile && errors.Is(err, cause) {
			return fmt.Errorf("%w. Make that folder writable, with room to spare, or set PITWALL_HOME to one that is", err)
		}
	}
	return err
}
