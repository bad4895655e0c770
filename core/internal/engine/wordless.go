package engine

import (
	"fmt"

	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/reply"
)

// wordlessFacts are what a person saw an action do, and no line of the page shows.
func wordlessFacts(effects page.QuietEffects) []reply.Fact {
	var facts []reply.Fact
	if effects.Selection != nil {
		facts = append(facts, reply.Selected{Text: effects.Selection.Text, Length: effects.Selection.Length})
	}
	if effects.Format != nil {
		facts = append(facts, reply.Formatted{Text: effects.Format.Text, On: effects.Format.On, Off: effects.Format.Off})
	}
	restyled := reply.Restyled{More: effects.MoreLooks}
	for _, look := range effects.Looks {
		var subject fmt.Stringer
		if look.Element != nil {
			look.Element.Tell()
			subject = look.Element
		}
		if len(look.Changes) == 0 {
			facts = append(facts, reply.UnreadableCanvas{})
			continue
		}
		restyled.Looks = append(restyled.Looks, reply.Look{Element: subject, Changes: look.Changes})
	}
	if len(restyled.Looks) > 0 {
		facts = append(facts, restyled)
	}
	return facts
}
