package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// samples holds every measurement, by row and then by contestant.
type samples map[string]map[string][]float64

func (s samples) add(row, who string, values ...float64) {
	if s[row] == nil {
		s[row] = map[string][]float64{}
	}
	s[row][who] = append(s[row][who], values...)
}

func (s samples) merge(other samples) {
	for row, all := range other {
		for who, values := range all {
			s.add(row, who, values...)
		}
	}
}

func (s samples) drop(who string) {
	for _, all := range s {
		delete(all, who)
	}
}

// outcome is one run of one work.
type outcome struct {
	Samples samples `json:"samples"`
	// Failed has the titles of the peers that could not do the work.
	Failed []string `json:"failed,omitempty"`
	// Busy is true if other programs were using the processors.
	Busy bool `json:"busy,omitempty"`
}

const resultsVersion = 1

// setup is what must be the same for results to stand in one table.
type setup struct {
	Hardware string `json:"hardware"`
	Software string `json:"software"`
}

type results struct {
	Version int   `json:"version"`
	Setup   setup `json:"setup"`
	// Work is replaced a whole work at a time, so every ratio comes from one run.
	Work map[string]outcome `json:"work"`
}

func newResults(s setup) *results {
	return &results{Version: resultsVersion, Setup: s, Work: map[string]outcome{}}
}

func loadResults(path string) (*results, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("no results have been kept: %w", err)
	}
	r := &results{Work: map[string]outcome{}}
	if err := json.Unmarshal(data, r); err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", path, err)
	}
	if r.Version != resultsVersion {
		return nil, fmt.Errorf("%s has version %d, and this benchmark reads version %d", path, r.Version, resultsVersion)
	}
	return r, nil
}

// keep stores one work beside the others from the same setup.
func keep(path string, s setup, work string, got outcome) error {
	r, err := loadResults(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) || err == nil && r.Setup != s:
		r = newResults(s)
	case err != nil:
		return err
	}
	r.Work[work] = got
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o644)
}

// median is false if the contestant has no figure in that row.
func (r *results) median(row, who string) (float64, bool) {
	for _, got := range r.Work {
		if values := slices.Sorted(slices.Values(got.Samples[row][who])); len(values) > 0 {
			return (values[(len(values)-1)/2] + values[len(values)/2]) / 2, true
		}
	}
	return 0, false
}

// best is the lowest median among contestants of a kind.
func (r *results) best(row string, k kind) (who contestant, lowest float64, found bool) {
	for _, c := range contestants() {
		value, ok := r.median(row, c.name)
		if !ok || c.kind != k {
			continue
		}
		if !found || value < lowest {
			who = c
			lowest = value
			found = true
		}
	}
	return who, lowest, found
}
