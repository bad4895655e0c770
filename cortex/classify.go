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
	return Page{Type: pageType, Signals: slices.DeleteFunc(signals, func(s string) bool { return s == "" })}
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
	bare := f.headings == 0 && f.nodes <= 8
	worded := f.lead.has(failure) || bare && f.texts.has(failure)
	noForm := f.passwords == 0 && f.fields <= 1
	saysError := f.status || worded
	if f.sparse() && noForm && saysError {
		return is("error", when(f.status, "an error status"), when(worded, "words of failure"), "little else")
	}
	return Page{}
}

func codePage(f *features) Page {
	digitBoxes := f.boxes >= 4 && f.boxes <= 8 && f.fields <= f.boxes+1
	asksForCode := f.lead.has(verify) && (f.lead | f.labels | f.texts).has(code)
	smallForm := f.fields > 0 && f.fields <= 8 && !f.labels.has(password)
	switch {
	case digitBoxes && f.sparse():
		return is("mfa", count(f.boxes, "small field")+" in a row")
	case f.codes > 0 && f.fields <= f.codes+1:
		return is("mfa", "a field for a code", "few other fields")
	case asksForCode && smallForm && f.sparse():
		return is("mfa", "a heading about verifying", count(f.fields, "field"))
	}
	return Page{}
}

func paymentPage(f *features) Page {
	hasAddress := f.labels.has(address)
	hasPayButton := f.actions.has(pay)
	switch {
	case f.cards > 0 && (f.fields <= 16 || f.lead.has(pay)):
		return is("checkout", count(f.cards, "card field"))
	case f.lead.has(pay) && (hasAddress || hasPayButton):
		return is("checkout", "a heading about paying", when(hasAddress, "address fields"), when(hasPayButton, "a button to pay"))
	}
	return Page{}
}

func passwordPage(f *features) Page {
	if f.passwords == 0 {
		return userNamePage(f)
	}
	others := f.fields - f.passwords
	tooLarge := f.passwords > 3 || others > 7 || f.rows > 3
	if tooLarge || f.lead.has(settings) {
		return Page{}
	}
	words := f.lead | f.actions
	fields := []string{count(f.passwords, "password field"), count(others, "other field")}
	onlyResets := words.has(reset) && !words.has(signUp)
	headedSignIn := f.lead.has(signIn) && !f.actions.has(signUp)
	meansSignIn := f.actions.has(signIn) || !words.has(signUp) || headedSignIn
	onlySignInButton := f.actions.has(signIn) && !f.actions.has(signUp)
	switch {
	case f.passwords > 1 && (others == 0 || onlyResets):
		return is("form_simple", append(fields, "a change of password")...)
	case f.passwords == 1 && others <= 1 && meansSignIn:
		return is("login", fields...)
	case f.passwords == 1 && others <= 2 && onlySignInButton:
		return is("login", append(fields, "a button to sign in")...)
	case words.has(signUp), f.sparse() && f.buttons <= 5:
		return is("signup", append(fields, when(words.has(signUp), "words of signing up"))...)
	}
	return Page{}
}

// userNamePage is the first page of a sign-in that asks for the password on a second.
func userNamePage(f *features) Page {
	headedSignIn := f.lead.has(signIn) && !f.lead.has(reset)
	oneFieldForm := f.fields == 1 && f.actions.has(next|signIn)
	if headedSignIn && oneFieldForm && f.sparse() {
		return is("login", "1 field", "a heading about signing in")
	}
	return Page{}
}

func wizardPage(f *features) Page {
	hasNextButton := f.actions.has(next)
	isForm := f.fields+f.toggles > 0 && f.rows <= 3
	showsProgress := f.steps >= 2 || f.gauges == 1
	plainForm := f.fields >= 2 && f.rows == 0 && f.buttons <= 8
	numbered := f.steps >= 3 && f.steps <= 7
	switch {
	case isForm && hasNextButton && showsProgress, plainForm && numbered:
		return is("form_wizard", count(f.steps, "numbered step"), count(f.fields, "field"), when(hasNextButton, "a button to go on"))
	}
	return Page{}
}

