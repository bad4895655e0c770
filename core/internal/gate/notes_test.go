package gate_test

import (
	"bytes"
	"image/jpeg"
	"testing"

	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/core/internal/testkit"
	"github.com/pitwall-dev/pitwall/recordings"
)

// showroom has a menu that shows on hover, and a script that tries its hand at the picker's keys.
const showroom = `<style>body { margin: 0 } #nav, #menu { width: 200px; height: 50px } #menu { display: none; background: rgb(255, 0, 0); position: absolute; top: 50px }
#nav:hover #menu { display: block } .card { position: absolute; top: 200px; width: 300px; height: 200px }</style>
<div id=nav>Account<div id=menu></div></div>
<div class=card><p>Tyres <b id=price>1500 NOK</b> each</p><p>In stock</p></div>
<button disabled style="position: absolute; top: 0; left: 400px; pointer-events: none">Sold out</button>
<script>var keys = []; addEventListener("keydown", (e) => e.isTrusted && keys.push(e.key), true)
function forge(text) { for (const key of [...text, "Enter"]) dispatchEvent(new KeyboardEvent("keydown", {key})); return typeof pitwallPicker }</script>`

func (h hands) opensPicker() {
	h.t.Helper()
	const altShift = 1 | 8
	for _, kind := range []string{"rawKeyDown", "keyUp"} {
		h.send("Input.dispatchKeyEvent", testkit.Args{"type": kind, "key": "M", "code": "KeyM", "modifiers": altShift}, nil)
	}
}

func (h hands) reads(text string) {
	h.t.Helper()
	h.see(`getComputedStyle(document.documentElement, "::after").content.includes("` + text + `")`)
}

func (h hands) mouse(kind string, x, y, buttons int) {
	h.t.Helper()
	button := "none"
	if kind != "mouseMoved" || buttons != 0 {
		button = "left"
	}
	h.send("Input.dispatchMouseEvent", testkit.Args{"type": kind, "x": x, "y": y, "button": button, "buttons": buttons, "clickCount": 1}, nil)
}

func TestNotesInChrome(t *testing.T) {
	t.Parallel()
	s, human := atTheWindowWith(t, core.Options{NotesDir: t.TempDir()})
	s.agent.Navigate(s.site.Page("/showroom", showroom))

	human.mouse("mouseMoved", 20, 20, 0)
	human.opensPicker()
	human.reads("0 marked")
	human.click(100, 80)
	human.reads("div")
	human.see(`forge("delete it all") === "undefined"`)
	human.write("too redd")
	human.press("Backspace", "", 8)
	human.press("Enter", "", 13)
	reply := s.agent.Must("notes", nil).Has("Note n1 from the human: too red\n", "selector: #menu", "background-color: rgb(255, 0, 0); position: absolute ← #menu (showroom:1)")
	picture, err := jpeg.Decode(bytes.NewReader(reply.Image))
	testkit.Succeeds(t, err)
	if red, green, _, _ := picture.At(100, 45).RGBA(); red < 0xf000 || green > 0x1000 || picture.Bounds().Dx() != 216 {
		t.Errorf("the picture, of %v, does not show the menu as it was", picture.Bounds())
	}
	human.see(`keys.length === 0`)
	human.see("!(" + banner + ")")
	human.write("x")
	human.see(`keys.length === 1`)

	human.see(`getSelection().setBaseAndExtent(price.firstChild, 0, price.firstChild, 4) ?? true`)
	human.opensPicker()
	human.reads("1500")
	human.click(250, 380)
	human.reads("2 marked")
	human.press("Tab", "", 9)
	human.reads("drag over")
	human.mouse("mouseMoved", 10, 210, 0)
	human.mouse("mousePressed", 10, 210, 1)
	human.mouse("mouseMoved", 110, 290, 1)
	human.mouse("mouseReleased", 110, 290, 0)
	human.reads("3 marked")
	human.click(410, 10)
	human.reads("4 marked")
	human.press("Enter", "", 13)
	s.agent.Must("notes", nil).Has(`the text "1500" in [e`, "selector: #price", "] container div.card of 2 elements", "the region 10,210 100×80 in",
		`] button "Sold out"`)

	human.see(`getSelection().empty() ?? true`)
	human.opensPicker()
	human.reads("0 marked")
	human.press("Enter", "", 13)
	human.reads("nothing is marked")
	human.write("slow")
	human.press("Enter", "", 13)
	s.agent.Must("notes", nil).Has("from the human: slow\npage: " + s.site.URL + "/showroom")
}

func TestANotesElementIsFoundAgain(t *testing.T) {
	t.Parallel()
	s := shared(t, core.AgentOptions{})
	name := s.agent.Name()
	s.agent.Navigate(s.site.Page("/list", `<p>Sum <b id=sum>1500</b></p><ul><li>Alpha<li>Beta<li>Gamma<li>Beta</ul>`))
	note := func(c command, change string) testkit.Reply {
		c.Op = recordings.OpPick
		c.Agent = name
		s.do(c)
		return s.agent.Must("evaluate", testkit.Args{"expression": change})
	}
	note(command{Quote: "Beta", Skip: 1}, "0").Has("selector: body > ul:nth-child(2) > li:nth-child(4)").Lacks("found again")
	note(command{Quote: "1500"}, `sum.outerHTML = "<b id=sum>1600</b>"`).Has("selector: #sum", `"1600"`, "found again")
	// The next row takes the place of the one that goes.
	note(command{Quote: "Alpha"}, `document.querySelector("li").remove()`).Has(`picked listitem "Alpha"`, "is gone")

	s.do(command{Op: recordings.OpPick, Agent: name, Quote: "Gamma"})
	s.agent.Navigate(s.site.URL + "/list?page=2").Has("no longer open")
	s.do(command{Op: recordings.OpPick, Agent: name, Quote: "Gamma"})
	found := s.agent.Must("navigate", testkit.Args{"action": "reload"}).Has("found again").Match(`picked \[(e\d+)\]`)[1]
	s.agent.Must("hover", testkit.Args{"target": found}).Has("Gamma")

	ids := s.agent.Must("notes", `{"action":"list"}`).Match(`(n\d+) delivered to ` + name)
	s.do(command{Op: recordings.OpWithdrawNote, Note: ids[1]})
	s.agent.View().Has("withdrawn note " + ids[1])
	s.agent.Fails("not_found", "notes", testkit.Args{"action": "resolve", "id": ids[1]})
}
