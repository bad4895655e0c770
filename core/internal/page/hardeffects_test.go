package page_test

import (
	"testing"

	"github.com/pitwall-dev/pitwall/core/internal/testkit"
)

// TestHardActionsThatDidNotWorkSaySo holds actions that look done from the outside.
func TestHardActionsThatDidNotWorkSaySo(t *testing.T) {
	t.Parallel()
	const click, typing = `{"target":"#go"}`, `{"target":"#go","text":"a,b,"}`
	for _, c := range []struct{ name, code, tool, args, html string }{
		{"replaced at the press", "not_confirmed", "click", click,
			`<p onmousedown="this.innerHTML += ''"><button id=go onclick="hits++">Go</button>`},
		{"covered at the press", "not_confirmed", "click", click,
			`<p onmousedown="veil.hidden = false"><button id=go onclick="hits++">Go</button></p><div id=veil hidden style="position:fixed;inset:0">`},
		{"disabled by the pointer", "disabled", "click", click, `<button id=go onpointerenter="this.disabled = true" onclick="hits++">Go</button>`},
		{"the text of a disabled button", "disabled", "click", click, `<button disabled onclick="hits++"><b id=go>Go</b></button>`},
		{"folded away", "not_found", "click", click, `<div style="height:0;overflow:hidden"><button id=go>Go</button></div><div style="height:90px">Next</div>`},
		{"text that is undone", "not_confirmed", "type", typing, `<input id=go oninput="setTimeout(() => this.value = '', 250)">`},
		{"a drag that only fades", "not_confirmed", "drag", `{"from":"#go","to":"#wall"}`,
			`<p id=go draggable=true ondragstart="this.style.opacity = .4" ondragend="this.style.opacity = 1">Card<p id=wall>Wall`},
	} {
		t.Run(c.name, func(t *testing.T) {
			agent := testkit.Visit(t, `<script>hits = 0</script>`+c.html)
			agent.Impatient().Fails(c.code, c.tool, c.args)
			agent.Expect("hits", 0)
		})
	}
}

func TestHardActionsHappenOnce(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<script>hits = []</script>
		<input id=tags onkeydown="if (event.key == ',') { hits.push(this.value); this.value = ''; return false }">
		<input id=town onchange="bar.innerHTML += ''"><p id=bar><button onclick="hits.push('saved')">Save</button></p>
		<button onmousedown="hits.push('down'); this.remove()">Fire</button>
		<p id=card onmousedown="wait = setTimeout(() => held = true, 200)" onmouseleave="clearTimeout(window.wait)">Card
		<p id=bin onmouseup="if (window.held) hits.push(this.textContent = 'dropped')">Bin</p>
		<div aria-hidden=true><button onclick="hits.push('unlisted')">Skip tour</button></div>`)
	_, _ = agent.Call("type", `{"target":"#tags","text":"a,b,"}`) // the field ends empty
	agent.Must("type", `{"target":"#town","text":"Spa"}`)
	agent.Click(`button "Save"`).Has("re-rendered")
	agent.Click(`button "Fire"`)
	agent.Must("drag", `{"from":"#card","to":"#bin"}`)
	agent.Click("text=Skip tour")
	agent.Expect("hits", []string{"a", "b", "saved", "down", "dropped", "unlisted"})
}

func TestHardEffectsThatNoLineShows(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<ul role=listbox tabindex=0 id=list aria-label=Tyres onkeydown="if (event.key == 'x') this.setAttribute('aria-activedescendant', 'wet')">
		<li role=option id=wet>Wet</ul><button onclick="document.title = 'Lap 2'">Next</button>
		<button onclick="host.attachShadow({mode: 'open'}).innerHTML = '<button>Late</button>'">Attach</button><div id=host></div>
		<div style="height:5000px"></div><button onclick="window.scrollTo(0, 0)">Up</button><button>Dead</button>`)
	agent.Must("press_key", `{"key":"PageDown"}`).Lacks("No change").Match(`The page scrolled to [1-9]\d+ of \d+ px`)
	agent.Must("press_key", `{"key":"x","target":"#list"}`).Match(`The focus is on \[e\d+\] option "Wet"`)
	agent.Must("press_key", `{"key":"Tab"}`).Match(`The focus is on \[e\d+\] button "Next"`)
	agent.Click(`button "Next"`).Has(`Title: "Lap 2"`)
	agent.Click(`button "Attach"`).Has(`button "Late"`)
	agent.Click(`button "Dead"`).Has("No change")
	agent.Click(`button "Up"`).Has("The page scrolled to")
}

