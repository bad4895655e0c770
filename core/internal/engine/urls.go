package engine

import (
	"cmp"
	"errors"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/address"
	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/page/problem"
)

// completeURLs completes the URLs in the arguments and refuses those that the
// agent may not open. A path is relative to the page in the call's own tab.
func completeURLs(c *Call) error {
	urls := c.intent().URLs
	if len(urls) == 0 {
		return nil
	}
	base, noTab := baseURL(c)
	for _, url := range urls {
		whole, err := c.Agent.completeURL(*url, base)
		if err != nil {
			return cmp.Or(noTab, err)
		}
		*url = whole
		if err := c.Agent.MayOpen(whole); err != nil {
			return err
		}
	}
	return nil
}

// baseURL is the page in the tab that the call names, or else in the current one.
func baseURL(c *Call) (string, error) {
	tab := c.Agent.Current()
	var err error
	if id := commonOf(c.Args).Tab; id != "" {
		tab, err = c.Agent.Tab(id)
	}
	if tab == nil {
		return "", err
	}
	return tab.Status().URL, nil
}

// MayOpen says why the agent may not have this URL in a tab, if it may not.
func (a *Agent) MayOpen(url string) error {
	if !address.IsWeb(url) && !a.Grants.AllowFile {
		return fault.New(fault.Forbidden, "%s may not be opened: a URL that is not http or https needs --allow-file.", showAddress(url))
	}
	if why := a.engine.Steering.Gate.Forbids(strings.TrimPrefix(url, "view-source:")); why != "" {
		return fault.New(fault.Forbidden, "%s may not be opened: %s.", showAddress(url), strings.TrimSuffix(why, "."))
	}
	return nil
}

func showAddress(address string) string {
	return ax.Plain(ax.Clip(address, 200))
}

// Blame turns the failure to load a URL that the agent may not open, which a
// link or a redirect led to, into that refusal. Other errors stay as they are.
func (a *Agent) Blame(err error) error {
	if failed, ok := errors.AsType[problem.LoadError](err); ok {
		return cmp.Or(a.MayOpen(failed.URL), err)
	}
	return err
}
