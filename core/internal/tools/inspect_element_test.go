package tools_test

import (
	"strconv"
	"testing"

	"github.com/pitwall-dev/pitwall/core/internal/testkit"
)

func TestInspectNamesTheRuleThatWins(t *testing.T) {
	t.Parallel()
	site := testkit.Serve(t)
	site.Page("/app.css", "body { font-size: 20px }\n#note { color: blue; margin: 4px }\n.note { color: red; padding-left: 3px !important }\n@media print { #note { margin: 0 } }")
	agent := testkit.NewAgent(t)
	agent.Navigate(site.Page("/", `<link rel=stylesheet href="{{other}}/app.css">
		<p id=note class=note style="padding-left: 9px; width: 120px; height: 30px">Note</p><input type=password value=attribute-secret>`))
	agent.Must("inspect_element", `{"target":"#note","styles":["color","fontSize","margin","padding-left","width","display","colr"]}`).Has(
		"123×30", "color: rgb(0, 0, 255) ← #note (app.css:2)", "font-size: 20px ← inherited from body (app.css:1)",
		"margin: 4px ← #note (app.css:2)", "padding-left: 3px ← .note (app.css:3) !important",
		"width: 120px ← the style attribute", "display: block ← browser default", "colr: no such property").Lacks("hidden:")
	agent.Must("inspect_element", `{"target":"#note"}`).Has("margin: 4px").Lacks("z-index")
	agent.Must("inspect_element", `{"target":"input"}`).Lacks("attribute-secret")
}

func TestInspectSaysWhyAnElementIsHidden(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<style>
		.closed { display: none }</style>
		<div class=closed><button id=a>A</button></div>
		<div style="visibility:hidden"><p><button id=b>B</button></p></div>
		<button id=c style="opacity:0">C</button>
		<div id=drawer style="height:0;overflow:hidden"><button id=d>D</button></div>
		<button id=e style="position:absolute;left:-999px">E</button>
		<div style="position:relative"><button id=f>F</button><div class=veil style="position:absolute;inset:0"></div></div>
		<details><button id=g>G</button></details>`)
	for target, reason := range map[string]string{
		"#a": "display: none on its ancestor div.closed ← .closed ((index):2)",
		"#b": "visibility: hidden on its ancestor div ← the style attribute",
		"#c": "opacity: 0 on itself", "#d": "it is outside the box of div#drawer", "#e": "it is placed off the page",
		"#f": "it is covered by div.veil", "#g": "it is in a closed <details>",
	} {
		agent.Must("inspect_element", testkit.Args{"target": target}).Has("hidden: " + reason)
	}
}

func TestDOMSnapshotHasBoxesStylesAndPaintOrder(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<main><div id=top style="position:fixed;z-index:5;left:10px;top:20px;width:30px;height:40px">Top</div>
		<div id=under style="position:relative"><template shadowrootmode=closed><b>Inside</b></template></div><p hidden>Unseen</p></main>
		<script>document.write("<ul>" + "<li>row".repeat(3000))</script>`)
	part := agent.Must("dom_snapshot", `{"target":"main"}`).Has("4 rendered elements", `  b "Inside"`).Lacks("Unseen", "row")
	top, _ := strconv.Atoi(part.Match(`\n div#top "Top" 10,20 30×40 paint=(\d+) position:fixed z-index:5`)[1])
	under, _ := strconv.Atoi(part.Match(`div#under .* paint=(\d+)`)[1])
	if top <= under {
		t.Errorf("paint order: %d is not above %d", top, under)
	}
	agent.Must("dom_snapshot", nil).Has("3007 rendered elements; these are the first 2000", "cursor=")
}
