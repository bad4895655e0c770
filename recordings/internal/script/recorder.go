package script

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings/internal/fact"
	"github.com/pitwall-dev/pitwall/recordings/internal/loose"
)

type object = map[string]any

// Recorder returns a Chrome DevTools Recorder flow, and what it could not hold.
func (sc Script) Recorder() (flow any, notes []string) {
	steps := []object{}
	if sc.Width > 0 && sc.Height > 0 {
		steps = append(steps, setViewport(sc.Width, sc.Height))
	}
	var secrets []string
	for i, s := range sc.Steps {
		// The player cannot answer a dialog, so the page is given the answer in place of one.
		if i+1 < len(sc.Steps) && sc.Steps[i+1].Dialog {
			steps = append(steps, in(s, preanswer(sc.Steps[i+1]))...)
		}
		own := translate(s, recorderSteps)
		if own == nil {
			if isMissed(s) {
				notes = append(notes, omitted(s, "Recorder"))
			}
			continue
		}
		// A change of URL with no new document would make the player wait for ever.
		if loadsDocument(s) {
			expectNavigation(own, s.URL)
		}
		for _, alert := range s.Alerts {
			stable, _, _ := strings.Cut(loose.Text(strings.TrimSuffix(alert, "…"), ""), loose.Any)
			own = append(own, waitForText(strings.Split(stable, "{{")[0], false))
		}
		own = append(own, waitUntil(s)...)
		secrets = append(secrets, secretName.FindAllString(quote(own), -1)...)
		steps = append(steps, in(s, own...)...)
	}
	slices.Sort(secrets)
	if len(secrets) > 0 {
		notes = append(notes, "Recorder has no variables: put the value in place of "+strings.Join(slices.Compact(secrets), ", ")+
			" before playing the file anywhere but in pitwall replay.")
	}
	return object{"title": sc.Title, "steps": steps}, notes
}

// isMissed is true of an action that the player cannot do without. It finds tabs
// by their URLs, and has been given the answer to a dialog in advance.
func isMissed(s Step) bool {
	return (s.Acts || len(s.Operations) > 0) && !s.Dialog && (!s.ManagesTabs() || s.Does(fact.DoOpenTab))
}

func loadsDocument(s Step) bool {
	document, _, _ := strings.Cut(s.URL, "#")
	return s.Navigated && slices.ContainsFunc(s.Responses, func(r Response) bool { return r.Method == "GET" && r.URL == document })
}

// expectNavigation marks the last step that is not the release of a key.
func expectNavigation(steps []object, url string) {
	at := len(steps) - 1
	for at > 0 && steps[at]["type"] == "keyUp" {
		at--
	}
	steps[at]["assertedEvents"] = []object{{"type": "navigation", "url": url, "title": ""}}
}

func setViewport(width, height int) object {
	return object{"type": "setViewport", "width": width, "height": height,
		"deviceScaleFactor": 1, "isMobile": false, "hasTouch": false, "isLandscape": false}
}

// in sends steps to the tab of s. The player knows any but the first by its URL.
func in(s Step, steps ...object) []object {
	for _, step := range steps {
		if s.Tab != 0 {
			step["target"] = s.Page
		}
	}
	return steps
}

func preanswer(s Step) object {
	return object{"type": "waitForExpression", "expression": fmt.Sprintf(`((answer) => { window.alert = () => {}; window.confirm = () => answer !== false; `+
		`window.prompt = (_, text = "") => (answer === false ? null : answer === true ? text : answer); return true; })(%s)`, quote(s.answer()))}
}

// fill gives a field a value in the way that its kind takes one.
func fill(el Element, value string) []object {
	switch {
	case el.toggles():
		return []object{once(el, fmt.Sprintf(`if ((e.checked ?? e.ariaChecked === "true") !== %t) e.click();`, checked(value)))}
	case el.Tag == "select" || el.pops():
		return choose(el, []string{value})
	}
	return []object{on(el, object{"type": "change", "value": value})}
}

func waitForText(text string, gone bool) object {
	expression := fmt.Sprintf(`document.body.innerText.replace(/\s+/g, " ").toLowerCase().includes(%s)`, quote(strings.ToLower(text)))
	if gone {
		expression = "!" + expression
	}
	return object{"type": "waitForExpression", "expression": expression}
}

// waitUntil waits for a step's until argument.
func waitUntil(s Step) []object {
	address, isURL := strings.CutPrefix(s.Until, "url=")
	css, isCSS := strings.CutPrefix(s.Until, "css=")
	switch {
	case s.Until == "" || s.Does(fact.DoWaitText, fact.DoWaitElement):
		return nil
	case isURL:
		return []object{{"type": "waitForExpression", "expression": "location.href.includes(" + quote(address) + ")"}}
	case isCSS:
		return []object{{"type": "waitForElement", "selectors": [][]string{{css}}}}
	}
	return []object{waitForText(strings.TrimPrefix(s.Until, "text="), false)}
}

// recorderSteps translates one operation, or returns nil.
func recorderSteps(s Step, op fact.Operation) []object {
	el, targeted := s.Elements[op.Arg]
	switch {
	case len(el.Frames) > 0: // Recorder numbers frames, and a recording names them
		return nil
	case s.LacksElement(op), s.Tab != 0 && loose.Origin(s.Page) == "":
		return nil
	case targeted:
		return recorderOnElement(op, el)
	}
	return recorderOnPage(s, op)
}

