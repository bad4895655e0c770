package page_test

import (
	"testing"

	"github.com/pitwall-dev/pitwall/core/internal/testkit"
)

const twoRows = `<table><tr><td>Alpha<td>3.00<td><button onclick="gone = 'Alpha'">Delete</button>
	<tr><td>Beta<td>12.00<td><button onclick="gone = 'Beta'">Delete</button></table><script>gone = ''</script>`

func TestTargetsAreStrict(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<h1>Sign in</h1><button id=in onclick="gone = 'in'">Sign in</button>`+twoRows)
	agent.Fails("ambiguous", "click", testkit.Args{"target": `button "Delete"`}).Has(`in row "Alpha 3.00"`, `in row "Beta 12.00"`, "Nothing was done")
	agent.Fails("not_found", "click", `{"target":"e999999"}`)
	agent.Impatient().Fails("not_found", "click", testkit.Args{"target": `button "Sign"`}).Has(`button "Sign in"`)
	agent.Fails("invalid_args", "click", `{"target":"##"}`).Has("CSS")
	agent.Fails("invalid_args", "click", `{"taget":"#in"}`).Has("target")
	agent.Fails("invalid_args", "clik", nil).Has("click")
	agent.Fails("invalid_args", "type", `{"target":"#in","text":"x"}`)
	agent.Expect("gone", "")
	agent.Click("text=Sign in")
	agent.Expect("gone", "in")
	agent.Click(`button "Delete" in row "Beta 12.00"`)
	agent.Expect("gone", "Beta")
}

func TestRefsFollowARerenderButNeverAnotherElement(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<button id=mode>Save</button>`+twoRows+`<p><button class=twin>Same</button><button class=twin>Same</button>`)
	view := agent.View()
	mode, beta, twin := view.Refs("button", "Save")[0], view.Refs("button", "Delete")[1], view.Refs("button", "Same")[0]
	if again := agent.Ref("button", "Save"); again != mode {
		t.Errorf("the ref changed from %s to %s", mode, again)
	}
	quietly := func(script string) { agent.Must("evaluate", testkit.Args{"expression": script, "snapshot": false}) }

	quietly(`document.querySelector('table').innerHTML += ''`)
	agent.Click(beta).Has("re-rendered", `in row "Beta 12.00"`)
	agent.Expect("gone", "Beta")

	quietly(`mode.textContent = 'Erase all'`)
	agent.Fails("stale_ref", "click", testkit.Args{"target": mode}).Has("Erase all")
	agent.Click(mode)

	quietly(`document.querySelector('.twin').remove()`)
	agent.Fails("stale_ref", "click", testkit.Args{"target": twin})

	agent.Must("navigate", `{"action":"reload"}`)
	agent.Fails("stale_ref", "click", testkit.Args{"target": mode})
}

func TestARefInARecycledRowIsRefused(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, twoRows)
	alpha := agent.View().Refs("button", "Delete")[0]
	agent.Must("evaluate", testkit.Args{"snapshot": false, "expression": `const [a, b] = document.querySelectorAll('tr');
		for (const i of [0, 1]) [a.cells[i].textContent, b.cells[i].textContent] = [b.cells[i].textContent, a.cells[i].textContent]`})
	agent.Fails("stale_ref", "click", testkit.Args{"target": alpha}).Has(`"Beta 12.00"`)
}

func TestARefOfferedForAnAmbiguousTargetCanBeUsed(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<div>Created <a href=#garage>garage</a></div><div>Yours: <a href=#garage>garage</a></div>`)
	first := agent.View().Refs("link", "garage")[0]
	agent.Fails("ambiguous", "click", testkit.Args{"target": `link "garage"`}).Has(first, "Created")
	agent.Click(first)
}

func TestCardsWithTheSameButtonAreToldApart(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<div><b>Pear</b> <span>3.00</span><div><button>Add</button></div></div>
		<div><b>Plum</b> <span>4.00</span><div><button>Add</button></div></div>`)
	agent.View().Has(`button "Add" in group "Pear 3.00"`, `button "Add" in group "Plum 4.00"`)
	agent.Click(`button "Add" in group "Plum 4.00"`).Has("Plum", "No change")
}

func TestElementInternalsAndSlots(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<x-switch tabindex=0>Dark</x-switch><x-button>Slotted</x-button><script>
		customElements.define('x-switch', class extends HTMLElement { constructor() { super(); this.attachInternals().role = 'switch' } });
		customElements.define('x-button', class extends HTMLElement { constructor() { super();
			const root = this.attachShadow({mode: 'closed'});
			root.innerHTML = '<button><slot></slot></button>';
			root.firstChild.onclick = e => window.hit = e.isTrusted } })</script>`)
	agent.View().Has(`switch "Dark"`)
	agent.Click(`button "Slotted"`)
	agent.Expect("hit", true)
}
