package main

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"
)

// What the page of pages/busy.js loads and sends.
const (
	busyModules = 2000
	busyFetches = 1000
	busyUpload  = 20_000_000
)

const busyLimit = 2 * time.Minute

// moduleGraph imports every module, as a development server's entry point does, and exports their sum.
func moduleGraph() string {
	var imports, names strings.Builder
	for n := range busyModules {
		fmt.Fprintf(&imports, "import m%d from './module-%[1]d';\n", n)
		fmt.Fprintf(&names, "m%d,", n)
	}
	return imports.String() + "export default [" + names.String() + "].reduce((sum, n) => sum + n);"
}

// busyReport is the page's own account of its work. Its times are in milliseconds.
type busyReport struct {
	Modules, Fetches, Upload float64
	// Sum is that of the modules' exports, and Answers counts the fetches that gave the page's code.
	Sum, Answers int
}

// pageWork is timed by the page's own clock, so it shows how much a contestant slows the page down.
func pageWork(t *turn) {
	v := t.open("busy")
	t.awaitIdle()
	t.do(t.who.dialect.evaluate(fmt.Sprintf("void work(%q, %d, %d)", v.code, busyFetches, busyUpload)))
	if t.err != nil {
		return
	}
	ctx, cancel := context.WithTimeout(t.ctx, busyLimit)
	defer cancel()
	for ctx.Err() == nil && !v.hasHad("report") {
		pause(ctx, 50*time.Millisecond)
	}
	var report busyReport
	body := t.received(v, "report")
	readable := json.Unmarshal([]byte(body), &report) == nil
	t.check(readable && report.Sum == busyModules*(busyModules-1)/2 && report.Answers == busyFetches, "the page reported %s", body)
	for n := range busyModules {
		t.received(v, fmt.Sprint("module-", n))
	}
	for n := range busyFetches {
		t.received(v, fmt.Sprint("item-", n))
	}
	size := len(t.received(v, "upload"))
	t.check(size == busyUpload, "the site got an upload of %d bytes", size)
	v.received.Clear() // or every round would keep its upload
	t.record("page", report.Modules+report.Fetches+report.Upload)
	t.record("page modules", report.Modules)
	t.record("page fetches", report.Fetches)
	t.record("page upload", report.Upload)
}

func (v *visit) hasHad(page string) bool {
	_, had := v.body(page)
	return had
}
