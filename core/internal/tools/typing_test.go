package tools_test

import (
	"testing"

	"github.com/pitwall-dev/pitwall/core/internal/testkit"
)

const listening = `<div id=around><input id=town aria-label=Town value=old></div><script>
	heard = []; note = (event) => heard.push(event.isTrusted && event.type)</script>`

func TestTypeSendsKeysWhereverThePageCouldHearThem(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ script, event string }{
		"on an ancestor":    {`around.onkeyup = note`, "keyup"},
		"on the document":   {`document.addEventListener('keydown', note, true)`, "keydown"},
		"on the window":     {`addEventListener('keypress', note)`, "keypress"},
		"as edits":          {`addEventListener('input', {handleEvent: note})`, "input"},
		"from the focus on": {`town.onfocus = () => town.addEventListener('keydown', note)`, "keydown"},
	} {
		t.Run(name, func(t *testing.T) {
			agent := testkit.Visit(t, listening+"<script>"+c.script+"</script>")
			agent.Must("type", `{"target":"#town","text":"Spa"}`).Has(`value="Spa"`)
			agent.Expect("heard", []string{c.event, c.event, c.event})
		})
	}
}

func TestTextThatNobodyHearsIsStillTheUsersEdit(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<input id=code minlength=5 onchange="seen = [event.isTrusted, code.validity.tooShort, navigator.userActivation.hasBeenActive]">
		<textarea id=note>Box</textarea><input id=short maxlength=3>`)
	agent.Must("type", `{"target":"#code","text":"abc"}`)
	agent.Must("type", `{"target":"#note","text":"One\nTwo"}`)
	agent.Must("type", `{"target":"#note","text":" 三","clear":false}`)
	agent.Expect("[seen, note.value]", []any{[]bool{true, true, true}, "One\nTwo 三"})
	agent.Fails("not_confirmed", "type", `{"target":"#short","text":"Monaco"}`).Has(`"Mon"`)
}

func TestFillFormGoesOnOnlyFromAFieldThatHoldsItsText(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<input id=a oninput="a.value = a.value.toUpperCase()"><input id=b onchange="c.replaceWith(c.cloneNode())">
		<input id=c aria-label=C><input id=d maxlength=2><input id=e>`)
	agent.Fails("not_confirmed", "fill_form", `{"fields":[{"target":"#a","value":"one"},{"target":"#b","value":"two"},
		{"target":"#c","value":"three"},{"target":"#d","value":"four"},{"target":"#e","value":"five"}]}`).Has("1 of 5")
	agent.Expect("[a, b, c, d, e].map((field) => field.value)", []string{"ONE", "two", "three", "fo", "five"})
}

func TestFillFormTypesNothingAfterADialog(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<input id=age aria-label=Age onchange="alert('Too young')"><input id=town aria-label=Town>`)
	agent.Fails("dialog_open", "fill_form", `{"fields":[{"target":"#age","value":"7"},{"target":"#town","value":"Spa"}]}`).
		Has(`Filled`, "a dialog opened", "Stopped at #town", "Too young")
	agent.Must("handle_dialog", `{"action":"accept"}`)
	agent.Expect("[age.value, town.value]", []string{"7", ""})
}

func TestFillFormLetsThePageAnswerOneFieldBeforeItOpensTheNext(t *testing.T) {
	t.Parallel()
	const fields = `{"fields":[{"target":"#a","value":"a1"},{"target":"#b","value":"b2"}]}`
	for _, listener := range []string{"", "onkeydown=;"} {
		form := func(later, second string) string {
			return `<input id=a ` + listener + ` oninput="setTimeout(() => { ` + later + ` })"><input id=b ` + second + `><input id=c>`
		}
		for _, page := range []string{
			form("if (a.value.length == 2) c.focus()", ""),
			form("a.focus(); a.setSelectionRange(9, 9)", ""),
			form("b.readOnly = false", "readonly"),
		} {
			agent := testkit.Visit(t, page)
			agent.Must("fill_form", fields)
			agent.Expect("[a.value, b.value, c.value]", []string{"a1", "b2", ""})
		}
		testkit.Visit(t, form("a.value = a.value.replace('1', '')", "")).Fails("not_confirmed", "fill_form", fields).Has(`holds "a"`)
	}
}

func TestTypeSendsKeysThatAClosedShadowRootMayHear(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<x-box id=box><input id=town aria-label=Town></x-box><script>keys = 0;
		const slot = document.createElement('slot'); slot.onkeydown = () => keys++; box.attachShadow({mode: 'closed'}).append(slot)</script>`)
	agent.Must("type", `{"target":"#town","text":"Spa"}`)
	agent.Expect("keys", 3)
}