// namedPage is for the types that structure alone does not tell from others.
func namedPage(f *features) Page {
	hasSearch := f.searches+f.menuSearches > 0
	listed := max(f.linked, f.items)
	listUnderSearch := f.searches > 0 && listed >= 2 && f.rows < 3
	speaksOfSearch := f.lead.has(search) || f.texts.has(results)
	switch {
	case f.lead.has(settings) && f.fields+f.toggles >= 2:
		return is("settings", count(f.toggles, "toggle"), count(f.fields, "field"), "a heading about settings")
	case f.lead.has(profile) && f.fields >= 4 && f.toggles >= 2 && f.pictures == 0:
		return is("settings", count(f.toggles, "toggle"), count(f.fields, "field"), "a form about a person")
	case f.counted.has(profile) && f.onlyFilters() && !f.lead.has(dashboard):
		return is("profile", "a count of followers")
	case f.lead.has(profile) && !f.lead.has(dashboard), f.heads.has(profile) && f.texts.has(profile):
		return is("profile", "a heading about a person", count(f.pictures, "picture"))
	case hasSearch && f.lead.has(results), listUnderSearch && speaksOfSearch:
		return is("search_results", "a search field", count(listed, "item"))
	case f.players > 0 && f.prose < 1500 && f.fields <= 2:
		return is("media", count(f.players, "player"))
	case f.lead.has(gallery) && f.fields <= 3 && f.rows == 0:
		return is("media", "a heading about pictures", count(f.pictures, "picture"))
	}
	return Page{}
}

func dataPage(f *features) Page {
	if f.isDashboard() {
		heading := when(f.lead.has(dashboard), "a heading about an overview")
		return is("dashboard", count(f.figures, "figure"), count(f.charts, "chart"), count(f.gauges, "gauge"), heading)
	}
	mostlyRows := f.rows > max(f.fields, f.toggles) && f.rows*150 > f.prose
	if f.rows >= 3 && mostlyRows {
		return is("data_table", count(f.rows, "table row"), count(f.searches, "search field"))
	}
	if f.onlyFilters() && f.toggles >= 3 && f.links >= 2*f.toggles {
		return is("data_table", "a search field", count(f.toggles, "item")+" to tick")
	}
	if f.posts > 0 && f.posts < f.headings && f.fields-f.choices <= 2 {
		return is("article", count(f.posts, "post"), when(f.fields > f.choices, "a field for a reply"))
	}
	return Page{}
}

// onlyFilters is true if the page's fields narrow a list, and are no form to fill in.
func (f *features) onlyFilters() bool { return f.searches > 0 && f.fields == f.choices }

func (f *features) isDashboard() bool {
	named := f.lead.has(dashboard)
	switch {
	case f.fields > 6:
		return false
	case f.charts >= 2, named && f.fields <= 1 && f.rows == 0 && f.links >= 20:
		return true
	case f.charts == 1 && (named || f.figures >= 3):
		return true
	case f.figures < 4 || f.steps >= 3:
		return false
	}
	drawings := f.charts + min(f.gauges, 2)
	littleElse := f.rows < 3 && f.prose < 700
	return named || drawings >= 2 || littleElse
}

func formPage(f *features) Page {
	noResults := f.items < 3 && f.linked < 3 && f.links <= 15
	onlySearches := f.fields == 0 || f.fields <= 4 && f.lead.has(search)
	searchAlone := f.searches > 0 && onlySearches && noResults
	mostlyFields := f.fields >= 3 && f.fields*400 > f.prose
	canSubmit := f.fields > 0 && f.buttons+f.links > 0
	switch {
	case f.toggles >= 3 && f.toggles > f.fields:
		return is("settings", "more switches than fields")
	case searchAlone && f.sparse():
		return is("search_form", count(f.searches, "search field"), "little else")
	case f.onlyFilters() && f.links >= 4 && f.buttons <= 3 && f.sparse():
		return is("search_results", "a search field", count(f.choices, "filter"), count(f.links, "link"))
	case mostlyFields, canSubmit && f.sparse():
		return is("form_simple", count(f.fields, "field"), count(f.buttons, "button"))
	}
	return Page{}
}

func readingPage(f *features) Page {
	linksWithSummaries := f.linked >= 5 && f.prose < f.linked*250 && f.links >= f.linked
	mostlyProse := f.prose >= 300 && f.prose > 20*(f.links+f.buttons)
	mostlyLinks := f.links >= 8 && f.text < f.links*60
	hasMenu := f.menuLinks >= 5 && f.links+f.menuLinks >= 8
	emptyBody := f.nodes <= 2+f.links && f.headings <= 1
	switch {
	case f.searches > 0 && linksWithSummaries:
		return is("search_results", "a search field", count(f.linked, "link")+" with a summary")
	case f.prose >= 700, mostlyProse:
		return is("article", fmt.Sprintf("%d characters of prose", f.prose), count(f.headings, "heading"))
	case f.pictures >= 6 && f.text < f.pictures*60:
		return is("media", count(f.pictures, "picture"), "little text")
	case mostlyLinks, hasMenu && emptyBody:
		return is("navigation", count(f.links+f.menuLinks, "link"), "little text")
	}
	return Page{}
}
