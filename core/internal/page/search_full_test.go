//go:build full

package page_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/core/internal/testkit"
)

// Each word is also in the heading, so a search that misses the row still finds something.
func TestSearchOfALongListFindsWhatItsMarkupDoesNotSay(t *testing.T) {
	t.Parallel()
	cases := []struct{ query, cell, line string }{
		{"Monza", `Mon<b>za</b>`, "Monza"},
		{"r&d", `R&amp;D lab`, "R&D lab"},
		{"Imola", `<button aria-label=Imola></button>`, `button "Imola"`},
		{"Suzuka", `<input aria-label=Town id=town><script>town.value = "Suz" + "uka"</script>`, `value="Suzuka"`},
		{"checked", `<input type=checkbox aria-label=Wet id=wet><script>wet["chec" + "ked"] = true</script>`, `"Wet" checked`},
		{"slider", `<input type=range aria-label=Fuel>`, `slider "Fuel"`},
		{"Overdue", `<button class=late></button>`, `button "Overdue"`},
		{"Parked", `<button class=still></button>`, `button "Parked"`},
		{"Jarama", `<input id=far>`, `textbox "Jarama"`},
		{"Estoril", `<button aria-labelledby=name>x</button>`, `button "Estoril"`},
		{"Remarks", `<input>`, `textbox "Remarks"`},
		{"Zolder", `<div><template shadowrootmode=open><button>Zolder</button></template></div>`, `button "Zolder"`},
		{"Kyalami", `<x-a><template shadowrootmode=closed><button>Kyalami</button></template></x-a>`, `button "Kyalami"`},
		{"Sepang", `<iframe src=/frame></iframe>`, `button "Sepang"`},
		{`link "Lap 7"`, `<a href=#>Lap 7</a>`, `link "Lap 7"`},
	}
	var queries, rows strings.Builder
	for i, c := range cases {
		queries.WriteString(c.query + " ")
		for n := range 14 { // together more than a long list has
			fmt.Fprintf(&rows, "<tr><td>Entry %d-%d<td><a href=#>Open</a>", i, n)
		}
		fmt.Fprintf(&rows, "<tr><td>Case %d<td>%s", i, c.cell)
	}
	site := testkit.Serve(t)
	site.Page("/frame", `<button>Sepang</button>`)
	agent := testkit.NewAgent(t)
	agent.Navigate(site.Page("/", `<style>.late::before { content: "Overdue" } @media all { .still { --word: "Parked" } } .still::after { content: var(--word) }</style>
		<p>`+queries.String()+`</p><label for=far>Jarama</label><p id=name>Estoril</p><table><tr><th>Entry<th>Remarks`+rows.String()+`</table>`))
	for _, c := range cases {
		agent.Must("view_page", testkit.Args{"query": c.query}).Has(c.line).Lacks("Entry 3-3")
	}
}
