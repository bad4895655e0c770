//go:build full

package page_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/core/internal/testkit"
)

// onePage returns a function that shows one agent each page in turn, which is quicker than a tab for each.
func onePage(t *testing.T) func(html string) *testkit.Agent {
	site := testkit.Serve(t)
	agent := testkit.NewAgent(t)
	pages := 0
	return func(html string) *testkit.Agent {
		pages++
		agent.Navigate(site.Page(fmt.Sprintf("/%d", pages), "<!doctype html><meta charset=utf-8>"+html))
		return agent
	}
}

// expect checks a reply without ending the test, so that one run shows every case that fails.
func expect(t *testing.T, name string, reply testkit.Reply, has, lacks []string) {
	t.Helper()
	for _, text := range has {
		if !strings.Contains(reply.Text, text) {
			t.Errorf("%s: want %q in:\n%s", name, text, reply.Text)
		}
	}
	for _, text := range lacks {
		if strings.Contains(reply.Text, text) {
			t.Errorf("%s: want no %q in:\n%s", name, text, reply.Text)
		}
	}
}

// Each panel is opened by a class on the body, so that nothing in it mutates.
func TestAPanelIsListedOnlyWhileItIsOpen(t *testing.T) {
	t.Parallel()
	visit := onePage(t)
	for name, closed := range map[string]string{
		"no height":           `#p { max-height: 0; overflow: hidden; border: 1px solid }`,
		"no width":            `#p { width: 0; overflow: hidden }`,
		"a grid row of 0fr":   `#w { display: grid; grid-template-rows: 0fr } #p { overflow: hidden }`,
		"scaled away":         `#p { transform: scaleY(0) }`,
		"a clip path":         `#p { clip-path: inset(0 0 100% 0) }`,
		"transparent":         `#p { position: absolute; opacity: 0; pointer-events: none }`,
		"a fixed drawer":      `#p { position: fixed; top: 0; left: -100%; width: 300px }`,
		"a bottom sheet":      `#p { position: fixed; bottom: 0; width: 100%; translate: 0 100% }`,
		"a negative margin":   `#p { width: 250px; margin-left: -258px }`,
		"a drawer in a frame": `#w { position: relative; overflow: hidden; width: 600px; height: 150px } #p { position: absolute; left: 100%; width: 200px }`,
		"a slide":             `#w { overflow: hidden; width: 600px } #p { transform: translateX(100%) }`,
	} {
		agent := visit(`<style>body:not(.open) { ` + closed + ` }</style><button onclick="document.body.classList.toggle('open')">Toggle</button>
			<div id=w><div id=p><h2>Delivery</h2><p>Ships in two days</p><button>Change</button></div></div>`)
		expect(t, name, agent.Must("view_page", `{"filter":"all"}`), nil, []string{"Ships", "Change"})
		agent.Fails("assertion_failed", "wait_for", `{"text":"Ships in two","assert":true}`)
		expect(t, name, agent.Click(`button "Toggle"`), []string{"NEW", "Ships in two days", `button "Change"`}, nil)
		agent.Must("wait_for", `{"text":"Ships in two","assert":true}`)
		expect(t, name, agent.Click(`button "Toggle"`), []string{"REMOVED"}, []string{"NEW"})
	}
}

