package page

import (
	"slices"
	"sync"
	"time"

	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/chromedp/cdproto/webauthn"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/page/renderer"
	"github.com/pitwall-dev/pitwall/core/internal/page/script"
	"github.com/pitwall-dev/pitwall/core/internal/wire"
)

const (
	// promptHold is how long prompts are held back from when an agent acts in a visible browser.
	// After that they are for whoever sits at it.
	promptHold = 20 * time.Second
	forever    = 100 * 365 * 24 * time.Hour
)

// Prompt is a prompt of the browser's own: Print, Passkey or the name of a permission.
type Prompt string

// The prompts that are not for a permission.
const (
	Print   Prompt = "print"
	Passkey Prompt = "passkey"
)

// prompts keeps the browser's own prompts from opening over an agent, which
// could neither see nor answer them.
type prompts struct {
	page *renderer.Page

	mu    sync.Mutex
	until time.Time
	// expiry gives passkeys back. The page's scripts see to the rest by themselves.
	expiry *time.Timer
	// scripts tell each session's documents of until.
	scripts map[renderer.Session]addedScript
	// ownAuthenticators is true once someone else has set up passkeys in the tab.
	ownAuthenticators bool
	heldBack          []Prompt
}

// HoldPrompts says that an agent is about to act. It does not wait.
func (p *prompts) HoldPrompts() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if time.Until(p.until) > promptHold/2 {
		return
	}
	length := promptHold
	if p.page.Chrome.Info.Headless {
		length = forever
	}
	p.setUntil(time.Now().Add(length))
	if !p.ownAuthenticators {
		renderer.Send(p.page.Session(), webauthn.Enable, webauthn.EnableParams{EnableUI: new(false)})
	}
	if p.expiry != nil {
		p.expiry.Stop()
	}
	if length != forever {
		p.expiry = time.AfterFunc(length, p.ReleasePrompts)
	}
}

// ReleasePrompts gives the prompts back to the human, if there is a window to see them in.
func (p *prompts) ReleasePrompts() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.until.IsZero() || p.page.Chrome.Info.Headless {
		return
	}
	p.setUntil(time.Time{})
	if !p.ownAuthenticators {
		renderer.Send(p.page.Session(), webauthn.Disable, wire.None{})
	}
}

// LeavePasskeys stops Pitwall from switching the WebAuthn domain, which would remove someone else's authenticators.
func (p *prompts) LeavePasskeys() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.ownAuthenticators = true
}

// takePasskeysBack removes the tab's authenticators, and undoes LeavePasskeys.
func (p *prompts) takePasskeysBack() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.ownAuthenticators = false
	renderer.Send(p.page.Session(), webauthn.Disable, wire.None{})
	if time.Now().Before(p.until) {
		renderer.Send(p.page.Session(), webauthn.Enable, webauthn.EnableParams{EnableUI: new(false)})
	}
}

func (p *prompts) isHolding() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return time.Now().Before(p.until)
}

// join tells a new session, once Pitwall's scripts have been sent to it.
func (p *prompts) join(s renderer.Session) {
	p.mu.Lock()
	defer p.mu.Unlock()
	renderer.Send(s, runtime.AddBinding, runtime.AddBindingParams{Name: script.PromptBinding, ExecutionContextName: script.World})
	p.scripts[s] = addedScript{}
	if !p.until.IsZero() {
		p.tell(s)
	}
}

func (p *prompts) forget(s renderer.Session) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.scripts, s)
}

// setUntil runs under the lock.
func (p *prompts) setUntil(until time.Time) {
	p.until = until
	for s := range p.scripts {
		p.tell(s)
	}
}

// tell replaces a session's script. Until the old one is removed, the later one overrules it.
func (p *prompts) tell(s renderer.Session) {
	old := p.scripts[s]
	if old.Pending != nil {
		removeScript(s, old)
	}
	p.scripts[s] = renderer.Send(s, cdppage.AddScriptToEvaluateOnNewDocument, cdppage.AddScriptToEvaluateOnNewDocumentParams{
		Source:         script.HoldPrompts(p.until).Expression(),
		WorldName:      script.World,
		RunImmediately: new(true),
	})
}

func (p *prompts) reported(e *runtime.EventBindingCalled) {
	const most = 10
	if e.Name != script.PromptBinding {
		return
	}
	prompt := Prompt(ax.Clip(ax.Plain(e.Payload), 40))
	p.mu.Lock()
	defer p.mu.Unlock()
	answered := prompt == Passkey && p.ownAuthenticators
	if !answered && len(p.heldBack) < most && !slices.Contains(p.heldBack, prompt) {
		p.heldBack = append(p.heldBack, prompt)
	}
}

// HeldPrompts returns the prompts that were held back since it was last called.
func (p *prompts) HeldPrompts() []Prompt {
	p.mu.Lock()
	defer p.mu.Unlock()
	held := p.heldBack
	p.heldBack = nil
	return held
}
