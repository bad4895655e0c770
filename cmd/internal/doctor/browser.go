package doctor

import (
	"context"
	"fmt"

	"github.com/pitwall-dev/pitwall/cdp"
)

func (r *report) browser(ctx context.Context, o cdp.Options, fix bool) {
	if err := o.Validate(); err != nil {
		r.line(fail, "chrome", "%v", err)
		return
	}
	if o.Attach || o.Extension {
		r.line(warn, "chrome", "not checked, since that would interrupt your own browser; try `pitwall call view_page` with the same flags")
		return
	}
	if o.Endpoint != "" || o.WebDriver != "" {
		r.remote(ctx, o)
		return
	}
	if o.Profile != "" {
		r.profile(o)
	}
	path, err := cdp.Find(o.Chrome)
	switch {
	case err == nil || !fix:
	case o.Chrome != "":
		err = fmt.Errorf("%w\nNothing was installed, since Pitwall would still look for %s. Correct that setting or take it out", err, o.Chrome)
	default:
		err = install(ctx, r.out)
		if err == nil {
			path, err = cdp.Find("")
		}
	}
	if err != nil {
		r.line(fail, "chrome", "%v", err)
		return
	}
	r.launch(ctx, o, path)
}

func (r *report) profile(o cdp.Options) {
	if p, err := cdp.FindProfile(o); err != nil {
		r.line(fail, "profile", "%v\nChoose one from `pitwall profiles`.", err)
	} else {
		r.line(ok, "profile", "%s is in %s", p.ID, p.Path)
	}
}

func (r *report) launch(ctx context.Context, o cdp.Options, path string) {
	// A temporary profile, since a workbench may be using the configured one.
	o.UserDataDir = ""
	o.Profile = ""
	browser, err := cdp.Open(ctx, o)
	if err != nil {
		r.line(fail, "chrome", "%s does not start: %v\nFailing that, reinstall it, or name another browser with --chrome.", path, err)
		return
	}
	defer browser.Close()
	info := browser.Info
	r.line(ok, "chrome", "%s starts (%s)", info.Product, path)
	r.age(info)
	switch {
	case o.Headless:
		r.line(ok, "display", "none needed with --headless")
	case info.Headless:
		r.line(warn, "display", "none found, so the browser runs headless; watch it in the Screen pane, or set DISPLAY")
	default:
		r.line(ok, "display", "the browser shows its window")
	}
}

func (r *report) remote(ctx context.Context, o cdp.Options) {
	browser, err := cdp.Open(ctx, o)
	if err != nil {
		r.line(fail, "chrome", "%v\nStart that browser, or leave out --cdp and --webdriver to have Pitwall launch one.", err)
		return
	}
	defer browser.Close()
	r.line(ok, "chrome", "%s answers", browser.Info.Product)
	r.age(browser.Info)
}

func (r *report) age(info cdp.Info) {
	if err := info.Outdated(); err != nil {
		r.line(fail, "chrome", "%v.", err)
	}
}
