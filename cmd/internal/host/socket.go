package host

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"reflect"
	"time"

	"github.com/pitwall-dev/pitwall/cmd/internal/config"
	"github.com/pitwall-dev/pitwall/cmd/internal/link"
	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/recordings"
)

func (h *Host) serveSocket(path string) error {
	listener, err := net.Listen("unix", path)
	if err != nil {
		return fmt.Errorf("opening the workbench's socket: %w", err)
	}
	// The claim removes the file, unless that has become a successor's.
	listener.(*net.UnixListener).SetUnlinkOnClose(false)
	h.running.Go(func() {
		<-h.serving.Done()
		listener.Close()
	})
	if err := os.Chmod(path, 0o600); err != nil {
		return err
	}
	h.running.Go(func() {
		for {
			conn, err := listener.Accept()
			if errors.Is(err, net.ErrClosed) {
				return
			} else if err != nil {
				h.log.Warn("accepting a connection", "error", err)
				time.Sleep(100 * time.Millisecond) // out of descriptors, most likely
				continue
			}
			h.running.Go(func() { link.Serve(h.serving, conn, h.opts.Core.Version, h.admit) })
		}
	})
	return nil
}

func (h *Host) admit(hello link.Hello) (access link.Access, err error) {
	switch hello.Role {
	case link.RoleStatus:
	case link.RoleStop:
		access.Leave = h.end
	case link.RoleAgent:
		access.Caller, access.Leave, err = h.join(relayPrefix+hello.ID, hello.Agent)
	case link.RoleSession:
		access, err = h.admitSession(hello)
	case link.RoleViewer:
		access, err = h.admitViewer(hello)
	case link.RoleEndpoint:
		access, err = h.admitEndpoint(hello)
	case link.RoleCloseEndpoints:
		h.endpoints.remove(isBare)
	case link.RoleWrapper:
		access, err = h.admitWrapper(hello)
	case link.RoleHook:
		access.Human = hookAccess{steerer: h.Workbench.Control()}
	default:
		err = fmt.Errorf("this workbench does not know the role %q", hello.Role)
	}
	if err != nil {
		return link.Access{}, err
	}
	if mine := h.opts.Core.Version; hello.Version != mine {
		note := fmt.Sprintf("this is Pitwall %s and the running workbench is %s; `pitwall stop%s` lets the next start use one version",
			hello.Version, mine, config.NameFlag(h.opts.Claim.Name))
		access.Welcome.Notes = append(access.Welcome.Notes, note)
		if access.Caller != nil {
			access.Caller = otherRelease{Caller: access.Caller, note: note}
		}
		if hello.Role == link.RoleAgent {
			h.notify("warning", fmt.Sprintf("An agent has connected through Pitwall %s, and this workbench is %s", hello.Version, mine))
		}
	}
	for _, note := range hello.Notes {
		h.notify("warning", note)
	}
	access.Welcome.Status = h.Status()
	return access, nil
}

// otherRelease is an agent whose relay lists the tools of another release, so
// that a call which follows the list can be refused.
type otherRelease struct {
	link.Caller
	note string
}

func (o otherRelease) Start(ctx context.Context, tool string, args any, progress func(string)) func() (core.Result, error) {
	wait := o.Caller.Start(ctx, tool, args, progress)
	return func() (core.Result, error) {
		result, err := wait()
		if failure, ok := errors.AsType[*core.Error](err); ok && failure.Code == core.CodeInvalidArgs {
			result.Text = failure.Text + "\nThe list of tools may not fit: " + o.note + "."
			err = &core.Error{Code: failure.Code, Text: result.Text}
		}
		return result, err
	}
}

func (h *Host) admitViewer(hello link.Hello) (access link.Access, err error) {
	access.Human, access.Leave = h.Watch()
	if hello.Ask != "" {
		if _, err := access.Human.Do(h.serving, recordings.Command{Op: recordings.OpAsk, Text: hello.Ask}); err != nil {
			access.Leave()
			return link.Access{}, err
		}
	}
	if hello.Hold > 0 {
		h.Workbench.Control().SetHold(hello.Hold)
	}
	return access, nil
}

func (h *Host) admitSession(hello link.Hello) (link.Access, error) {
	session, release, err := h.pool.take(sessionPrefix+hello.ID, &hello.Agent)
	if err != nil {
		return link.Access{}, err
	}
	access := link.Access{Caller: session.agent, Leave: release}
	if hello.Insist && !reflect.DeepEqual(hello.Agent, session.opts) {
		// Running the call anyway would pass over an --ask that was asked for.
		release()
		return link.Access{}, fmt.Errorf("session %q began with other agent flags or secrets, and keeps them. "+
			"Leave them out, or begin another session with --session NAME", hello.ID)
	}
	return access, nil
}