func TestWhatIsSeenAndHowItIsNamed(t *testing.T) {
	t.Parallel()
	visit := onePage(t)
	const (
		icon  = `<svg width=12 height=12><path d="M0 0h12v12z"/></svg>`
		sheet = `position:fixed;inset:0;background:#0008`
		all   = `{"filter":"all"}`
		text  = `{"filter":"text"}`
	)
	for _, c := range []struct {
		name, html, view string
		has, lacks       []string
	}{
		{name: "what is out of the way and still in use", view: all,
			html: `<div style="height:0;overflow:hidden"><textarea aria-label=Keys></textarea></div>
				<div style="height:0;overflow:hidden"><p style="position:fixed;top:300px">Portal</p></div>
				<div style="position:absolute;left:-9999px;width:200px"><h2>For readers</h2><button>Skip</button></div>
				<div style="display:flex;overflow:auto;width:300px"><p style="flex:0 0 300px;height:99px">First<p style="flex:0 0 300px">Second</div>
				<p style="opacity:0"><button>On hover</button></p><p style="margin-top:2000px;opacity:0">Fades in</p>`,
			has: []string{`"Keys"`, "Portal", `"Skip"`, "Second", `"On hover"`, "Fades in"}},
		{name: "aria-hidden that is right", view: all,
			html: `<main aria-hidden=true><button>Behind</button></main><p><span aria-hidden=true>Copy</span><a href=# tabindex=-1 aria-hidden=true>Twin</a>
				<div role=dialog style="` + sheet + `"><button>Front</button></div>`,
			has: []string{`"Front"`}, lacks: []string{"Behind", "Copy", "Twin"}},
		{name: "aria-hidden that is stale", view: all,
			html: `<div aria-hidden=true><input aria-label=Town></div><div aria-hidden=true role=alert>Too late</div>`,
			has:  []string{`textbox "Town"`, `alert "Too late"`}},
		{name: "a modal without a role",
			html: `<p>Board<div style="` + sheet + `"></div><div style="position:fixed;inset:20% 30%;background:#fff"><h2>Rename</h2><button>Apply</button></div>`,
			has:  []string{"dialog \"Rename\" guessed\n  heading"}},
		{name: "an application that is fixed as a whole",
			html:  `<div style="position:fixed;inset:0"><h1>Inbox</h1><button>Write</button></div><header style="position:fixed;top:0;width:100%">Mail</header>`,
			lacks: []string{"dialog"}},
		{name: "an error overlay in a shadow root",
			html: `<dev-error-overlay><template shadowrootmode=open><div style="` + sheet + `"><pre>Unexpected token (3:7)</pre><pre>src/App.jsx</pre></div></template></dev-error-overlay>`,
			has:  []string{`alert "Unexpected token (3:7)"`}},
		{name: "an error overlay in a frame",
			html: `<iframe id=f style="` + sheet + `;width:100%;height:100%"></iframe><script>f.contentDocument.body.textContent = "Compiled with problems: no ./a"</script>`,
			has:  []string{`alert "Compiled with problems: no ./a"`}},
		{name: "generated text", view: all,
			html: `<style>.due { &::after { content: " is " attr(data-s) } } li::before { content: "•" } .tip::after { content: "Hint"; opacity: 0 }</style>
				<p class=due data-s=late>Rent</p><ul><li>Milk</ul><button class=tip>Save</button>`,
			has: []string{`"Rent is late"`, `"Milk"`, `button "Save"`}, lacks: []string{"Hint"}},
		{name: "guesses",
			html: `<ul><li>Widget <button>` + icon + `</button></ul><p><span>$4.50</span> <button>` + icon + `</button><p>12 <input name=qty>
				<p><button><svg width=9 height=9><use href="#icon-trash"/></svg></button><p>Town <input><p><input type=radio> 38`,
			has:   []string{`textbox "qty" guessed`, `button "trash" guessed`, `textbox "Town" guessed`, `radio "38" guessed`},
			lacks: []string{`button "Widget"`, `button "$4.50"`}},
		{name: "contexts",
			html: `<div><h3>Pear</h3><p>3 left <button>Add</button></div><div><h3>Fig</h3><p>3 left <button>Add</button></div>
				<h2>Billing</h2><p>Card</p><a href=#a>Edit</a><h2>Shipping</h2><a href=#b>Edit</a>`,
			has: []string{`"Add" in group "Pear"`, `"Add" in group "Fig"`, `"Edit" in group "Billing"`, `"Edit" in group "Shipping"`}},
		{name: "twins under like headings",
			html: `<div><button>GET /laps</button><div><h4>Parameters</h4><button>Try</button></div></div>
				<div><button>POST /laps</button><div><h4>Parameters</h4><button>Try</button></div></div>`,
			has: []string{`"Try" in group "GET /laps"`, `"Try" in group "POST /laps"`}},
		{name: "a text with a tooltip, and a link with only a picture",
			html: `<p><span data-tooltip="On Monday" onmouseenter="">1 day ago</span><p><a href=/alice>` + icon + `</a> left a note`,
			has:  []string{`link "alice" guessed`}, lacks: []string{"clickable"}},
		{name: "code", view: text,
			html: "<pre>\n  a:\n\n\tb</pre><div style=white-space:pre><div><b>  </b><b>c</b> = 1</div></div><table><tr><td>7<td><code style=white-space:pre>    d</code></table>",
			has:  []string{"\n    a:\n  \n      b\n", "\n    c = 1\n", "7 |     d"}},
		{name: "an editor that places its lines", view: text,
			html: `<div><div aria-hidden=true class=gutter>1 2 3 4 5 6 7 8 9</div><textarea aria-label=Code style="width:1px"></textarea>
				<div aria-hidden=true><div style="top:20px">&nbsp;&nbsp;b</div><div style="top:0">a:</div></div></div>`,
			has: []string{`value="a:\n  b"`}},
		{name: "an editor that listens for presses", view: text,
			html: `<div><div style="height:0;overflow:hidden"><textarea></textarea></div><div onmousedown=""><pre>a:</pre><pre>  b</pre></div></div>`,
			has:  []string{"\n  a:\n    b"}, lacks: []string{"clickable"}},
		{name: "nothing twice", view: text,
			html:  `<div contenteditable aria-label=Post><p>Opening` + strings.Repeat(" word", 60) + `<p>Closing</div><div onclick=""><h3>Spa</h3>7 km</div>`,
			has:   []string{"textbox \"Post\"\n  Opening", "\n  Closing", `clickable "Spa 7 km"`},
			lacks: []string{`value=`, `heading "Spa"`}},
		{name: "a search of what lines cut short", view: `{"query":"zolder"}`,
			html: `<select aria-label=Track>` + strings.Repeat("<option>Spa", 20) + `<option>Zolder</select><img alt="Zolder map" width=9 height=9>
				<button aria-label=Book>Zolder</button><h2>` + strings.Repeat("long ", 40) + `Zolder day</h2><textarea>` + strings.Repeat("lap\n", 90) + `at Zolder</textarea>`,
			has: []string{`option "Zolder"`, "Zolder map", `button "Book"`, "Zolder day", "at Zolder"}, lacks: []string{"lap"}},
		{name: "an application that drew nothing", html: `<div id=root></div><script></script>`, has: []string{"div#root is empty", "console_logs"}},
		{name: "a hidden page", html: `<body style="display:none"><p>Soon`, has: []string{"display: none"}},
		{name: "a picture alone", html: icon, view: all, has: []string{"capture_image"}},
	} {
		view := c.view
		if view == "" {
			view = "{}"
		}
		expect(t, c.name, visit(c.html).Must("view_page", view), c.has, c.lacks)
	}
}

