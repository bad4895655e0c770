//go:build full

package e2e

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pitwall-dev/pitwall/recordings"
)

// keepsAtMost checks the count of entries that a list says it has.
func keepsAtMost(t *testing.T, list Reply, most int) {
	t.Helper()
	count, _, _ := strings.Cut(list.Text, " of ")
	if kept, err := strconv.Atoi(count); err != nil || kept > most {
		t.Errorf("more than %d entries are kept: %.100s", most, list.Text)
	}
}

func TestFloodsAreCountedAndTheirFirstErrorIsKept(t *testing.T) {
	t.Parallel()
	p := startProving(t)
	var served atomic.Int64
	p.HandleFunc("/item/{n}", func(w http.ResponseWriter, r *http.Request) {
		served.Add(1)
		if n, _ := strconv.Atoi(r.PathValue("n")); n%10 == 7 {
			http.Error(w, fmt.Sprint("item ", n, " is broken"), http.StatusInternalServerError)
		}
	})
	logged, fetched := p.signal("/logged"), p.signal("/fetched")
	p.visits(p.page("/", `<button id=log>Log</button><button id=load>Load</button><script>
		const pause = () => new Promise((resume) => setTimeout(resume));
		log.onclick = async () => {
			console.error("the cause");
			for (let n = 1; n < 50000; n++) {
				console[n % 10 ? "log" : "error"]("line " + n);
				if (n % 25000 === 0) await pause();
			}
			fetch("/logged");
		};
		load.onclick = async () => {
			let next = 0;
			const take = async () => { while (next < 5000) await (await fetch("/item/" + next++)).text() };
			while (next < 10) await (await fetch("/item/" + next++)).text();
			await Promise.all([take(), take(), take(), take()]);
			fetch("/fetched");
		};
		</script>`))

	p.clicks("#log").Reply().Has("console error: the cause", "more console errors")
	logged()
	p.evaluates("0")
	keepsAtMost(t, p.agent.Calls("console_logs", nil).Has("of 50000 messages, 5000 errors", "first error: the cause", "line 49999"), 1300)

	p.clicks("#load").Succeeds()
	for n := int64(500); n <= 5000; n += 500 {
		Eventually(t, fmt.Sprint(n, " requests"), func() bool { return served.Load() >= n })
	}
	fetched()
	p.evaluates("0")
	keepsAtMost(t, p.agent.Calls("network_monitor", Args{"pattern": "/item/"}).Has("requests, 500 failures", "first r", "/item/7 500", "item 7 is broken", "/item/4999"), 1300)
	p.human.Sees("✓ network_monitor")

	huge := p.evaluates(`"0123456789".repeat(2e6)`).Has("more characters: all of it is in")
	saved, err := os.Stat(regexp.MustCompile(`all of it is in (.*)`).FindStringSubmatch(huge.Text)[1])
	if err != nil || saved.Size() != 20_000_002 {
		t.Errorf("the whole result was not saved: %v, %v", saved, err)
	}

	events, messages, requests, items := p.ends(), 0, map[string]int{}, 0
	var thinned recordings.LeftOut
	for _, e := range events {
		switch e.Kind {
		case recordings.KindNotice:
			thinned = cmp.Or(e.Notice.LeftOut, thinned)
		case recordings.KindConsole:
			messages += 1 + e.Console.Dropped
		case recordings.KindRequest:
			if strings.Contains(e.Request.URL, "/item/") || e.Request.Dropped > 0 {
				requests[e.Request.ID] = 1 + e.Request.Dropped
			}
		}
	}
	messages += thinned.Messages
	items += thinned.Requests
	for _, n := range requests {
		items += n
	}
	if len(events) > 8000 || messages != 50000 || items < 5000 || items > 5002 {
		t.Errorf("the recording has %d events, which stand for %d messages and %d requests", len(events), messages, items)
	}
}

func TestAHugeTableAndAHundredTabsAreCounted(t *testing.T) {
	t.Parallel()
	// A process for each tab would only measure Chrome.
	p := startProving(t, "--chrome-arg=--renderer-process-limit=2")
	p.page("/table", `<table id=rows style="table-layout: fixed; width: 400px"></table><script>
		let html = "";
		for (let n = 1; n <= 50000; n++) html += "<tr><td>Order " + n + "<td><a href=#" + n + ">Edit</a>";
		rows.innerHTML = html;
		</script>`)
	// On a slow machine the page itself takes longer than a page may.
	if reply := p.agent.Begins("navigate", Args{"url": p.url + "/table"}).Reply(); reply.IsError {
		reply.Has("page_hung")
		Eventually(t, "the table", func() bool { return !p.agent.Begins("evaluate", Args{"expression": "0"}).Reply().IsError })
	}
	p.agent.Calls("view_page", Args{"timeout": 60000}).Has(`row "Order 1 Edit"`, "(50000 table rows in all)")
	found := p.agent.Calls("view_page", Args{"query": "Order 49999", "timeout": 60000}).Has(`row "Order 49999 Edit"`)
	p.clicks(regexp.MustCompile(`\[e\d+\]`).FindString(found.Text)).Succeeds("/table#49999")
	p.stillWorks()

	for range 99 {
		p.agent.Calls("switch_tab", Args{"action": "open"})
	}
	p.agent.Calls("virtual_desk", nil).Has("tabs: 100", "\nt1 ", "\nt100 ")
	p.agent.Calls("click", Args{"target": "button", "tab": "t1"}).Has("Alive")
	p.human.Sees(`click button "Alive"`)
	p.ends()
}

func TestWhatIsOverALimitIsRefusedAndWhatIsDeepIsRead(t *testing.T) {
	t.Parallel()
	p := startProving(t)
	steps := make([]Args, 501)
	for i := range steps {
		steps[i] = Args{"tool": "tab_status"}
	}
	nested := func(depth int) string {
		return `{"key":"k","data":` + strings.Repeat("[", depth) + strings.Repeat("]", depth) + "}"
	}
	p.names(p.agent.Begins("run_plan", Args{"steps": steps}), "too_large", "500 steps")
	p.names(p.agent.Begins("set_page_data", nested(9000)), "too_large", "200 deep", "Nothing was done")
	p.names(p.agent.Begins("evaluate", Args{"expression": strings.Repeat("1", 8<<20)}), "too_large", "Nothing was done")
	fields := slices.Repeat([]Args{{"target": "input", "value": "a"}}, 201)
	p.agent.Begins("fill_form", Args{"fields": fields}).FailsWith("too_large", "200 fields", "Nothing was done")
	var status struct{ Browser string }
	if decodeJSON(t, p.home.Must("status", "--json"), &status); status.Browser != "" {
		t.Errorf("a refused call started the browser: %s", status.Browser)
	}

	p.visits(p.page("/deep", `<body><script>
		let at = document.body;
		for (let i = 1; i <= 5000; i++) (at = at.appendChild(document.createElement("div"))).append(i === 3000 ? "Halfway" : "");
		at.innerHTML = "<button onclick=\"this.textContent = 'Hit'\">Deep</button>";
		</script>`)).Has(`button "Deep"`)
	p.clicks("text=Deep").Succeeds(`button "Hit"`)
	p.agent.Calls("view_page", Args{"query": "Halfway"}).Has(`text "Halfway"`)
	p.agent.Calls("dom_snapshot", nil).Has("5003 rendered elements")
	p.agent.Calls("set_page_data", nested(150))
	p.evaluates(`let o = {}; for (let i = 0; i < 5000; i++) o = {o}; o`).Has("[too deep]")
	p.ends("too_large")
}
