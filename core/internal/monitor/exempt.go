package monitor

import (
	"maps"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
)

// Pattern chooses requests to stop before they leave the browser.
type Pattern struct {
	// URL must match the whole URL, with * for anything. Empty matches all.
	URL string
	// Type is one of Chrome's resource types, such as Document. Empty matches all.
	// XHR also takes fetches and event streams.
	Type string
}

func (p Pattern) coversUploads() bool {
	return (p.URL == "" || p.URL == "*") && (p.Type == "" || p.Type == "XHR")
}

// exemptions counts, by URL, the large uploads that have been let go and must
// not be paused.
type exemptions map[string]int

func (e exemptions) add(url string, n int) {
	e[url] += n
	if e[url] <= 0 {
		delete(e, url)
	}
}

// chromePatterns asks Chrome to pause what patterns match, apart from the exempt.
// It is never empty: that would mean everything, and switching Fetch off would let
// go of the requests that are held.
func chromePatterns(patterns []Pattern, exempt exemptions) []*fetch.RequestPattern {
	var all []*fetch.RequestPattern
	for _, p := range patterns {
		urls := []string{p.URL}
		if len(exempt) > 0 && p.coversUploads() {
			urls = allBut(slices.Sorted(maps.Keys(exempt)))
		}
		for _, url := range urls {
			all = append(all, &fetch.RequestPattern{URLPattern: url, ResourceType: network.ResourceType(p.Type)})
		}
	}
	if len(all) == 0 {
		return []*fetch.RequestPattern{{URLPattern: "pitwall:nothing"}}
	}
	return all
}

// spelledOut is how much of a URL allBut tells apart from others. Each character
// takes about ninety patterns.
const spelledOut = 120

var escapeWildcards = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`)

// allBut returns patterns that match every URL but these. Chrome's patterns have
// no "not", so they name each way in which a URL can part from them.
func allBut(urls []string) []string {
	starts := map[string]bool{}
	for _, url := range urls {
		for n := range min(len(url), spelledOut) + 1 {
			starts[url[:n]] = true
		}
	}
	var patterns []string
	for _, start := range slices.Sorted(maps.Keys(starts)) {
		if len(start) == spelledOut {
			continue
		}
		if start != "" && !slices.Contains(urls, start) {
			patterns = append(patterns, escapeWildcards.Replace(start))
		}
		for c := '!'; c <= '~'; c++ {
			next := start + string(c)
			if !starts[next] {
				patterns = append(patterns, escapeWildcards.Replace(next)+"*")
			}
		}
	}
	return patterns
}
