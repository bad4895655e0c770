package problem

import (
	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

// NodeGone is the Refusal about an element that has left its document.
func NodeGone() error { return &Refusal{Code: fault.StaleRef, Predicate: "is no longer in the page"} }

// Target is a target as the subject of a sentence.
func Target(text string) string { return "The target " + ax.Plain(ax.Clip(text, 200)) }

// NoMatch is a target that matches nothing. similar has the lines of controls with names like it.
func NoMatch(text string, similar []string) error {
	return fault.New(fault.NotFound, "%s matches nothing. Call view_page to see what is there.%s", Target(text), onLines(similar))
}

// Ambiguous is a target that matches several elements. candidates has the lines of the first few.
func Ambiguous(text string, total int, candidates []string) error {
	return fault.New(fault.Ambiguous, "%s matches %d elements. Use one of their refs.%s", Target(text), total, onLines(candidates))
}

// RefChanged is a ref whose element is no longer what the agent was told.
func RefChanged(ref string, was ax.Identity, now string) error {
	return fault.New(fault.StaleRef, "%s was %s and is now %s. Repeat the call if you still mean it.", ref, describe(was), now)
}

// RefGone is a ref whose element has left the page, with no clear successor among the candidates.
func RefGone(ref string, was ax.Identity, candidates []string) error {
	return fault.New(fault.StaleRef, "%s %s is no longer in the page. Call view_page for fresh refs.%s", ref, describe(was), onLines(candidates))
}

// RefInOtherTab is a ref that was used in the wrong tab.
func RefInOtherTab(ref, itsTab, thisTab string) error {
	return fault.New(fault.NotFound, "%s is in tab %s, not in %s.", ref, itsTab, thisTab)
}

// RefOfOldPage is a ref whose document has gone.
func RefOfOldPage(ref string) error {
	return fault.New(fault.StaleRef, "%s was on a page that has gone. Call view_page for fresh refs.", ref)
}

// NoSuchRef is a ref that was never given out.
func NoSuchRef(ref string) error {
	return fault.New(fault.NotFound, "There is no %s. Call view_page for refs.", ref)
}

// PickGone is a picked element that left the page before it could be described.
func PickGone() error { return fault.New(fault.NotFound, "What was picked is no longer in the page.") }

// NothingToPicture is an element with no visible box.
func NothingToPicture(e Element) error {
	return fault.New(fault.NotFound, "%s is not visible. inspect_element says why.", e)
}

// NotRendered is an element with no layout.
func NotRendered(e Element) error {
	return fault.New(fault.NotFound, "%s is not rendered. inspect_element says why.", e)
}

func describe(what ax.Identity) string {
	label := ax.Label(what.Role, ax.Clip(what.Name, 80))
	if what.Context == "" {
		return label
	}
	return label + " in " + ax.Plain(what.Context)
}

// NoSuchPhrase is words that an element does not show.
func NoSuchPhrase(e Element, phrase string) error {
	return fault.New(fault.NotFound, "%s does not show %s.", e, quote(phrase, 80))
}
