package page_test

import (
	"testing"

	"github.com/pitwall-dev/pitwall/core/internal/testkit"
)

// clickLog lists the id of whatever each trusted click reached.
const clickLog = `<script>hits = []; addEventListener('click', e => e.isTrusted && hits.push(e.composedPath()[0].id), true)</script>`

func TestHardClickReachesItsTarget(t *testing.T) {
	t.Parallel()
	for name, html := range map[string]string{
		"under a fixed footer": `<div style="height:3000px"></div><button id=go>Go</button><div style="height:3000px"></div>
			<footer style="position:fixed;inset:35% 0 0;background:#ccc"></footer>`,
		"in nested scrollers": `<div style="height:200px;overflow:auto"><div style="margin-top:900px;width:200px;overflow:auto">
			<button id=go style="margin-left:1500px">Go</button></div></div>`,
		"with smooth scrolling": `<html style="scroll-behavior:smooth"><button id=go style="margin-top:9000px">Go</button>`,
		"with its centre covered": `<button id=go style="width:300px;height:90px">Go</button>
			<div id=badge style="position:absolute;left:90px;top:0;width:140px;height:120px"></div>`,
		"larger than the viewport": `<button id=go style="width:4000px;height:4000px">Go</button>`,
		"rotated":                  `<button id=go style="margin:200px;width:300px;height:12px;rotate:45deg">Go</button>`,
		"one pixel wide":           `<div id=go onclick="" style="width:1px;height:1px;background:red"></div>`,
		"zoomed":                   `<div style="zoom:2.5;padding:90px"><button id=go>Go</button></div>`,
		"enabled a moment later":   `<button id=go disabled>Go</button><script>setTimeout(() => go.disabled = false, 400)</script>`,
		"under a spinner that ends": `<button id=go>Go</button><div id=busy style="position:fixed;inset:0"></div>
			<script>setTimeout(() => busy.remove(), 400)</script>`,
		"in a list that re-sorts on hover": `<div id=list style="display:grid;width:90px"><button id=go>Go</button><button id=other>Other</button></div>
			<script>go.addEventListener('pointerenter', () => list.append(go), {once: true})</script>`,
		"pulsing for ever": `<style>@keyframes p{to{scale:1.1}}</style><button id=go style="animation:p .5s infinite alternate">Go</button>`,
		"in a drawing":     `<svg width=300 height=300><circle id=go onclick="" cx=150 cy=150 r=100 fill=none stroke=red stroke-width=50 /></svg>`,
	} {
		t.Run(name, func(t *testing.T) {
			agent := testkit.Visit(t, html+clickLog)
			agent.Click("#go")
			agent.Expect("hits", []string{"go"})
		})
	}
}

func TestHardClickIsRefusedAndNothingIsHit(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, code, html string }{
		{"a transparent cover", "covered", `<button id=go>Go</button><div style="position:fixed;inset:0;opacity:0"></div>`},
		{"a cover that appears on hover", "covered", `<button id=go onpointerenter="cover.hidden = false">Go</button><div id=cover hidden style="position:fixed;inset:0"></div>`},
		{"a modal dialog", "covered", `<button id=go>Go</button><dialog id=d>Wait</dialog><script>d.showModal()</script>`},
		{"a disabled fieldset", "disabled", `<fieldset disabled><button id=go>Go</button></fieldset>`},
		{"aria-disabled", "disabled", `<button id=go aria-disabled=true>Go</button>`},
		{"two matches", "ambiguous", `<button id=go>Go</button><button id=go>Go</button>`},
	} {
		t.Run(c.name, func(t *testing.T) {
			agent := testkit.Visit(t, c.html+clickLog)
			agent.Impatient().Fails(c.code, "click", `{"target":"#go"}`)
			agent.Expect("hits", []string{})
		})
	}
}