func TestHardPageThatIsAllFrame(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<iframe id=editor srcdoc="<body contenteditable><p style='height:900px'>Old"></iframe>`)
	agent.Must("scroll", `{"direction":"down","amount":100}`).Has("by 100 px")
	agent.Must("type", `{"target":"#editor","text":"New"}`)
	agent.Expect("editor.contentDocument.body.textContent", "New")
}

func TestHardWidgetsMadeOfRoles(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<div id=heat role=slider tabindex=0 aria-label=Heat aria-valuenow=20 aria-valuemax=90 style="height:20px"
		onkeydown="this.ariaValueNow = +this.ariaValueNow + ({ArrowRight: 5, ArrowLeft: -5}[event.key] ?? 0)"></div>
		<fieldset id=size><label><input type=radio name=s>Small</label><label><input type=radio name=s id=large>Large</label></fieldset>
		<div id=all role=checkbox aria-checked=mixed onclick="this.ariaChecked = this.ariaChecked != 'true'">All</div>
		<button id=mute aria-pressed=false onclick="this.ariaPressed = true">Mute</button><p><input type=checkbox id=keep><span>Keep me in</span></p>
		<div id=plain onclick="list.hidden = false">Pick</div><div id=list hidden><div onclick="plain.textContent = 'One'; list.hidden = true">One</div></div>
		<input id=town list=towns><datalist id=towns><option>Spa</datalist><select id=many multiple><option selected>A<option>B</select>
		<div role=combobox id=broken aria-controls=duds onclick="duds.hidden = false">None</div><div role=listbox id=duds hidden><p role=option>Dud</div>`)
	agent.Must("fill_form", `{"fields":[{"target":"#heat","value":"65"},{"target":"#size","value":"Large"},{"target":"#all","value":"false"},
		{"target":"#mute","value":"true"},{"target":"text=Keep me in","value":"true"}]}`)
	agent.Must("select_option", `{"target":"#plain","values":["One"]}`)
	agent.Must("select_option", `{"target":"#town","values":["Spa"]}`)
	agent.Must("click", `{"target":"option \"B\"","modifiers":["Control"]}`)
	agent.Expect("[heat.ariaValueNow, large.checked, all.ariaChecked, mute.ariaPressed, keep.checked, plain.textContent, town.value, many.selectedOptions.length].join()",
		"65,true,false,true,true,One,Spa,2")
	agent.Fails("not_confirmed", "type", `{"target":"#heat","text":"66"}`)
	agent.Fails("not_confirmed", "select_option", `{"target":"#broken","values":["Dud"]}`)
}

func TestHardTextTargetIsTheTextItself(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<ul><li><input type=checkbox><label id=task>Buy milk</label></ul><p><input type=checkbox id=bare> Remember</p>
		<div onclick=""><p id=red>Red<p id=green>Green<p id=blue>Blue</div>`+clickLog)
	for _, text := range []string{"Buy milk", "Remember", "Blue"} {
		agent.Click("text=" + text)
	}
	agent.Expect("hits", []string{"task", "bare", "blue"})
}

func TestHardFormOfSkinsAndMasks(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<p style="position:relative"><input type=checkbox id=quiet style="opacity:0">
		<ins style="position:absolute;left:0;width:30px;height:24px" onclick="quiet.click()"></ins></p>
		<input id=card oninput="this.value = this.value.replace(/\D/g, '').replace(/(\d{4})(?=\d)/g, '$1 ')"><input id=start type=time>
		<table><tr><th><th>Read<th>Write<tr><td>Guest<td><input type=checkbox><td><input type=checkbox id=write></table>
		<fieldset><legend>Billing</legend><label>City <input></label></fieldset><fieldset><legend>Shipping</legend><label>City <input></label></fieldset>`)
	agent.Must("fill_form", `{"fields":[{"target":"#quiet","value":"true"},{"target":"#card","value":"1234-5678"},{"target":"#start","value":"9:30"},
		{"target":"checkbox \"Write\"","value":"true"}]}`)
	agent.Expect("[quiet.checked, card.value, start.value, write.checked].join()", "true,1234 5678,09:30,true")
	agent.Fails("ambiguous", "click", `{"target":"textbox \"City\""}`).Has(`in group "Billing"`, `in group "Shipping"`)
}

func TestHardOverlaysWithoutRoles(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<button id=copy onclick="snack.style.opacity = 1">Copy</button><div id=snack style="position:fixed;bottom:0;opacity:0">Copied</div>
		<button id=save onclick="const note = document.body.appendChild(document.createElement('p')); note.textContent = 'Kept'; setTimeout(() => note.remove(), 250)">Save</button>
		<button id=ask onclick="veil.hidden = box.hidden = false">Ask</button>
		<div id=veil hidden style="position:fixed;inset:0"></div><div id=box hidden style="position:fixed;top:200px">We use cookies <button>Agree</button></div>`)
	agent.Click("#copy").Has(`NEW text "Copied"`)
	agent.Click("#save").Has(`"Kept"`)
	agent.Click("#ask")
	agent.Impatient().Fails("covered", "click", `{"target":"#copy"}`).Has("cookies", `button "Agree"`)
}
