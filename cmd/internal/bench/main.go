// Bench runs Pitwall, its peers and bare CDP side by side, on the same Chromium
// and the same loopback pages. docs/performance.md has the method and the flags.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

type options struct {
	pitwall, chrome, cache, results, doc string
	baseline                             string
	only, work                           string
	rounds                               int
	replies, write                       bool
}

func main() {
	var o options
	flag.StringVar(&o.only, "only", "", "run only these, and keep no results: "+strings.Join(names(contestants()), ","))
	flag.StringVar(&o.work, "work", "", "do only this work, or none: "+strings.Join(names(works()), ","))
	flag.IntVar(&o.rounds, "rounds", 0, "rounds of each work, in place of its own number")
	flag.BoolVar(&o.replies, "replies", false, "print every call with its time and reply")
	flag.BoolVar(&o.write, "write", false, "write the kept results into the doc and its chart")
	flag.StringVar(&o.pitwall, "pitwall", ".build/pitwall", "the binary to measure")
	flag.StringVar(&o.baseline, "baseline", "", "another build of Pitwall, to take turns with in place of the peers; keeps no results")
	flag.StringVar(&o.chrome, "chrome", os.Getenv("CHROME_PATH"), "the browser for everyone, in place of the one Pitwall finds")
	flag.StringVar(&o.cache, "cache", "", "where to install the peers, in place of the user's cache folder")
	flag.StringVar(&o.results, "results", ".build/bench.json", "where the latest results of each work are kept")
	flag.StringVar(&o.doc, "doc", "docs/performance.md", "the doc that -write refreshes")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := fmt.Errorf("unexpected argument %q; -help lists the flags", flag.Arg(0))
	if flag.NArg() == 0 {
		err = run(ctx, o, os.Stdout, os.Stderr)
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, o options, out, progress io.Writer) error {
	if o.only != "" && o.write {
		return errors.New("-write needs everyone in one run, so it cannot go with -only")
	}
	if o.baseline != "" {
		return compareBuilds(ctx, o, out, progress)
	}
	if o.work != "none" {
		field, err := choose(contestants(), o.only, "-only")
		if err != nil {
			return err
		}
		fresh, err := measure(ctx, o, field, progress)
		if fresh != nil {
			fmt.Fprint(out, fresh.tables())
		}
		if err != nil {
			return err
		}
	}
	if !o.write && o.work != "none" {
		return nil
	}
	kept, err := loadResults(o.results)
	if err != nil {
		return err
	}
	if !o.write {
		fmt.Fprint(out, kept.tables())
		return nil
	}
	return kept.writeDoc(o.doc)
}

// compareBuilds has Pitwall and the baseline take turns, and prints their ratios.
func compareBuilds(ctx context.Context, o options, out, progress io.Writer) error {
	if o.only != "" || o.write {
		return errors.New("-baseline runs two builds of Pitwall and keeps nothing, so it cannot go with -only or -write")
	}
	o.work = cmp.Or(o.work, baselineWork)
	fresh, err := measure(ctx, o, baselineField(), progress)
	if fresh != nil {
		fmt.Fprint(out, "\n", fresh.againstBaseline())
	}
	return err
}

// measure does the chosen work. Each work is kept as it ends, so a run that is
// cut short loses only one.
func measure(ctx context.Context, o options, field []contestant, progress io.Writer) (*results, error) {
	list, err := choose(works(), o.work, "-work")
	switch {
	case err != nil:
		return nil, err
	case o.rounds < 0:
		return nil, fmt.Errorf("-rounds is %d, but must be positive", o.rounds)
	case runtime.GOOS != "linux":
		return nil, errors.New("the benchmark reads memory and CPU time from /proc, so it runs only on Linux")
	}
	l, err := openLab(ctx, o, progress)
	if err != nil {
		return nil, err
	}
	defer l.close()
	if slices.ContainsFunc(field, contestant.isPeer) ||
		slices.ContainsFunc(list, func(w work) bool { return w.needsPackages }) {
		if err := l.install(ctx, o.cache); err != nil {
			return nil, err
		}
	}

	fresh := newResults(l.describe(ctx))
	var failures []error
	for _, w := range list {
		if o.rounds > 0 {
			w.rounds = o.rounds
		}
		began := time.Now()
		busy := machineIsBusy(ctx)
		got, err := l.play(ctx, w, field)
		if ctx.Err() != nil {
			return fresh, context.Cause(ctx)
		}
		got.Busy = busy || machineIsBusy(ctx)
		fresh.Work[w.name] = got
		if err == nil && o.only == "" && o.baseline == "" {
			err = keep(o.results, fresh.Setup, w.name, got)
		}
		failures = append(failures, err)
		fmt.Fprintf(progress, "%s took %.0f s\n", w.name, time.Since(began).Seconds())
	}
	return fresh, errors.Join(failures...)
}

func names[T fmt.Stringer](all []T) []string {
	var list []string
	for _, item := range all {
		list = append(list, item.String())
	}
	return list
}

// choose picks by a comma-separated list of names; an empty one picks all.
func choose[T fmt.Stringer](all []T, list, flagName string) ([]T, error) {
	if list == "" {
		return all, nil
	}
	wanted := strings.Split(list, ",")
	for _, name := range wanted {
		if !slices.Contains(names(all), name) {
			return nil, fmt.Errorf("%s has no %q; choose from %s", flagName, name, strings.Join(names(all), ", "))
		}
	}
	return slices.DeleteFunc(all, func(item T) bool { return !slices.Contains(wanted, item.String()) }), nil
}
