package reply

import "fmt"

// TabOpened is a tab that the action opened, and that the agent was not moved to.
type TabOpened struct {
	Tab string
	URL string
	// Page is the URL of the tab that opened it.
	Page string
}

// Words implements Fact.
func (t TabOpened) Words() string { return "Opened new tab " + t.Tab + " " + URLFrom(t.Page, t.URL) }

// TabEntered is a tab that the action opened, and that is now the agent's current one.
type TabEntered struct{ Tab, Was string }

// Words implements Fact.
func (t TabEntered) Words() string {
	return fmt.Sprintf("Opened new tab %s, now your current tab (it was %s).", t.Tab, t.Was)
}

// TabAppeared is a tab that a page opened between actions.
type TabAppeared struct{ Tab, URL, Opener string }

// Words implements Fact.
func (t TabAppeared) Words() string { return t.Opener + " opened new tab " + t.Tab + " " + URL(t.URL) }

// TabFlashed says that the action opened a tab which did not stay.
type TabFlashed struct{}

// Words implements Fact.
func (TabFlashed) Words() string { return "A new tab opened and closed again." }

// TabClosed says that the agent's current tab has gone.
type TabClosed struct {
	Tab string
	// Current is empty if the agent has no other.
	Current string
}

// Words implements Fact.
func (t TabClosed) Words() string {
	if t.Current == "" {
		return t.Tab + " closed; you have no other tab."
	}
	return t.Tab + " closed; your current tab is " + t.Current + "."
}

// TabReplaced says that a stuck tab was closed and the call went on in a new one.
type TabReplaced struct{ Tab, Current string }

// Words implements Fact.
func (t TabReplaced) Words() string {
	return t.Tab + " could not be stopped, so it was closed with its history. Your current tab is " + t.Current + "."
}

// TabRaised says that a press was tried again with its tab in front.
type TabRaised struct{}

// Words implements Fact.
func (TabRaised) Words() string {
	return "The press did not arrive in the background, so the tab was brought to the front for a second try."
}
