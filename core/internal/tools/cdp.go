package tools

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

var (
	methodForm = regexp.MustCompile(`^[A-Z]\w*\.\w+$`)
	// ownMethods would blind Pitwall, or lift its rules on requests.
	ownMethods = regexp.MustCompile(`^(Fetch\.|(Page|Runtime|Network|Log)\.disable$|Target\.(setAutoAttach|setDiscoverTargets)$)`)
)

type cdpArgs struct {
	engine.Acting `hide:"true"`
	Method        string         `json:"method"`
	Params        map[string]any `json:"params,omitempty"`
}

func (a *cdpArgs) Check() error {
	if !methodForm.MatchString(a.Method) {
		return invalid("method must look like Domain.command, such as Page.getLayoutMetrics.")
	}
	if ownMethods.MatchString(a.Method) {
		return fault.New(fault.Forbidden, "Pitwall depends on what %s would change. network_monitor action=route intercepts requests.", a.Method)
	}
	return nil
}

func (*cdpArgs) Intent() engine.Intent {
	return engine.Intent{Effect: engine.SendsCDP}
}

func rawCDP() *engine.Tool {
	return engine.Define(engine.Spec{
		Name:     "cdp",
		Doc:      "Send one Chrome DevTools Protocol command to the tab.",
		NeedsCDP: true,
		Timeout:  navigationTimeout,
	}, func(ctx context.Context, c *engine.Call, a *cdpArgs) (engine.Result, error) {
		result := engine.Result{Subject: a.Method, Quiet: true, Verbatim: true}
		opensPage := a.Method == cdppage.Navigate.Method || a.Method == target.CreateTarget.Method
		if address, ok := a.Params["url"].(string); ok && opensPage {
			if err := c.Agent.MayOpen(address); err != nil {
				return result, err
			}
		}
		session := c.Tab.Session().ID
		if domain, _, _ := strings.Cut(a.Method, "."); slices.Contains([]string{"SystemInfo", "Target"}, domain) {
			session = ""
		}
		if strings.HasPrefix(a.Method, "WebAuthn.") {
			c.Tab.LeavePasskeys()
		}
		c.Tab.Touch()
		var value jsontext.Value
		sent := c.Tab.Browser().Send(session, a.Method, a.Params)
		err := c.Tab.Session().Wait(ctx, sent)
		if err == nil {
			err = sent.Wait(ctx, &value)
		}
		if refused, ok := errors.AsType[*cdp.Error](err); ok {
			return result, invalid("Chrome refused %s.", refused)
		}
		if err != nil {
			return result, err
		}
		plain, err := unescaped(value)
		if err == nil {
			result.Text = string(plain)
			result.Data = plain
		}
		return result, err
	})
}
