package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/page"
)

const stateVersion = 1

// savedState is Playwright's storageState with a version and session storage,
// so that files of that format load too.
type savedState struct {
	Version int           `json:"version"`
	Cookies []page.Cookie `json:"cookies"`
	Origins []savedOrigin `json:"origins"`
}

type savedOrigin struct {
	Origin  string      `json:"origin"`
	Local   []page.Item `json:"localStorage"`
	Session []page.Item `json:"sessionStorage,omitempty"`
	// IndexedDB is Playwright's. It is not loaded, and the reply says so.
	IndexedDB []struct {
		Name string `json:"name"`
	} `json:"indexedDB,omitempty"`
}

// siteOf is the domain that a host's owner registered.
func siteOf(host string) string {
	host = strings.TrimPrefix(host, ".")
	if site, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil && net.ParseIP(host) == nil {
		return site
	}
	return host
}

// saveState keeps to the page's own site: the browser may be signed in to others.
func saveState(ctx context.Context, c *engine.Call, a *storageArgs) (engine.Result, error) {
	here := savedOrigin{Origin: c.Tab.Origin(), Local: []page.Item{}}
	state := savedState{Version: stateVersion, Cookies: []page.Cookie{}}
	var err error
	if a.covers("cookies") {
		state.Cookies, err = c.Tab.Cookies(ctx)
		host := hostOf(here.Origin)
		state.Cookies = slices.DeleteFunc(state.Cookies, func(k page.Cookie) bool { return siteOf(k.Domain) != siteOf(host) && !isKeptUnder(host, k) })
	}
	if err == nil && a.covers("local") {
		here.Local, err = c.Tab.Storage(ctx, "local", nil, nil)
	}
	if err == nil && a.covers("session") {
		here.Session, err = c.Tab.Storage(ctx, "session", nil, nil)
	}
	if err != nil {
		return engine.Result{}, err
	}
	state.Origins = []savedOrigin{here}
	data, err := json.MarshalIndent(state, "", "  ")
	if err != nil {
		return engine.Result{}, err
	}
	path, err := saveOutput(c, cmp.Or(a.Path, freshName("storage", "json")), data)
	if err != nil {
		return engine.Result{}, err
	}
	return engine.Result{
		Text: fmt.Sprintf("Saved %s and %s of %s to %s",
			ax.Count(len(state.Cookies), "cookie"), ax.Count(len(here.Local)+len(here.Session), "item"), here.Origin, path),
		Data: map[string]string{"path": path},
	}, nil
}

func loadState(ctx context.Context, c *engine.Call, a *storageArgs) (engine.Result, error) {
	data, err := readOutput(c, a.Path)
	if err != nil {
		return engine.Result{}, err
	}
	file := newStateFile(a.Path, data)
	state, err := file.read()
	if err != nil {
		return engine.Result{}, err
	}
	if !a.covers("cookies") {
		state.Cookies = nil
	}
	c.Tab.Touch()
	for i, cookie := range state.Cookies {
		if err := c.Tab.SetCookie(ctx, cookie); err != nil {
			where := file.placeOf(fmt.Sprint("/cookies/", i))
			return engine.Result{Text: fmt.Sprintf("Stopped at %s, having loaded %s.", where, ax.Count(i, "cookie"))}, err
		}
	}
	text := "Loaded " + ax.Count(len(state.Cookies), "cookie")
	for _, o := range state.Origins {
		if !a.covers("local") {
			o.Local = nil
		}
		if !a.covers("session") {
			o.Session = nil
		}
		items := len(o.Local) + len(o.Session)
		if items == 0 {
			continue
		}
		when := ""
		if o.Origin != c.Tab.Origin() {
			when = ", set when " + c.Tab.ID + " goes there"
			err = c.Tab.Seed(ctx, o.Origin, o.Local, o.Session)
		} else if _, err = c.Tab.Storage(ctx, "local", o.Local, nil); err == nil {
			_, err = c.Tab.Storage(ctx, "session", o.Session, nil)
		}
		if err != nil {
			return engine.Result{Text: text}, err
		}
		text += fmt.Sprintf("; %s for %s%s", ax.Count(items, "item"), ax.Plain(o.Origin), when)
	}
	return engine.Result{Text: text + ". Navigate or reload for the page to use them." + skippedDatabases(state)}, nil
}

func skippedDatabases(state savedState) string {
	var skipped []string
	for _, o := range state.Origins {
		for _, database := range o.IndexedDB {
			skipped = append(skipped, ax.Quote(ax.Clip(database.Name, 80))+" of "+ax.Plain(o.Origin))
		}
	}
	if skipped == nil {
		return ""
	}
	return "\nSkipped IndexedDB, which Pitwall does not load: " + strings.Join(skipped, ", ") + ". A sign-in that is kept there is missing."
}
