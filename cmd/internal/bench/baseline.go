package main

import "fmt"

// baselineName is the contestant that runs the binary named by -baseline.
const baselineName = "baseline"

// baselineWork is what a comparison does unless -work says otherwise.
const baselineWork = "flow,click,article,rows1000"

// baselineTolerance is how many times the baseline's figure counts as no worse.
const baselineTolerance = 1.1

// baselineField is Pitwall and another build of it, run in the same way.
func baselineField() []contestant {
	current := contestants()[0]
	baseline := current
	baseline.name = baselineName
	baseline.launch = func(l *lab, dir string) (argv, env []string) {
		argv, env = current.launch(l, dir)
		argv[0] = l.baseline
		return argv, env
	}
	return []contestant{current, baseline}
}

// againstBaseline is a table of the rows that both builds have.
func (r *results) againstBaseline() string {
	var rows [][]string
	for _, w := range comparedRows() {
		before, hasBefore := r.median(w.key, baselineName)
		now, hasNow := r.median(w.key, "pitwall")
		if !hasBefore || !hasNow {
			continue
		}
		ratio := now / before
		title := w.title + ", " + unitOf(w.key)
		rows = append(rows, []string{title, number(before), number(now), ratioText(ratio), holds(ratio <= baselineTolerance)})
	}
	header := []string{"Median", "Baseline", "Pitwall", "Ratio", fmt.Sprintf("Within %g×", baselineTolerance)}
	return table(header, rows, 1) + r.warning()
}
