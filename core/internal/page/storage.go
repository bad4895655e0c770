package page

import (
	"context"
	"errors"
	"sync"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/page/problem"
	"github.com/pitwall-dev/pitwall/core/internal/page/renderer"
	"github.com/pitwall-dev/pitwall/core/internal/page/script"
	"github.com/pitwall-dev/pitwall/core/internal/wire"
)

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
	// Partition is the top-level site under which a partitioned cookie is kept.
	Partition string `json:"partitionKey,omitempty"`
	// CrossSite is true if that was set in a frame of another site. Missing, it is true.
	CrossSite *bool `json:"_crHasCrossSiteAncestor,omitempty"`
}

func (c Cookie) partitionKey() *network.CookiePartitionKey {
	if c.Partition == "" {
		return nil
	}
	return &network.CookiePartitionKey{TopLevelSite: c.Partition, HasCrossSiteAncestor: c.CrossSite == nil || *c.CrossSite}
}

// storage reads and changes a tab's cookies, and its local and session storage.
type storage struct {
	page *renderer.Page

	mu sync.Mutex
	// seeds are origins, by the scripts that will fill their storage.
	seeds map[cdppage.ScriptIdentifier]string
}

// Storage changes the page's local or session storage, and returns what it then holds.
func (s *storage) Storage(ctx context.Context, kind string, set []Item, remove []string) ([]Item, error) {
	items, err := askMain(ctx, s.page, script.UseStorage(kind, set, remove))
	return items, problem.About("The "+kind+" storage", err)
}

// Seed fills an origin's storage when the tab next goes there, before the
// page's own scripts run.
func (s *storage) Seed(ctx context.Context, origin string, local, session []Item) error {
	// Scripts run in the order they were added, so Pitwall's own is there.
	added, err := renderer.Call(ctx, s.page.Session(), cdppage.AddScriptToEvaluateOnNewDocument, cdppage.AddScriptToEvaluateOnNewDocumentParams{
		Source:    script.SeedStorage(origin, local, session).Expression(),
		WorldName: script.World,
	})
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.seeds[added.Identifier] = origin
	return nil
}

// dropUsedSeeds forgets the seeds that the current document has had.
func (s *storage) dropUsedSeeds() {
	main := s.page.Frames.Main()
	s.mu.Lock()
	defer s.mu.Unlock()
	for id, origin := range s.seeds {
		if origin == renderer.WebOrigin(main.URL) && main.FailedURL == "" {
			delete(s.seeds, id)
			renderer.Send(s.page.Session(), cdppage.RemoveScriptToEvaluateOnNewDocument, cdppage.RemoveScriptToEvaluateOnNewDocumentParams{Identifier: id})
		}
	}
}

type cookieList struct {
	Cookies []struct {
		Cookie
		Key *network.CookiePartitionKey `json:"partitionKey"`
		// Opaque ones belong to one sandboxed frame, and go with it.
		Opaque bool `json:"partitionKeyOpaque"`
	} `json:"cookies"`
}

// getAllCookies is deprecated, so cdproto lacks it. Storage.getCookies would
// read the default context, whichever the tab is in.
var getAllCookies = proto.Command[wire.None, cookieList]{Method: "Network.getAllCookies"}

// Cookies returns the cookies of every site.
func (s *storage) Cookies(ctx context.Context) ([]Cookie, error) {
	list, err := renderer.Call(ctx, s.page.Session(), getAllCookies, wire.None{})
	if isRefused(err) { // an extension may ask only about pages
		list, err = renderer.Call(ctx, s.page.Session(), wire.WithResult[cookieList](network.GetCookies), network.GetCookiesParams{})
	}
	cookies := []Cookie{}
	for _, c := range list.Cookies {
		if c.Key != nil {
			c.Partition = c.Key.TopLevelSite
			c.CrossSite = &c.Key.HasCrossSiteAncestor
		}
		if !c.Opaque {
			cookies = append(cookies, c.Cookie)
		}
	}
	return cookies, err
}

func isRefused(err error) bool {
	return errors.As(err, new(*cdp.Error)) || fault.CodeOf(err) == fault.Unsupported
}

// SetCookie stores a cookie. A domain without a leading dot is that host alone.
func (s *storage) SetCookie(ctx context.Context, c Cookie) error {
	type outcome struct {
		Success bool `json:"success"`
	}
	result, err := renderer.Call(ctx, s.page.Session(), wire.WithResult[outcome](network.SetCookie), network.SetCookieParams{
		Name:         c.Name,
		Value:        c.Value,
		Domain:       c.Domain,
		Path:         c.Path,
		HTTPOnly:     &c.HTTPOnly,
		Secure:       &c.Secure,
		SameSite:     network.CookieSameSite(c.SameSite),
		Expires:      proto.TimeSinceEpoch(max(c.Expires, 0)),
		PartitionKey: c.partitionKey(),
	})
	if isRefused(err) || err == nil && !result.Success {
		return problem.CookieRefused(c.Name)
	}
	return err
}

// DeleteCookie removes a cookie.
func (s *storage) DeleteCookie(ctx context.Context, c Cookie) error {
	params := network.DeleteCookiesParams{Name: c.Name, Domain: c.Domain, Path: c.Path, PartitionKey: c.partitionKey()}
	return renderer.Do(ctx, s.page.Session(), network.DeleteCookies, params)
}