func TestWhatAClickChangedIsTold(t *testing.T) {
	t.Parallel()
	visit := onePage(t)
	const none = "No change"
	long := longList(1200)
	for _, c := range []struct {
		name, html, script string
		has, lacks         []string
	}{
		{name: "a class that draws a tick", html: `<style>.ticked { color: green }</style>`, script: `b.className = 'ticked'`, has: []string{`button "Go"`, "class +ticked"}},
		{name: "a shape that moves", html: `<svg><circle id=c r=9 /></svg>`, script: `c.setAttribute('cx', 50)`, has: []string{"circle", "moved"}},
		{name: "a shape that comes", html: `<svg id=s></svg>`, script: `s.innerHTML = '<rect width=9 height=9 />'`, has: []string{"rect", "appeared"}},
		{name: "a tick beside a clock", html: `<style>.on { color: green }</style><p id=c></p><script>setInterval(() => c.textContent = Date.now(), 5)</script>`,
			script: `b.className = 'on'`, has: []string{"class +on"}},
		{name: "a move in a drawing loop", script: `x = 9`, has: []string{"moved"},
			html: `<script>x = 0; (function draw() { b.style.marginLeft = x + 'px'; requestAnimationFrame(draw) })()</script>`},
		{name: "an animation that stays", html: `<hr id=h>`, script: `h.animate({translate: '9px'}, {duration: 0, fill: 'forwards'})`, has: []string{"animated"}},
		{name: "a video", html: `<video id=v></video>`, script: `v.muted = true`, has: []string{"video muted"}},
		{name: "a theme", html: `<style>[data-theme=dark] { color: grey }</style>`, script: `document.body.dataset.theme = 'dark'`, has: []string{"the page", "data-theme=dark"}},
		{name: "a drawing", html: `<canvas id=c></canvas>`, script: `c.getContext('2d').fillRect(9, 9, 1, 1)`, has: []string{"canvas", "redrawn"}},
		{name: "a selection", html: `<p id=p>Pit lane`, script: `getSelection().selectAllChildren(p)`, has: []string{`Selected "Pit lane"`}},
		{name: "bold text", html: `<p id=p contenteditable>Box</p><script>p.focus(); getSelection().selectAllChildren(p); b.onmousedown = () => false</script>`,
			script: `document.execCommand('bold')`, has: []string{`"Box" is now bold`}},
		{name: "a message that fades in", html: `<p id=p style="opacity:0">Saved`, script: `p.style.opacity = 1`, has: []string{`NEW text "Saved"`}},
		{name: "generated text from a class further up", html: `<style>.bad p::after { content: "Required"; display: block }</style><div><p>Name</div>`,
			script: `document.body.className = 'bad'`, has: []string{`NEW text "Required"`}},
		{name: "the end of a long value", html: `<textarea id=a>` + strings.Repeat("lap ", 99) + `</textarea>`, script: `a.value += 'flag'`, has: []string{"lap flag"}},

		{name: "marks that draw nothing", html: `<style>.focus-ring { outline: 0 }</style><canvas></canvas>`, has: []string{none},
			script: `b.className = 'unstyled focus-ring'; b.dataset.count = 1; b.insertAdjacentHTML('beforeend', '<span style="position:absolute;width:9px;height:9px"></span>')`},
		{name: "rendering the same again", html: `<div id=d><p class=a>Same</p><svg></svg></div>`, script: `d.innerHTML += ''`, has: []string{none}},
		{name: "a page that moves by itself", has: []string{none},
			html: `<hr id=h><script>let n = 0; setInterval(() => h.style.width = n++ % 99 + 'px', 5)</script>`},

		{name: "asking whether a form is valid", html: `<form id=f><input required></form>`, script: `f.checkValidity()`, lacks: []string{"Not submitted"}},
		{name: "a form that checks itself", script: `f.requestSubmit()`, has: []string{"Not submitted"},
			html: `<form id=f novalidate onsubmit="return this.checkValidity()"><input required></form>`},
		{name: "a form that a script submits", html: `<form id=f><input required aria-label=Town></form>`, script: `f.requestSubmit()`, has: []string{`Not submitted: textbox "Town"`}},

		{name: "unread items that only move or were hidden", html: `<div id=h hidden><p>One<p>Two</div><div id=l>` + long + `</div>`,
			script: `h.replaceChildren(); l.append(l.children[900]); l.children[950].outerHTML += ''`, lacks: []string{"outside the part"}},
		{name: "unread items that go", html: `<div id=l>` + long + `</div>`, script: `l.lastChild.remove(); l.children[900].remove()`, has: []string{"2 elements outside"}},
	} {
		agent := visit(`<button id=b>Go</button>` + c.html + `<script>b.onclick = () => { ` + c.script + ` }</script>`)
		expect(t, c.name, agent.Click("#b"), c.has, c.lacks)
	}
}

