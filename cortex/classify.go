package cortex

import (
	"fmt"
	"slices"
)

const unknown = "unknown"

// Page is what kind of page something is.
type Page struct {
	// Type is login, signup, mfa, search_form, search_results, data_table,
	// form_simple, form_wizard, article, navigation, dashboard, settings, media,
	// checkout, profile, error or unknown.
	Type string
	// Signals are the reasons for it. They quote nothing from the page.
	Signals []string
}

// Classify names the type of a page from its title and its tree in document
// order. The first rule that fits wins.
func Classify(title string, nodes []Node) Page {
	f := measure(title, nodes)
	for _, rule := range []func(*features) Page{
		errorPage, codePage, paymentPage, passwordPage, wizardPage, namedPage, dataPage, formPage, readingPage,
	} {
		if page := rule(f); page.Type != "" {
			return page
		}
	}
	return Page{Type: unknown}
}

func is(pageType string, signals ...string) Page {
	return Page{pageType, slices.DeleteFunc(signals, func(s string) bool { return s == "" })}
}

func count(n int, thing string) string {
	switch n {
	case 0:
		return ""
	case 1:
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}

func when(condition bool, signal string) string {
	if condition {
		return signal
	}
	return ""
}

// sparse is true of a page with one small job.
func (f *features) sparse() bool {
	return f.rows == 0 && f.charts == 0 && f.prose < 700 && f.headings <= 5 && f.figures <= 3
}

func errorPage(f *features) Page {
	worded := f.lead&failure != 0 || f.headings == 0 && f.nodes <= 8 && f.texts&failure != 0
	if f.sparse() && f.passwords == 0 && f.fields <= 1 && (f.status || worded) {
		return is("error", when(f.status, "an error status"), when(worded, "words of failure"), "little else")
	}
	return Page{}
}

func codePage(f *features) Page {
	switch {
	case f.boxes >= 4 && f.fields <= f.boxes+1 && f.boxes <= 8 && f.sparse():
		return is("mfa", count(f.boxes, "small field")+" in a row")
	case f.codes > 0 && f.fields <= f.codes+1:
		return is("mfa", "a field for a code", "few other fields")
	case f.lead&verify != 0 && (f.lead|f.labels|f.texts)&code != 0 && f.fields > 0 && f.fields <= 8 && f.labels&password == 0 && f.sparse():
		return is("mfa", "a heading about verifying", count(f.fields, "field"))
	}
	return Page{}
}

func paymentPage(f *features) Page {
	switch {
	case f.cards > 0 && (f.fields <= 16 || f.lead&pay != 0):
		return is("checkout", count(f.cards, "card field"))
	case f.lead&pay != 0 && (f.labels&address != 0 || f.actions&pay != 0):
		return is("checkout", "a heading about paying", when(f.labels&address != 0, "address fields"), when(f.actions&pay != 0, "a button to pay"))
	}
	return Page{}
}

func passwordPage(f *features) Page {
	others := f.fields - f.passwords
	words := f.lead | f.actions
	fields := []string{count(f.passwords, "password field"), count(others, "other field")}
	switch {
	case f.passwords == 0 && f.fields == 1 && f.lead&(signIn|reset) == signIn && f.actions&(next|signIn) != 0 && f.sparse():
		return is("login", "1 field", "a heading about signing in")
	case f.passwords == 0 || f.passwords > 3 || others > 7 || f.rows > 3 || f.lead&settings != 0:
		return Page{}
	case f.passwords > 1 && others == 0, f.passwords > 1 && words&(reset|signUp) == reset:
		return is("form_simple", append(fields, "a change of password")...)
	case f.passwords == 1 && others <= 1 && (f.actions&signIn != 0 || words&signUp == 0 || f.actions&signUp == 0 && f.lead&signIn != 0):
		return is("login", fields...)
	case f.actions&(signIn|signUp) == signIn && others <= 2 && f.passwords == 1:
		return is("login", append(fields, "a button to sign in")...)
	case words&signUp != 0 || f.sparse() && f.buttons <= 5:
		return is("signup", append(fields, when(words&signUp != 0, "words of signing up"))...)
	}
	return Page{}
}

func wizardPage(f *features) Page {
	onward := f.actions&next != 0
	if f.fields+f.toggles > 0 && f.rows <= 3 && onward && (f.steps >= 2 || f.gauges == 1) || f.fields >= 2 && f.rows == 0 && f.steps >= 3 && f.steps <= 7 && f.buttons <= 8 {
		return is("form_wizard", count(f.steps, "numbered step"), count(f.fields, "field"), when(onward, "a button to go on"))
	}
	return Page{}
}

// namedPage is for the types that structure alone does not tell from others.
func namedPage(f *features) Page {
	hasSearch := f.searches+f.menuSearches > 0
	listed := max(f.linked, f.items)
	switch {
	case f.lead&settings != 0 && f.fields+f.toggles >= 2:
		return is("settings", count(f.toggles, "toggle"), count(f.fields, "field"), "a heading about settings")
	case f.lead&profile != 0 && f.lead&dashboard == 0 || f.heads&profile != 0 && f.texts&profile != 0:
		return is("profile", "a heading about a person", count(f.pictures, "picture"))
	case hasSearch && f.lead&results != 0, f.searches > 0 && listed >= 2 && (f.lead&search != 0 || f.texts&results != 0) && f.rows < 3:
		return is("search_results", "a search field", count(listed, "item"))
	case f.players > 0 && f.prose < 1500 && f.fields <= 2:
		return is("media", count(f.players, "player"))
	case f.lead&gallery != 0 && f.fields <= 3 && f.rows == 0:
		return is("media", "a heading about pictures", count(f.pictures, "picture"))
	}
	return Page{}
}

func dataPage(f *features) Page {
	drawn := f.charts + min(f.gauges, 2)
	named := f.lead&dashboard != 0
	switch {
	case f.fields > 6:
	case f.charts >= 2, f.figures >= 3 && f.charts > 0, f.figures >= 4 && f.steps < 3 && (drawn >= 2 || f.rows < 3 && f.prose < 700 || named), named && f.charts > 0:
		return is("dashboard", count(f.figures, "figure"), count(f.charts, "chart"), count(f.gauges, "gauge"), when(named, "a heading about an overview"))
	}
	if f.rows >= 3 && f.rows > f.fields && f.rows > f.toggles && f.rows*150 > f.prose {
		return is("data_table", count(f.rows, "table row"), count(f.searches, "search field"))
	}
	return Page{}
}

func formPage(f *features) Page {
	switch {
	case f.toggles >= 3 && f.toggles > f.fields:
		return is("settings", "more switches than fields")
	case f.searches > 0 && f.fields <= 4 && f.sparse() && f.items < 3 && f.linked < 3 && f.links <= 15 && (f.fields == 0 || f.lead&search != 0):
		return is("search_form", count(f.searches, "search field"), "little else")
	case f.fields >= 3 && f.fields*400 > f.prose, f.fields > 0 && f.buttons+f.links > 0 && f.sparse():
		return is("form_simple", count(f.fields, "field"), count(f.buttons, "button"))
	}
	return Page{}
}

func readingPage(f *features) Page {
	switch {
	case f.searches > 0 && f.linked >= 5 && f.prose < f.linked*250 && f.links >= f.linked:
		return is("search_results", "a search field", count(f.linked, "link")+" with a summary")
	case f.prose >= 700 || f.prose >= 300 && f.prose > 20*(f.links+f.buttons):
		return is("article", fmt.Sprintf("%d characters of prose", f.prose), count(f.headings, "heading"))
	case f.pictures >= 6 && f.text < f.pictures*60:
		return is("media", count(f.pictures, "picture"), "little text")
	case f.links >= 8 && f.text < f.links*60, f.menuLinks >= 5 && f.nodes <= 2+f.links && f.links+f.menuLinks >= 8 && f.headings <= 1:
		return is("navigation", count(f.links+f.menuLinks, "link"), "little text")
	}
	return Page{}
}
