package page

import (
	"maps"
	"slices"
	"sync"

	"github.com/chromedp/cdproto/browser"
	proto "github.com/chromedp/cdproto/cdp"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/wire"
)

// permissionKinds has what Chrome is told for each permission.
var permissionKinds = map[string][]browser.PermissionDescriptor{
	"camera":             {{Name: "camera"}},
	"clipboard":          {{Name: "clipboard-read"}, {Name: "clipboard-write"}},
	"geolocation":        {{Name: "geolocation"}},
	"idle-detection":     {{Name: "idle-detection"}},
	"local-fonts":        {{Name: "local-fonts"}},
	"microphone":         {{Name: "microphone"}},
	"midi":               {{Name: "midi"}, {Name: "midi", Sysex: true}},
	"notifications":      {{Name: "notifications"}},
	"persistent-storage": {{Name: "persistent-storage"}},
	"window-management":  {{Name: "window-management"}},
}

// PermissionNames lists the permissions that can be granted.
func PermissionNames() []string { return slices.Sorted(maps.Keys(permissionKinds)) }

// grant is one permission of one origin.
type grant struct{ browserContext, origin, permission string }

// permissions keeps each grant for as long as some tab wants it. Chrome has them by
// origin, for all the tabs that share cookies.
type permissions struct {
	root wire.Session

	mu     sync.Mutex
	wanted map[*Tab][]grant
	// contexts are those made here. Chrome refuses the id of its default one.
	contexts map[string]bool
}

func newPermissions(root wire.Session) *permissions {
	return &permissions{root: root, wanted: map[*Tab][]grant{}, contexts: map[string]bool{}}
}

func (p *permissions) noteContext(id string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.contexts[id] = true
}

// hold replaces the grants that a tab wants, and returns the commands that give new ones.
func (p *permissions) hold(t *Tab, grants []grant) (sent []*cdp.Pending) {
	p.mu.Lock()
	defer p.mu.Unlock()
	was := p.wanted[t]
	p.wanted[t] = grants
	if len(grants) == 0 {
		delete(p.wanted, t)
	}
	for _, g := range was {
		if !p.isWanted(g) {
			p.tell(g, browser.PermissionSettingPrompt)
		}
	}
	for _, g := range grants {
		if !slices.Contains(was, g) {
			sent = append(sent, p.tell(g, browser.PermissionSettingGranted)...)
		}
	}
	return sent
}

func (p *permissions) isWanted(g grant) bool {
	for _, grants := range p.wanted {
		if slices.Contains(grants, g) {
			return true
		}
	}
	return false
}

func (p *permissions) tell(g grant, setting browser.PermissionSetting) (sent []*cdp.Pending) {
	params := browser.SetPermissionParams{Setting: setting, Origin: g.origin}
	if p.contexts[g.browserContext] {
		params.BrowserContextID = proto.BrowserContextID(g.browserContext)
	}
	for _, kind := range permissionKinds[g.permission] {
		params.Permission = &kind
		sent = append(sent, wire.Send(p.root, browser.SetPermission, params).Pending)
	}
	return sent
}
