package page

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

// Item is one entry of local or session storage.
type Item struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Cookie has the fields that Chrome and Playwright's saved states share.
type Cookie struct {
	Name   string `json:"name"`
	Value  string `json:"value"`
	Domain string `json:"domain"`
	Path   string `json:"path"`
	// Expires is in seconds since 1970, or -1 for the end of the session.
	Expires  float64 `json:"expires"`
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	SameSite string  `json:"sameSite,omitempty"`
}

// Origin is the scheme and host of the tab's page, or "" if it is not on a site.
func (t *Tab) Origin() string { return webOrigin(t.Status().URL) }

func webOrigin(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" {
		return ""
	}
	return u.Scheme + "://" + u.Host
}

// Storage changes the page's local or session storage, and returns what it then holds.
func (t *Tab) Storage(ctx context.Context, kind string, set []Item, remove []string) ([]Item, error) {
	d, err := t.Main(ctx)
	if err != nil {
		return nil, err
	}
	items := []Item{}
	err = d.Call(ctx, "useStorage", Params{"kind": kind, "set": set, "remove": remove}, &items)
	return items, about("The "+kind+" storage", err)
}

// Seed fills an origin's storage when the tab next goes there, before the
// page's own scripts run.
func (t *Tab) Seed(ctx context.Context, origin string, local, session []Item) error {
	state, err := json.Marshal(Params{"origin": origin, "local": local, "session": session})
	if err != nil {
		return err
	}
	var added struct {
		ID string `json:"identifier"`
	}
	// Scripts run in the order they were added, so Pitwall's own is there.
	source := fmt.Sprintf(`pitwall.call("seedStorage", %s)`, state)
	if err := t.Call(ctx, "Page.addScriptToEvaluateOnNewDocument", Params{"source": source, "worldName": world}, &added); err != nil {
		return err
	}
	t.browser.update(func() {
		if t.seeds == nil {
			t.seeds = map[string]string{}
		}
		t.seeds[added.ID] = origin
	})
	return nil
}

// dropSeeds forgets the seeds that the current document has had. It runs under
// the browser's lock.
func (t *Tab) dropSeeds() {
	for id, origin := range t.seeds {
		if origin == webOrigin(t.url) && t.failedURL == "" {
			delete(t.seeds, id)
			t.browser.Send(t.session, "Page.removeScriptToEvaluateOnNewDocument", Params{"identifier": id})
		}
	}
}

// Cookies returns the cookies of every site.
func (t *Tab) Cookies(ctx context.Context) ([]Cookie, error) {
	var result struct {
		Cookies []Cookie `json:"cookies"`
	}
	// Storage.getCookies would read the default context, whichever the tab is in.
	err := t.Call(ctx, "Network.getAllCookies", nil, &result)
	if refused(err) { // an extension may ask only about pages
		err = t.Call(ctx, "Network.getCookies", nil, &result)
	}
	return result.Cookies, err
}

func refused(err error) bool {
	_, ok := errors.AsType[*cdp.Error](err)
	return ok || fault.CodeOf(err) == fault.Unsupported
}

// SetCookie stores a cookie. A domain without a leading dot is that host alone.
func (t *Tab) SetCookie(ctx context.Context, c Cookie) error {
	params := Params{"name": c.Name, "value": c.Value, "domain": c.Domain, "path": c.Path, "httpOnly": c.HTTPOnly, "secure": c.Secure}
	if c.Expires > 0 {
		params["expires"] = c.Expires
	}
	if c.SameSite != "" {
		params["sameSite"] = c.SameSite
	}
	var result struct {
		Success bool `json:"success"`
	}
	err := t.Call(ctx, "Network.setCookie", params, &result)
	if refused(err) || err == nil && !result.Success {
		return fault.New(fault.InvalidArgs, "Chrome refused the cookie %s. Its name and value may hold no semicolon or control character, and 4,096 bytes at most.", ax.Quote(ax.Clip(c.Name, 80)))
	}
	return err
}

// DeleteCookie removes a cookie.
func (t *Tab) DeleteCookie(ctx context.Context, c Cookie) error {
	return t.Call(ctx, "Network.deleteCookies", Params{"name": c.Name, "domain": c.Domain, "path": c.Path}, nil)
}
