package endpoint

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/engine"
)

// kind is how the gate treats one of another server's tools.
type kind struct {
	// like is the tool of Pitwall's that rules know it by.
	like   string
	effect engine.Effect
	// stepwise is true of a tool that acts only by input, which can be named and held.
	stepwise bool
}

func (k kind) reads() bool { return k.effect == engine.Reads && !k.stepwise }

var (
	scriptKind = kind{like: "evaluate", effect: engine.RunsScript}
	readKind   = kind{like: "view_page"}
	otherKind  = kind{like: "configure_session", effect: engine.Acts}
)

// kinds go by the words in a tool's name, which servers choose alike. The first that matches counts.
var kinds = []struct {
	words *regexp.Regexp
	kind  kind
}{
	{words(`eval\w*|\w*script|js|run code|code|execute|exec|function|batch|logpoints|cdp|invoke`), scriptKind},
	{words(`upload|drop`), kind{like: "file_upload", effect: engine.Uploads}},
	{words(`(dbl)?click`), kind{like: "click", stepwise: true}},
	{words(`type|insert text`), kind{like: "type", stepwise: true}},
	{words(`press|key ?down`), kind{like: "press_key", stepwise: true}},
	{words(`navigate|goto|new page|open$|back|forward|reload`), kind{like: "navigate", stepwise: true}},
	{words(`dialog`), kind{like: "handle_dialog", stepwise: true}},
	// These may act by script, so the call as a whole is asked about.
	{words(`fill|check|uncheck`), kind{like: "fill_form", effect: engine.Acts}},
	{words(`select option|select$`), kind{like: "select_option", effect: engine.Acts}},
	{words(`drag`), kind{like: "drag", effect: engine.Acts}},
	{words(`hover`), kind{like: "hover", effect: engine.Acts}},
	{words(`scroll|wheel`), kind{like: "scroll", effect: engine.Acts}},
	{words(`snapshot|screenshot`), readKind},
	{words(`cookies?|\w*storage`), kind{like: "storage", effect: engine.Acts}},
	{words(`tabs?|close`), kind{like: "switch_tab", effect: engine.Acts}},
}

func words(alternatives string) *regexp.Regexp {
	return regexp.MustCompile(`\b(` + alternatives + `)\b`)
}

var wordBreak = regexp.MustCompile(`([a-z])([A-Z])|[_.-]`)

func kindOf(call ToolCall) kind {
	name := strings.ToLower(wordBreak.ReplaceAllString(call.Tool, "$1 $2"))
	found := otherKind
	for _, k := range kinds {
		if !k.words.MatchString(name) {
			continue
		}
		// One that also fills or chooses may do that by script, which must be neither unasked nor done twice.
		if found == otherKind || found.stepwise && k.kind.effect == engine.Acts {
			found = k.kind
		}
	}
	switch {
	case found == scriptKind, bytes.Contains(call.Args, []byte(`"initScript"`)):
		return scriptKind
	case call.ReadOnly && found.effect != engine.Uploads && !found.stepwise:
		return readKind
	}
	return found
}