func TestHardCoverInAParentFrameStopsTheClick(t *testing.T) {
	t.Parallel()
	site, agent := testkit.Serve(t), testkit.NewAgent(t)
	site.Page("/pay", `<button onclick="this.textContent = 'Paid'">Pay</button>`)
	agent.Navigate(site.Page("/", `<iframe src="{{other}}/pay" style="margin-top:2000px"></iframe>
		<div role=dialog aria-label=Offer style="position:fixed;inset:0"><button onclick="this.parentNode.remove()">Close</button></div>`))
	agent.Must("wait_for", `{"text":"Pay"}`)
	agent.Impatient().Fails("covered", "click", testkit.Args{"target": `button "Pay"`}).Has("Offer")
	agent.Click(`button "Close"`)
	agent.Click(`button "Pay"`).Has("Paid")
}

func TestHardCanvasByPoint(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<body style="margin:0"><canvas width=400 height=300 style="margin-left:50px" onclick="at = [event.offsetX, event.offsetY]"></canvas>`)
	agent.Click("170,40")
	agent.Expect("at", []int{120, 40})
}

func TestHardTyping(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, html, text, read, want string }{
		{"a field that is replaced on focus", `<input id=f onfocus="const n = document.createElement('input'); n.id = 'f'; this.replaceWith(n); n.focus()">`, "Spa", "f.value", "Spa"},
		{"boxes that pass the focus on", `<p id=code><input id=f maxlength=1><input maxlength=1><input maxlength=1></p>
			<script>code.oninput = e => e.target.nextSibling?.focus()</script>`, "471", "[...code.children].map(i => i.value).join('')", "471"},
		{"a search that listens to keyup", `<input id=f onkeyup="seen = this.value">`, "pit lane", "seen", "pit lane"},
		{"a number", `<input id=f type=number value=7>`, "-12.5", "f.value", "-12.5"},
		{"lines and tabs", `<textarea id=f>old</textarea>`, "a\tb\n\nc", "f.value", "a\tb\n\nc"},
		{"nothing, to clear it", `<input id=f value=old oninput="seen = 'input:' + this.value">`, "", "seen", "input:"},
		{"an editable block", `<div id=f contenteditable><p>old <b>text</b></div>`, "مرحبا 🦊", "f.textContent", "مرحبا 🦊"},
	} {
		t.Run(c.name, func(t *testing.T) {
			agent := testkit.Visit(t, c.html)
			agent.Must("type", testkit.Args{"target": "#f", "text": c.text})
			agent.Expect(c.read, c.want)
		})
	}
}

func TestHardTypingThatThePageCutsIsReported(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<input id=f maxlength=5><input id=fixed readonly value=kept>`)
	reply, _ := agent.Call("type", `{"target":"#f","text":"Silverstone"}`)
	reply.Has(`"Silve"`)
	agent.Impatient().Fails("disabled", "type", `{"target":"#fixed","text":"new"}`)
	agent.Expect("fixed.value", "kept")
}

func TestHardHTML5Drag(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<p id=card draggable=true ondragstart="event.dataTransfer.setData('text', 'card 7')">Card</p>
		<p id=bin style="height:80px" ondragover="event.preventDefault()" ondrop="this.textContent = 'Got ' + event.dataTransfer.getData('text')">Bin</p>
		<div id=rock style="height:40px"></div><div id=wall style="height:40px"></div>`)
	agent.Must("drag", `{"from":"#card","to":"#bin"}`).Has("Got card 7")
	agent.Fails("not_confirmed", "drag", `{"from":"#rock","to":"#wall"}`)
}

func TestHardScrollFindsTheMainScroller(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<body style="margin:0;height:100vh;overflow:hidden;display:flex">
		<nav id=side style="width:150px;overflow:auto"><p style="height:5000px">Menu</nav>
		<div id=content style="flex:1;overflow:auto"><p style="height:5000px">Text</div>`)
	agent.Must("scroll", `{"direction":"down","amount":600}`)
	agent.Expect("[side.scrollTop, content.scrollTop]", []int{0, 600})
}