func recorderOnPage(s Step, op fact.Operation) []object {
	switch op.Verb {
	case fact.DoNavigate, fact.DoBack, fact.DoForward, fact.DoReload:
		address := op.URL
		if !strings.Contains(address, "://") {
			address = s.URL
		}
		return []object{{"type": "navigate", "url": address}}
	case fact.DoResize:
		return []object{setViewport(op.Width, op.Height)}
	case fact.DoPress:
		return pressAs(op)
	case fact.DoScroll:
		return recorderOnElement(op, Element{CSS: "html"})
	case fact.DoWaitText:
		return []object{waitForText(op.Text, op.Gone)}
	case fact.DoWaitScript:
		if !op.Gone {
			return []object{{"type": "waitForExpression", "expression": op.Text}}
		}
	case fact.DoCloseTab:
		if s.Tab != 0 {
			return []object{{"type": "close"}}
		}
	case fact.DoAccept, fact.DoDismiss:
		if !s.Dialog {
			return []object{preanswer(s)}
		}
	}
	return nil
}

func recorderOnElement(op fact.Operation, el Element) []object {
	switch op.Verb {
	case fact.DoClick:
		return clickAs(op, el)
	case fact.DoHover:
		return []object{on(el, object{"type": "hover"})}
	case fact.DoFill:
		return fill(el, op.Text)
	case fact.DoSelect:
		return choose(el, op.Values)
	case fact.DoPress:
		return append([]object{once(el, "e.focus();")}, pressAs(op)...)
	case fact.DoReveal:
		return []object{once(el, "e.scrollIntoView();")}
	case fact.DoScroll:
		if op.Until != "" {
			return nil // the format has no loops
		}
		x, y := scrollBy(op)
		return []object{once(el, fmt.Sprintf("e.scrollBy(%d, %d);", x, y))}
	case fact.DoWaitElement:
		if !op.Gone {
			return []object{on(el, object{"type": "waitForElement"})}
		}
	}
	return nil
}

// clickAs clicks with the operation's button, count and modifier keys.
func clickAs(op fact.Operation, el Element) []object {
	if el.Tag == "option" {
		return []object{once(el, `e.selected = true; e = e.closest("select"); `+announce)}
	}
	step := click(el)
	if op.Count == 2 {
		step["type"] = "doubleClick"
	}
	if op.Hold > 0 {
		step["duration"] = op.Hold
	}
	switch op.Button {
	case "right":
		step["button"] = "secondary"
	case "middle":
		step["button"] = "auxiliary"
	}
	if len(op.Values) == 0 {
		return []object{step}
	}
	keys := press(strings.Join(op.Values, "+"))
	return slices.Insert(keys, len(keys)/2, step)
}

func click(el Element) object {
	at := cmp.Or(el.At, &Point{X: el.Width / 2, Y: el.Height / 2})
	return on(el, object{"type": "click", "offsetX": at.X, "offsetY": at.Y})
}

// pressAs presses with the operation's count and hold.
func pressAs(op fact.Operation) []object {
	steps := press(op.Text)
	if op.Hold > 0 {
		wait := object{"type": "waitForExpression", "expression": fmt.Sprintf("new Promise((done) => setTimeout(done, %d, true))", op.Hold)}
		steps = slices.Insert(steps, len(steps)/2, wait)
	}
	return slices.Repeat(steps, max(op.Count, 1))
}

// press holds each key down in turn and lets them go in reverse.
func press(key string) (steps []object) {
	keys := chord(key)
	for _, k := range keys {
		steps = append(steps, object{"type": "keyDown", "key": k})
	}
	for _, k := range slices.Backward(keys) {
		steps = append(steps, object{"type": "keyUp", "key": k})
	}
	return steps
}

// on aims a step. The player takes whichever selector matches first, so only
// those that can match nothing else are given.
func on(el Element, step object) object {
	selectors := [][]string{}
	if el.Unique && el.Name != "" && el.Role != "clickable" && !strings.ContainsAny(el.Name, `[]"`) {
		selectors = append(selectors, []string{fmt.Sprintf(`aria/%s[role="%s"]`, el.Name, el.Role)})
	}
	if len(el.Selectors) > 0 && el.Selectors[0] != el.CSS {
		selectors = append(selectors, append(slices.Clone(el.Shadow), el.Selectors[0]))
	}
	step["target"] = "main"
	step["selectors"] = append(selectors, append(slices.Clone(el.Shadow), el.CSS))
	return step
}

// once runs a statement on an element, e, as soon as it is there. It serves for
// what Recorder's own steps cannot say without knowing the page's state.
func once(el Element, statement string) object {
	lookup := "document"
	for _, host := range el.Shadow {
		lookup += ".querySelector(" + quote(host) + ")?.shadowRoot?"
	}
	return object{"type": "waitForExpression",
		"expression": fmt.Sprintf("((e) => { if (!e) return false; %s return true; })(%s.querySelector(%s))", statement, lookup, quote(el.CSS))}
}

const announce = `for (const type of ["input", "change"]) e.dispatchEvent(new Event(type, { bubbles: true }));`

// choose selects by label or value, where a change step takes only a value.
func choose(el Element, values []string) (steps []object) {
	if el.Tag == "select" {
		return []object{once(el, fmt.Sprintf(`const wanted = %s; for (const o of e.options) o.selected = wanted.includes(o.label) || wanted.includes(o.value); `,
			list(values))+announce)}
	}
	if el.Role != "listbox" {
		steps = append(steps, click(el))
	}
	for _, v := range values {
		steps = append(steps, object{"type": "click", "offsetX": 4, "offsetY": 4, "selectors": [][]string{{"aria/" + v + `[role="option"]`}}})
	}
	return steps
}
