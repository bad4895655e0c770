package page_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/core/internal/testkit"
)

func TestSearchReadsEveryItemBeforeItSaysThatNothingMatches(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, longList(300)+`<div><template shadowrootmode=closed><button>Anderstorp</button></template></div>`)
	agent.Must("view_page", `{"query":"Anderstorp"}`).Has(`button "Anderstorp"`)
	agent.Must("view_page", `{"query":"Nivelles"}`).Has("No line matches")
}

func TestSearchKeepsARunOfManyInlineElementsWhole(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, "<p>"+strings.Repeat("<i></i>", 250)+"<b>Red</b> <b>flag</b> <b>today</b>")
	agent.Must("view_page", `{"query":"red today"}`).Has("Red flag today")
}

func TestSearchShowsAllOfALongListThatItselfMatches(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<div role=dialog aria-label=Circuits>`+longList(250)+`</div>`)
	agent.Must("view_page", `{"query":"Circuits"}`).Has(`link "Entry 40"`)
}

func TestSearchFindsAFieldOfALongListByTheTextBesideIt(t *testing.T) {
	t.Parallel()
	var grid strings.Builder
	for i := range 150 {
		fmt.Fprintf(&grid, "<span>Driver %d</span>\n<input>\n", 1000+i)
	}
	agent := testkit.Visit(t, `<div style="display:grid">`+grid.String()+`</div>
		<section><p>Laps</p><div style="display:grid">`+strings.Repeat("<input>", 249)+`<input value=last></div></section><p>Laps last`)
	agent.Must("view_page", `{"query":"Driver 1077"}`).Has(`textbox "Driver 1077"`)
	agent.Must("view_page", `{"query":"Laps last"}`).Has(`textbox "Laps" value="last"`)
}

func TestSearchFindsANumberAfterGeneratedText(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<style>.n::before { content: "INV" }</style><h1>INV1077</h1>`+longList(250)+`<p><a class=n href=#>1077</a>`)
	agent.Must("view_page", `{"query":"INV1077"}`).Has(`link "INV1077"`)
}
