package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/cdp"
)

// lab is what all contestants share.
type lab struct {
	dir      string
	pitwall  string
	baseline string // another build, if one is compared
	chrome   string
	packages string // node_modules, once installed
	site     *site
	progress io.Writer
	replies  bool
	// instances stay open from one work to the next.
	instances map[string]*instance
}

// findBuild returns the full path of a build of Pitwall that runs.
func findBuild(ctx context.Context, path, flagName string) (string, error) {
	full, err := filepath.Abs(path)
	if err == nil {
		err = exec.CommandContext(ctx, full, "version").Run()
	}
	if err != nil {
		return "", fmt.Errorf("cannot run %s: %w. Build it with `make build`, or name another with %s", path, err, flagName)
	}
	return full, nil
}

func openLab(ctx context.Context, o options, progress io.Writer) (*lab, error) {
	pitwall, err := findBuild(ctx, o.pitwall, "-pitwall")
	if err != nil {
		return nil, err
	}
	var baseline string
	if o.baseline != "" {
		baseline, err = findBuild(ctx, o.baseline, "-baseline")
		if err != nil {
			return nil, err
		}
	}
	chrome, err := cdp.Find(o.chrome)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "bench")
	if err != nil {
		return nil, err
	}
	l := &lab{
		dir:       dir,
		pitwall:   pitwall,
		baseline:  baseline,
		chrome:    filepath.Join(dir, "chrome"),
		site:      newSite(),
		progress:  progress,
		replies:   o.replies,
		instances: map[string]*instance{},
	}
	if err := os.WriteFile(l.chrome, []byte(chromeScript(chrome, os.Geteuid() == 0)), 0o700); err != nil {
		l.close()
		return nil, err
	}
	return l, nil
}

// chromeScript is everyone's Chrome. It resolves no name, so that whatever
// switches a contestant passes, nothing leaves the machine.
func chromeScript(chrome string, root bool) string {
	switches := "'--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1' --disable-quic --disable-background-networking"
	if root {
		switches += " --no-sandbox"
	}
	return fmt.Sprintf("#!/bin/sh\nexec '%s' %s \"$@\"\n", strings.ReplaceAll(chrome, "'", `'\''`), switches)
}

func (l *lab) close() {
	l.closeInstances()
	l.site.Close()
	_ = os.RemoveAll(l.dir)
}

func (l *lab) closeInstances() {
	for name, s := range l.instances {
		s.close()
		delete(l.instances, name)
	}
}

// describe says what the figures depend on.
func (l *lab) describe(ctx context.Context) setup {
	first := func(pattern, text string) string {
		if m := regexp.MustCompile(pattern).FindStringSubmatch(text); m != nil {
			return m[1]
		}
		return "unknown"
	}
	file := func(path string) string {
		data, _ := os.ReadFile(path) // shown as unknown
		return string(data)
	}
	var kilobytes float64
	_, _ = fmt.Sscan(first(`MemTotal:\s*(\d+)`, file("/proc/meminfo")), &kilobytes)
	return setup{
		Hardware: fmt.Sprintf("%d cores of %s, %.0f GiB, %s", runtime.NumCPU(), first(`model name\s*: (.*)`, file("/proc/cpuinfo")),
			kilobytes/(1<<20), first(`PRETTY_NAME="(.*)"`, file("/etc/os-release"))),
		Software: fmt.Sprintf("%s, %s, Node %s, Go %s", pinnedVersions(), first(`([A-Za-z ]+ [\d.]+)`, output(ctx, l.chrome, "--version")),
			first(`v(.*)`, output(ctx, "node", "--version")), strings.TrimPrefix(runtime.Version(), "go")),
	}
}

// output is what a command prints, or nothing if it fails.
func output(ctx context.Context, name string, args ...string) string {
	out, _ := exec.CommandContext(ctx, name, args...).Output()
	return strings.TrimSpace(string(out))
}

// play gives each contestant a turn in each round, starting one further along
// each time. One that fails is out of this work, and its figures are dropped.
// A peer's failure, such as a timeout on a huge page, is a result and no error.
func (l *lab) play(ctx context.Context, w work, field []contestant) (outcome, error) {
	field = slices.DeleteFunc(slices.Clone(field), func(c contestant) bool { return !w.takes(c) })
	if w.alone {
		l.closeInstances()
	}
	got := samples{}
	failures := map[string]error{}
	first := -1 // a round to warm up
	if w.cold {
		first = 0
	}
	for round := first; round < w.rounds; round++ {
		for i := range field {
			c := field[(i+round+1)%len(field)]
			if failures[c.name] != nil || ctx.Err() != nil {
				continue
			}
			t := &turn{ctx: ctx, lab: l, who: c, got: samples{}}
			t.take(w)
			if t.err != nil {
				failures[c.name] = fmt.Errorf("%s failed at %s: %w", c.name, w.name, t.err)
				got.drop(c.name)
			} else if round >= 0 {
				got.merge(t.got)
			}
		}
	}
	result := outcome{Samples: got}
	var all []error
	for _, c := range field {
		if err := failures[c.name]; err != nil && c.isPeer() {
			fmt.Fprintln(l.progress, err)
			result.Failed = append(result.Failed, c.title)
		} else {
			all = append(all, err)
		}
	}
	return result, errors.Join(all...)
}
