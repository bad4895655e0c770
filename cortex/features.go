package cortex

import (
	"strings"
	"unicode"
)

const (
	// maxNodes bounds the time that a page takes to classify.
	maxNodes = 800
	// A text counts as prose from proseLength bytes, and for at most longestProse.
	proseLength  = 140
	longestProse = 500
)

// Node is one line of a page's accessibility tree, as a snapshot prints it.
type Node struct {
	Depth      int
	Role, Name string
	// States are separated by spaces. A field that takes a secret has "secret" or
	// "value=[redacted]".
	States string
}

// features are what the rules know of a page. All but menuLinks and menuSearches
// leave out its navigation, banner, sidebar and footer.
type features struct {
	nodes int
	// fields take text or a choice; they include the secret ones but not searches.
	fields, passwords, codes, cards, searches, toggles int
	// choices are those of the fields that offer a list.
	choices int
	// posts counts the parts that the page marks as articles.
	posts int
	// boxes is the longest run of text fields with nothing between them.
	boxes                             int
	rows, items, headings             int
	links, buttons                    int
	charts, pictures, players, gauges int
	// figures are numbers that stand by themselves, and steps those of them and of
	// short labels that count up from 1.
	figures, steps int
	// prose is the length of the long texts, and text that of all.
	prose, text int
	// linked counts links that a long text follows, as in a list of results.
	linked                  int
	menuLinks, menuSearches int
	status                  bool
	// The topics of the title and first headings, of all headings, of buttons, of
	// fields, of short texts and of links with a number in them.
	lead, heads, actions, labels, texts, counted topic
}

func measure(title string, nodes []Node) *features {
	f := &features{lead: topicsOf(title), status: hasStatus(title)}
	menu := -1
	row := -1
	run := 0
	previous := ""
	for _, n := range nodes[:min(len(nodes), maxNodes)] {
		if n.Depth <= menu {
			menu = -1
		}
		if n.Depth <= row {
			row = -1
		}
		switch {
		case menu >= 0:
			f.addMenu(n)
		case row >= 0:
			f.addCell(n)
		case n.Role == "navigation", n.Role == "banner", n.Role == "complementary", n.Role == "contentinfo":
			menu = n.Depth
		case n.Role == "row":
			f.rows++
			row = n.Depth
		default:
			if isDigitBox(n) {
				run++
			} else {
				run = 0
			}
			f.boxes = max(f.boxes, run)
			f.add(n, previous)
			previous = n.Role
		}
	}
	return f
}

// isDigitBox is true of a field that may take one digit of a code. It has no name,
// or a short one such as "Digit 1".
func isDigitBox(n Node) bool {
	isField := n.Role == "textbox" || n.Role == "spinbutton"
	onlyWords := hasLetters(n.Name) && !hasDigits(n.Name)
	return isField && len(n.Name) <= 12 && !onlyWords
}

func (f *features) addMenu(n Node) {
	switch n.Role {
	case "link":
		f.menuLinks++
	case "searchbox", "textbox":
		f.menuSearches++
	}
}

// addCell counts a table's switches, which make it a list of settings. A lone
// checkbox in a row only selects it.
func (f *features) addCell(n Node) {
	if n.Role == "switch" {
		f.toggles++
	}
}

func (f *features) add(n Node, previous string) {
	f.nodes++
	switch n.Role {
	case "textbox", "searchbox", "combobox", "spinbutton", "listbox", "slider":
		f.addField(n)
	case "checkbox", "switch", "radio":
		f.toggles++
		f.labels |= topicsOf(n.Name)
	case "button", "tab":
		f.buttons++
		f.actions |= topicsOf(n.Name)
		f.countStep(n.Name)
	case "link", "clickable":
		f.links++
		if n.Role == "link" && hasDigits(n.Name) {
			f.counted |= topicsOf(n.Name)
		}
		f.countStep(n.Name)
	case "heading":
		f.addHeading(n)
	case "listitem":
		f.items++
		f.countStep(n.Name)
	case "article":
		f.posts++
	case "canvas":
		f.charts++
	case "progressbar", "meter":
		f.gauges++
	case "img":
		f.pictures++
	case "video", "audio":
		f.players++
	case "text", "alert":
		f.addText(n, previous)
	}
}

func (f *features) addField(n Node) {
	topics := topicsOf(n.Name)
	secret := strings.HasPrefix(n.States, "secret") || strings.Contains(n.States, "value=[redacted]")
	namesCode := topics.has(code) && !topics.has(password|address)
	switch {
	case topics.has(card):
		f.cards++
	case namesCode && (secret || topics.has(verify)):
		f.codes++
	case secret:
		f.passwords++
	case n.Role == "searchbox" || topics.has(search):
		f.searches++
		return
	}
	f.fields++
	if n.Role == "combobox" || n.Role == "listbox" {
		f.choices++
	}
	f.labels |= topics
}

func (f *features) addHeading(n Node) {
	if isFigure(n.Name) {
		f.addText(n, "")
		return
	}
	topics := topicsOf(n.Name)
	f.headings++
	if f.headings <= 2 {
		f.lead |= topics
		f.status = f.status || hasStatus(n.Name)
	}
	f.heads |= topics
}

func (f *features) addText(n Node, previous string) {
	f.text += min(len(n.Name), longestProse)
	if len(n.Name) >= proseLength/2 && (previous == "link" || previous == "heading") {
		f.linked++
	}
	switch {
	case len(n.Name) >= proseLength:
		f.prose += min(len(n.Name), longestProse)
	case isFigure(n.Name):
		f.figures++
		if f.figures == 1 && len(n.Name) == 3 && hasStatus(n.Name) {
			f.status = true
		}
	case len(n.Name) <= 60:
		f.texts |= topicsOf(n.Name)
	}
	f.countStep(n.Name)
}

// countStep follows labels such as "1 Account", "2 Address" and "Step 3".
func (f *features) countStep(name string) {
	name = strings.TrimPrefix(name, "Step ")
	if name == "" || len(name) > 60 {
		return
	}
	isNext := int(name[0]) == '1'+f.steps
	standsAlone := len(name) == 1 || name[1] == ' ' || strings.HasPrefix(name[1:], ". ")
	if isNext && standsAlone {
		f.steps++
	}
}

// isFigure is true of "1,204", "$35.2k" and "53%".
func isFigure(text string) bool {
	if len(text) > 14 || strings.ContainsAny(text, ":/") {
		return false
	}
	letters := 0
	for _, r := range text {
		if unicode.IsLetter(r) {
			letters++
		}
	}
	return letters <= 1 && hasDigits(text)
}

func hasDigits(text string) bool  { return strings.ContainsFunc(text, unicode.IsDigit) }
func hasLetters(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

// hasStatus is true of a text with an HTTP error status in it.
func hasStatus(text string) bool {
	for word := range strings.FieldsFuncSeq(text, isGap) {
		switch word {
		case "400", "401", "403", "404", "410", "429", "500", "502", "503", "504":
			return true
		}
	}
	return false
}

func isGap(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
