package desk

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/page"
)

// launchTimeout stays under the minute after which clients abandon a call.
const launchTimeout = 45 * time.Second

// Launcher keeps the one browser, which starts on first need.
type Launcher struct {
	desk    *Desk
	allowed []string
	// changing is a lock, taken with a context, around starting and ending the browser.
	changing chan struct{}
	// refusal is set, under that lock, once no browser may start any more.
	refusal  error
	watchers sync.WaitGroup

	mu      sync.Mutex
	options cdp.Options
	browser *page.Browser
}

// Current returns the browser, or nil while there is none.
func (l *Launcher) Current() *page.Browser {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.browser
}

func (l *Launcher) set(b *page.Browser) {
	l.mu.Lock()
	l.browser = b
	l.mu.Unlock()
}

// Options are what the next browser starts with.
func (l *Launcher) Options() cdp.Options {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.options
}

// Describe is the browser in a few words, or "" while there is none.
func (l *Launcher) Describe() string {
	b := l.Current()
	if b == nil {
		return ""
	}
	text := fmt.Sprintf("%s, %s", b.Info.Product, b.Info.Kind)
	if b.Info.Headless {
		text += ", headless"
	}
	return text
}

// IsHeadless reports whether the browser has no window, or is sure to start without one.
func (l *Launcher) IsHeadless() bool {
	if b := l.Current(); b != nil {
		return b.Info.Headless
	}
	o := l.Options()
	return o.Headless && o.Endpoint == "" && !o.Attach && !o.Extension
}

// IsOnBlankProfile reports whether the browser is running on a profile that
// holds nothing but what agents have left in it.
func (l *Launcher) IsOnBlankProfile() bool {
	b := l.Current()
	return b != nil && l.losesCookies(b) && l.Options().Profile == ""
}

func (l *Launcher) losesCookies(b *page.Browser) bool {
	return b.Info.Kind == cdp.Launched && l.Options().UserDataDir == ""
}

func (l *Launcher) lock(ctx context.Context) (unlock func(), err error) {
	select {
	case l.changing <- struct{}{}:
		return func() { <-l.changing }, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// Need returns the browser, starting it if there is none.
func (l *Launcher) Need(ctx context.Context) (*page.Browser, error) {
	if b := l.Current(); b != nil {
		return b, nil
	}
	unlock, err := l.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if b := l.Current(); b != nil || l.refusal != nil {
		return b, l.refusal
	}
	b, err := l.launch(ctx)
	if err != nil && ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if err != nil {
		return nil, fault.New(fault.BrowserUnavailable, "%s.", strings.TrimSuffix(err.Error(), "."))
	}
	l.set(b)
	for _, note := range b.Info.Notes {
		l.desk.hooks.Notify("info", note)
	}
	if err := b.Info.Outdated(); err != nil {
		l.desk.hooks.Notify("warning", err.Error())
	}
	l.desk.hooks.Changed()
	l.watchers.Go(func() {
		<-b.Done()
		l.noteIfGone()
	})
	return b, nil
}

func (l *Launcher) launch(ctx context.Context) (*page.Browser, error) {
	ctx, cancel := context.WithTimeout(ctx, launchTimeout)
	defer cancel()
	chrome, err := cdp.Open(ctx, fenced(l.Options(), l.allowed))
	if err != nil {
		return nil, err
	}
	b, err := page.New(ctx, chrome, l.desk.pageConfig())
	if err == nil {
		err = l.desk.hooks.Started(ctx, b)
	}
	if err != nil {
		_ = chrome.Close() // err is the news
	}
	return b, err
}

// noteIfGone forgets a browser whose connection has ended by itself.
func (l *Launcher) noteIfGone() {
	b := l.Current()
	if b == nil {
		return
	}
	select {
	case <-b.Done():
	default:
		return
	}
	// The next one must not start before this one has let go of its profile.
	unlock, _ := l.lock(context.Background())
	defer unlock()
	if l.Current() != b {
		return
	}
	l.forget(b, nil, "The browser went away")
	l.desk.hooks.Notify("error", "The browser went away. The next call starts it again.")
	_ = b.Close() // only its leftovers remain
}

// forget drops the browser with its tabs. The agents know before it is gone, so
// that none starts another unawares.
func (l *Launcher) forget(b *page.Browser, by *Seat, how string) {
	l.desk.loseTabs(by, loss{how: how, cookiesToo: l.losesCookies(b), tabsMayLive: b.IsUsers()})
	l.set(nil)
	l.desk.hooks.Changed()
}

// Close ends the browser, or lets go of an attached one. Agents other than by,
// which may be nil, learn of it at their next call.
func (l *Launcher) Close(ctx context.Context, by *Seat) error {
	return l.closeAfter(ctx, by, func() {})
}

// SwitchProfile closes the browser. The next one starts on a copy of the user's profile.
func (l *Launcher) SwitchProfile(ctx context.Context, by *Seat, profile string) error {
	return l.closeAfter(ctx, by, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.options.Profile = profile
	})
}

// Shutdown closes the browser for good. Need then fails with refusal.
func (l *Launcher) Shutdown(refusal error) error {
	defer l.watchers.Wait()
	return l.closeAfter(context.Background(), nil, func() { l.refusal = refusal })
}

func (l *Launcher) closeAfter(ctx context.Context, by *Seat, prepare func()) error {
	unlock, err := l.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	prepare()
	b := l.Current()
	if b == nil {
		return nil
	}
	l.forget(b, by, "The browser was closed")
	return b.Close()
}
