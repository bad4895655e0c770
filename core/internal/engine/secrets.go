package engine

import (
	"cmp"
	"encoding/json"
	"net/url"
	"regexp"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/address"
	"github.com/pitwall-dev/pitwall/core/internal/origins"
	"github.com/pitwall-dev/pitwall/core/internal/secrets"
)

// fillSecrets puts the agent's secrets in place of {{secret:NAME}} in a text that
// goes to that kind of field on that origin, and teaches the redactor their values.
func (a *Agent) fillSecrets(text, origin, kind string, escape func(string) string, params ...string) (string, error) {
	filled, used, err := a.vault.Expand(text, origin, kind)
	for name, value := range used {
		a.engine.Log.Redactor().Learn(name, value, params...)
	}
	if err == nil && escape != nil {
		filled = secrets.Replace(text, func(name string) string { return escape(used[name]) })
	}
	return filled, err
}

// FillSecrets is for a replay: it puts back the secrets that were redacted from a
// script or a stored value, which is about to reach the agent's tab. If that is on no
// site, they are taken to go to the origin otherwise.
func (a *Agent) FillSecrets(text, tab, otherwise string) (string, error) {
	if !secrets.Mentions(text) {
		return text, nil
	}
	t := a.Current()
	if tab != "" {
		t, _ = a.Tab(tab) // without it there is no origin, which the vault refuses
	}
	origin := ""
	if t != nil {
		origin = t.Origin()
	}
	return a.fillSecrets(text, cmp.Or(origin, otherwise), "script", nil)
}

// refuseStraySecrets fails a script that names a secret. It would get only the
// name, but a replay would take that for a redacted value and hand the secret over.
func refuseStraySecrets(args Args) error {
	if name := StraySecret(args); name != "" {
		return secrets.Stray(name)
	}
	return nil
}

// StraySecret returns the name of an argument with which a script would be given a secret, or "".
func StraySecret(args Args) string {
	intent := intentOf(args)
	if intent.Effect < RunsScript || intent.Plan != nil {
		return ""
	}
	var byName map[string]json.RawMessage
	raw, _ := json.Marshal(args) // it was read from JSON
	_ = json.Unmarshal(raw, &byName)
	for name, arg := range byName {
		if name != "why" && !intent.TakesSecrets(name) && secrets.Mentions(string(arg)) {
			return name
		}
	}
	return ""
}

// completeURL completes a URL as people type it, and fills in the secrets that may
// go to its origin.
func (a *Agent) completeURL(link, base string) (string, error) {
	if !secrets.Mentions(link) {
		return address.Complete(link, base)
	}
	origin := secrets.Destination(link, func(blank string) string {
		whole, _ := address.Complete(blank, base) // "" has no origin
		return origins.Of(whole)
	})
	filled, err := a.fillSecrets(link, origin, "URL", escapeInURL)
	if err != nil {
		return "", err
	}
	return address.Complete(filled, base)
}

// escapeInURL is right in any part of a URL.
func escapeInURL(value string) string {
	return strings.ReplaceAll(url.QueryEscape(value), "+", "%20")
}

var scriptWord = regexp.MustCompile(`[\w-]{3,40}`)

// NoteRead shows the redactor a script's result under the words of that script, as
// localStorage.getItem("token") may be all that ever names the token.
func (c *Call) NoteRead(script string, result json.RawMessage) {
	const mostWords, longestResult = 40, 16 << 10
	if len(result) > longestResult || !strings.HasPrefix(string(result), `"`) {
		return
	}
	for _, word := range scriptWord.FindAllString(script, mostWords) {
		c.engine.Log.Redactor().Text(word + " " + string(result))
	}
}
