package main

import (
	"fmt"
	"slices"
	"strings"
)

// baselineWork is what a comparison does unless -work says otherwise.
const baselineWork = "flow,click,article,rows1000"

// baselineTolerance is how many times the baseline's figure counts as no worse.
const baselineTolerance = 1.1

// ourContestants are Pitwall with its recording and screen, and without.
func ourContestants() []contestant {
	return slices.DeleteFunc(contestants(), func(c contestant) bool { return c.kind != ours && c.kind != oursBare })
}

// asBaseline is the same contestant with the binary named by -baseline.
func asBaseline(current contestant) contestant {
	baseline := current
	baseline.name = strings.Replace(current.name, "pitwall", "baseline", 1)
	baseline.launch = func(l *lab, dir string) (argv, env []string) {
		argv, env = current.launch(l, dir)
		argv[0] = l.baseline
		return argv, env
	}
	return baseline
}

// baselineField is Pitwall and another build of it, run in the same ways.
func baselineField() []contestant {
	var field []contestant
	for _, c := range ourContestants() {
		field = append(field, c, asBaseline(c))
	}
	return field
}

// againstBaseline is a table of the rows that both builds have.
func (r *results) againstBaseline() string {
	var rows [][]string
	for _, c := range ourContestants() {
		rows = append(rows, r.baselineRows(c)...)
	}
	header := []string{"Median", "Baseline", "Pitwall", "Ratio", fmt.Sprintf("Within %g×", baselineTolerance)}
	return table(header, rows, 1) + r.warning()
}

func (r *results) baselineRows(c contestant) [][]string {
	var rows [][]string
	for _, w := range comparedRows() {
		before, hasBefore := r.median(w.key, asBaseline(c).name)
		now, hasNow := r.median(w.key, c.name)
		if !hasBefore || !hasNow {
			continue
		}
		ratio := now / before
		title := w.title + ", " + unitOf(w.key)
		if c.kind == oursBare {
			title += ", no recording or screen"
		}
		rows = append(rows, []string{title, number(before), number(now), ratioText(ratio), holds(ratio <= baselineTolerance)})
	}
	return rows
}
