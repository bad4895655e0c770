package engine

import (
	"cmp"
	"context"
	"maps"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/pitwall-dev/pitwall/core/internal/address"
	"github.com/pitwall-dev/pitwall/core/internal/desk"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/origins"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/secrets"
)

// Gift is what a call hands to one origin, for as long as its agent stays.
type Gift struct {
	// Origin points into the arguments. If it is empty, the pipeline fills in that of
	// the page in Tab, or in the current tab. It stays empty where there is no such page.
	Origin *string
	Tab    string
	// Credentials are logged under a name, and may name secrets.
	Credentials []Credential
	// Clipboard is true if the site may read the clipboard, and Sensors if the camera or the microphone.
	Clipboard, Sensors bool
}

// Credential is an argument, or the end of one, that must not be logged.
type Credential struct {
	// Arg is the argument that holds it, and Name what the log calls it.
	Arg, Name string
	// Header is the request header that it is sent in, if the agent chose one.
	Header string
	Value  string
	// Set puts another value in its place.
	Set func(string)
}

// standIn is a credential as the log and the human get it.
func standIn(c *Call, credential Credential) string {
	if credential.Value == "" || secrets.Mentions(credential.Value) {
		return credential.Value
	}
	return c.engine.Log.Redactor().LearnAs(credential.Name, credential.Value, credential.Header)
}

// addressGift says which origin a gift is for, before the gate judges it.
func addressGift(c *Call) error {
	gift := c.intent().Gift
	if gift == nil || *gift.Origin != "" {
		return nil
	}
	t := c.Agent.Current()
	if gift.Tab != "" {
		var err error
		if t, err = c.Agent.Tab(gift.Tab); err != nil {
			return err
		}
	}
	if t == nil {
		return nil
	}
	// An earlier call may still be taking the tab to the site that is meant.
	place := t.Queue.Join()
	defer place.Leave()
	err := place.Wait(c.ctx)
	*gift.Origin = origins.Of(t.Origin())
	return err
}

// FillSite returns what a site is to get, with the secrets that it names filled in.
func (a *Agent) FillSite(origin string, site page.Site) (_ page.Site, err error) {
	site.Headers = maps.Clone(site.Headers)
	for name, value := range site.Headers {
		site.Headers[name], err = a.fillSecrets(value, origin, "header", nil)
		if err != nil {
			return site, err
		}
		if !httpguts.ValidHeaderFieldValue(site.Headers[name]) {
			return site, fault.New(fault.InvalidArgs, "The value of the header %s has a line break or a control character.", name)
		}
	}
	site.SignIn, err = a.fillSecrets(site.SignIn, origin, "password", nil)
	if err == nil && site.SignIn != "" && !strings.Contains(site.SignIn, ":") {
		err = fault.New(fault.InvalidArgs, "http_auth must be user:password.")
	}
	return site, err
}

// greetSites gives the origins that a call opens what has been kept for them: the first
// gets what was given with no origin, and each may read a location that is pretended.
func greetSites(c *Call) error {
	settings := c.Agent.Settings()
	if settings.NextSite == nil && settings.Location == (page.Location{}) {
		return nil
	}
	changed := false
	for _, url := range c.intent().URLs {
		if scheme := address.Scheme(*url); scheme != "http" && scheme != "https" {
			continue
		}
		origin := origins.Of(*url)
		site := settings.Sites[origin]
		locates := settings.Location != page.Location{}
		if settings.NextSite == nil && site.Located == locates {
			continue
		}
		if settings.NextSite != nil {
			given, err := c.Agent.FillSite(origin, *settings.NextSite)
			if err != nil {
				return err
			}
			site = merged(site, given)
			settings.NextSite = nil
		}
		site.Located = locates
		c.NoteUngranted(origin, site)
		settings = settings.WithSite(origin, site)
		changed = true
	}
	if changed {
		c.Agent.ConfigureSites(settings)
	}
	return nil
}

// NoteUngranted tells the agent if a site cannot have the permissions that it is given.
func (c *Call) NoteUngranted(origin string, site page.Site) {
	if (site.Located || len(site.Permissions) > 0) && !origins.Secure(origin) {
		c.Note(origin + " is on plain HTTP, where Chrome gives a page no location and grants no permission.")
	}
}

// merged is a site with each kind of thing replaced that later has.
func merged(site, later page.Site) page.Site {
	if len(later.Headers) > 0 {
		site.Headers = later.Headers
	}
	if len(later.Permissions) > 0 {
		site.Permissions = later.Permissions
	}
	site.SignIn = cmp.Or(later.SignIn, site.SignIn)
	return site
}

// Reconfigure changes the agent's settings, and puts the old ones back if Chrome refuses any.
func (a *Agent) Reconfigure(ctx context.Context, settings desk.Settings) error {
	was := a.Settings()
	err := a.Configure(ctx, settings)
	if fault.CodeOf(err) == fault.Unsupported {
		_ = a.Configure(ctx, was) // err is the news
	}
	return err
}
