package script

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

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
		own := recorderSteps(s)
		if own == nil {
			if s.Acts && !s.Dialog && (s.Tool != "switch_tab" || s.Args.Text("action") == "open") {
				notes = append(notes, omitted(s, "Recorder"))
			}
			continue
		}
		// A change of URL with no new document would make the player wait for ever.
		if s.Navigated && slices.ContainsFunc(s.Responses, func(r Response) bool {
			return r.Method == "GET" && r.URL == strings.Split(s.URL, "#")[0]
		}) {
			at := len(own) - 1
			for at > 0 && own[at]["type"] == "keyUp" {
				at--
			}
			own[at]["assertedEvents"] = []object{{"type": "navigation", "url": s.URL, "title": ""}}
		}
		for _, alert := range s.Alerts {
			stable, _, _ := strings.Cut(loose.Text(strings.TrimSuffix(alert, "…"), ""), loose.Any)
			own = append(own, waitForText(strings.Split(stable, "{{")[0], false))
		}
		secrets = append(secrets, secretName.FindAllString(quote(own), -1)...)
		steps = append(steps, in(s, own...)...)
	}
	if slices.Sort(secrets); len(secrets) > 0 {
		notes = append(notes, "Recorder has no variables: put the value in place of "+strings.Join(slices.Compact(secrets), ", ")+
			" before playing the file anywhere but in pitwall replay.")
	}
	return object{"title": sc.Title, "steps": steps}, notes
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

func recorderSteps(s Step) []object {
	a := s.Args
	el, targeted := s.Elements["target"]
	for _, el := range s.Elements {
		if len(el.Frames) > 0 { // Recorder numbers frames, and a recording names them
			return nil
		}
	}
	if s.Tab != 0 && loose.Origin(s.Page) == "" || !targeted && a["target"] != nil {
		return nil
	}
	switch s.Tool {
	case "navigate":
		address := a.Text("url")
		if !strings.Contains(address, "://") {
			address = s.URL
		}
		return []object{{"type": "navigate", "url": address}}
	case "click":
		if el.Tag == "option" {
			return []object{once(el, `e.selected = true; e = e.closest("select"); `+announce)}
		}
		step := click(el)
		if a.Number("count") == 2 {
			step["type"] = "doubleClick"
		}
		if button, ok := map[string]string{"right": "secondary", "middle": "auxiliary"}[a.Text("button")]; ok {
			step["button"] = button
		}
		if held := a.List("modifiers"); len(held) > 0 {
			return slices.Insert(press(strings.Join(held, "+")), len(held), step)
		}
		return []object{step}
	case "switch_tab":
		if a.Text("action") == "close" && s.Tab != 0 {
			return []object{{"type": "close"}}
		}
	case "handle_dialog":
		if !s.Dialog {
			return []object{preanswer(s)}
		}
	case "configure_session":
		if width, height := s.viewport(); height > 0 {
			return []object{setViewport(width, height)}
		}
	case "hover":
		return []object{on(el, object{"type": "hover"})}
	case "type":
		if !targeted || a.Text("clear") == "false" {
			return nil
		}
		steps := fill(el, a.Text("text"))
		if a.Is("submit") {
			steps = append(steps, press("Enter")...)
		}
		return steps
	case "fill_form":
		var steps []object
		for _, f := range s.fields() {
			steps = append(steps, fill(f.Element, f.value)...)
		}
		return steps
	case "select_option":
		return choose(el, a.List("values"))
	case "press_key":
		if targeted {
			return append([]object{once(el, "e.focus();")}, press(a.Text("key"))...)
		}
		return press(a.Text("key"))
	case "scroll":
		x, y := s.scrollBy()
		if !targeted {
			el = Element{CSS: "html"}
		} else if s.reveals() {
			return []object{once(el, "e.scrollIntoView();")}
		}
		return []object{once(el, fmt.Sprintf("e.scrollBy(%g, %g);", x, y))}
	case "wait_for":
		switch {
		case a.Text("text") != "":
			return []object{waitForText(a.Text("text"), a.Is("gone"))}
		case a.Text("js") != "" && !a.Is("gone"):
			return []object{{"type": "waitForExpression", "expression": a.Text("js")}}
		case targeted && !a.Is("gone"):
			return []object{on(el, object{"type": "waitForElement"})}
		}
	}
	return nil
}

func click(el Element) object {
	at := cmp.Or(el.At, &Point{el.Width / 2, el.Height / 2})
	return on(el, object{"type": "click", "offsetX": at.X, "offsetY": at.Y})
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
	if el.TestID != "" && el.RowName == "" {
		selectors = append(selectors, append(slices.Clone(el.Shadow), el.TestID))
	}
	step["target"], step["selectors"] = "main", append(selectors, append(slices.Clone(el.Shadow), el.CSS))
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
			quote(values))+announce)}
	}
	if el.Role != "listbox" {
		steps = append(steps, click(el))
	}
	for _, v := range values {
		steps = append(steps, object{"type": "click", "offsetX": 4, "offsetY": 4, "selectors": [][]string{{"aria/" + v + `[role="option"]`}}})
	}
	return steps
}
