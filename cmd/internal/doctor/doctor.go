// Package doctor checks that Pitwall can run here, and says how to fix
// whatever is in the way.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/cmd/internal/config"
	"github.com/pitwall-dev/pitwall/cmd/internal/relay"
)

type report struct {
	out    io.Writer
	failed bool
}

func (r *report) line(verdict, topic, format string, args ...any) {
	r.failed = r.failed || verdict == fail
	text := strings.ReplaceAll(fmt.Sprintf(format, args...), "\n", "\n"+strings.Repeat(" ", 15))
	fmt.Fprintf(r.out, "%-5s %-8s %s\n", verdict, topic, text)
}

const (
	ok   = "ok"
	warn = "warn"
	fail = "FAIL"
)

// Run loads c, prints a line a check and reports whether none failed. With fix
// it installs Chromium if there is no browser.
func Run(ctx context.Context, c *config.Config, version string, fix bool, out io.Writer) (healthy bool) {
	r := &report{out: out}
	r.config(c)
	options := c.Options("")
	r.browser(ctx, options.Browser, fix)
	r.port(c, version)
	if c.Dirs.State != "" {
		r.folders(c.Dirs.State, c.Dirs.Data, options.RecordingsDir, options.DownloadDir)
	}
	for _, dir := range options.Grants.UploadDirs {
		if _, err := os.Stat(dir); err != nil {
			r.line(warn, "folders", "%v; create it or correct --upload-dir", err)
		}
	}
	r.clients(c.Dirs)
	return !r.failed
}

func (r *report) config(c *config.Config) {
	err := c.Load()
	_, missing := os.Stat(c.Dirs.File())
	switch {
	case err != nil:
		r.line(fail, "config", "%v\nCorrect that; no workbench starts until then.", err)
	case missing != nil:
		r.line(ok, "config", "defaults; there is no %s", c.Dirs.File())
	default:
		r.line(ok, "config", "%s", c.Dirs.File())
	}
}

func (r *report) port(c *config.Config, version string) {
	place := relay.Place(c)
	if info, err := place.Read(); err == nil && place.Running() {
		r.line(ok, "port", "workbench %q is running at %s", c.Name, info.URL)
		if info.Version != version {
			r.line(warn, "version", "that workbench is Pitwall %s, and this is %s; end it with `pitwall stop%s`", info.Version, version, config.NameFlag(c.Name))
		}
		return
	}
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", c.Port))
	switch {
	case err != nil && c.Port == 0:
		r.line(fail, "port", "%v; Pitwall needs the loopback interface", err)
	case err != nil:
		r.line(warn, "port", "%d is taken, so the next free one will be used; fix one for HTTP clients with --port", c.Port)
	default:
		r.line(ok, "port", "%s is free", listener.Addr())
		listener.Close()
	}
}

func (r *report) folders(dirs ...string) {
	slices.Sort(dirs)
	for _, dir := range slices.Compact(dirs) {
		if dir == "" {
			continue
		}
		if err := writable(dir); err != nil {
			r.line(fail, "folders", "%v\nMake %s writable, or set PITWALL_HOME to a folder that is.", err, dir)
		} else {
			r.line(ok, "folders", "%s is writable", dir)
		}
	}
}

func writable(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	f, err := os.CreateTemp(dir, ".doctor-")
	if err != nil {
		return err
	}
	_, err = f.WriteString("a full disk refuses this")
	return errors.Join(err, f.Close(), os.Remove(f.Name()))
}
