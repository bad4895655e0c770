package engine

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core/internal/secrets"
)

// unplug takes a tab off the network if its agent answers its requests.
func (t *Tab) unplug() {
	if owner := t.Owner(); owner != nil && owner.config.Network != nil {
		t.Monitor.Unplug(owner.config.Network)
	}
}

// Secrets are those that a replay of a recording may type: what every agent has
// and, while it is being recorded here, what was redacted from it.
func (e *Engine) Secrets(recording string) map[string]secrets.Secret {
	all := map[string]secrets.Secret{}
	maps.Copy(all, e.config.Grants.Secrets)
	if !slices.ContainsFunc(e.Log.Recordings(), func(folder string) bool { return filepath.Base(folder) == recording }) {
		return all
	}
	for name, value := range e.Log.Redactor().Secrets() {
		if all[name].Value == "" {
			all[name] = secrets.Secret{Value: value}
		}
	}
	return all
}

// UsedTemporaryProfile reports whether the browser is running on a profile that
// holds nothing but what agents have left in it.
func (e *Engine) UsedTemporaryProfile() bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	b, o := e.browser, e.config.Browser
	return b != nil && b.Info.Kind == cdp.Launched && o.UserDataDir == "" && o.Profile == ""
}
