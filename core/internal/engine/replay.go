package engine

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/pitwall-dev/pitwall/core/internal/secrets"
)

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
