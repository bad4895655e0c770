package cortex

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/pitwall-dev/pitwall/cortex/internal/store"
)

const (
	weeklyDecay = 0.95
	// minSupport is the weight from which local counts are used: three recent calls.
	minSupport = 2.5
	// priorWeight is the weight left to the starter table, or else to tools not yet seen.
	// With it, five calls alike reach the 0.9 that a hint takes.
	priorWeight = 0.5
	// minChance is the chance below which a prediction is left out.
	minChance = 0.02

	starterSum = "d10514652ff4219b409c59154e9a8df21748fc714e663fcef9c4f28c9b5ef1fa"
)

//go:embed starter.json
var starterFile []byte

// Prediction is the chance that a tool is called next.
type Prediction struct {
	Tool string
	P    float64
}

// state is the type of the page, and the tool whose call ended on it.
type state struct{ page, tool string }

// starter holds chances by page type, last tool and next tool.
type starter map[string]map[string]map[string]float64

func readStarter(file []byte) (starter, error) {
	// A checkout on Windows may have changed the line ends.
	if fmt.Sprintf("%x", sha256.Sum256(bytes.ReplaceAll(file, []byte("\r"), nil))) != starterSum {
		return nil, errors.New("the starter table does not match its SHA-256, and is not used")
	}
	var content struct{ Next starter }
	err := json.Unmarshal(file, &content)
	return content.Next, err
}

// table is a first-order Markov table, with counts as they had decayed when it was made.
type table struct {
	starter starter
	counts  map[state]map[string]float64
	// until is when it must be made again.
	until time.Time
}

func newTable(s starter, entries []store.Entry) *table {
	t := &table{starter: s, counts: map[state]map[string]float64{}, until: time.Now().Add(time.Hour)}
	for _, e := range entries {
		t.add(e)
	}
	return t
}

func (t *table) add(e store.Entry) {
	if e.Expired() {
		return
	}
	if end := e.Time.Add(store.Life); end.Before(t.until) {
		t.until = end
	}
	weight := math.Pow(weeklyDecay, max(time.Since(e.Time).Hours(), 0)/(7*24))
	for i, tool := range e.Tools[1:] {
		from := state{page: e.Pages[i], tool: e.Tools[i]}
		if t.counts[from] == nil {
			t.counts[from] = map[string]float64{}
		}
		t.counts[from][tool] += weight
	}
}

func (t *table) support(from state) (total float64) {
	for _, weight := range t.counts[from] {
		total += weight
	}
	return total
}

// predict lists the next tools, likeliest first.
func (t *table) predict(from state) (list []Prediction) {
	weights := map[string]float64{}
	total := priorWeight
	for tool, p := range t.starter[from.page][from.tool] {
		weights[tool] = p * priorWeight
	}
	if support := t.support(from); support >= minSupport {
		total += support
		for tool, weight := range t.counts[from] {
			weights[tool] += weight
		}
	}
	for tool, weight := range weights {
		if p := math.Round(1000*weight/total) / 1000; p >= minChance {
			list = append(list, Prediction{Tool: tool, P: p})
		}
	}
	slices.SortFunc(list, func(a, b Prediction) int { return cmp.Or(cmp.Compare(b.P, a.P), cmp.Compare(a.Tool, b.Tool)) })
	return list[:min(len(list), 5)]
}