func TestAContextStaysWhenItsTwinGoes(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<div><h3>Pear</h3><button onclick="fig.remove(); this.disabled = true">Add</button></div><div id=fig><h3>Fig</h3><button>Add</button></div>`)
	agent.Click(`button "Add" in group "Pear"`).Has(`disabled in group "Pear"`)
	agent.View().Has(`in group "Pear"`)
}

func TestTargetsThatEarlierReleasesRecordedStillMatch(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<ul><li>Widget <span>10</span> <button onclick="hits.push('bin')" style="height:20px"></button></ul>
		<div><h3>Pear</h3>3.00 <button onclick="hits.push('pear')">Add</button></div><div><h3>Fig</h3>2.00 <button>Add</button></div>
		<p>Town <input></p><script>hits = []</script>`)
	agent.Click(`button "10"`)
	agent.Click(`button "Add" in group "Pear 3.00"`)
	agent.Click(`textbox "Town" guessed`)
	agent.Expect("hits.join()", "bin,pear")
}

func TestNamelessCellsAreOneLineAndCanBeListed(t *testing.T) {
	t.Parallel()
	week := "<g>" + strings.Repeat(`<rect width=9 height=9 onclick="" />`, 7) + "</g>"
	agent := testkit.Visit(t, "<svg><text>Jan</text>"+strings.Repeat(week, 52)+"</svg><button>Next</button>")
	agent.View().Has("and 363 more like it", `button "Next"`)
	listed := agent.Must("view_page", `{"query":"rect"}`).Refs("clickable", "rect")
	if len(listed) < 100 {
		t.Errorf("a search lists %d cells", len(listed))
	}
}
