package page_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/core/internal/testkit"
)

func TestHardSeeing(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, html string
		has, lacks []string
	}{
		{"states and values", `<input aria-label=Town value=Spa><input type=checkbox aria-label=Wet checked><button disabled>Go</button>
			<button aria-expanded=true>Menu</button><input type=password aria-label=Pin value=hunter22>`,
			[]string{`textbox "Town" value="Spa"`, `checkbox "Wet" checked`, `button "Go" disabled`, `button "Menu" expanded`, "[redacted]"},
			[]string{"hunter22"}},
		{"what nobody can see", `<button>Here</button><button hidden>A1</button><div style="visibility:hidden"><button>A2</button></div>
			<details><summary>More</summary><button>A3</button></details><dialog><button>A4</button></dialog><template><button>A5</button></template>`,
			[]string{`"Here"`, `"More"`}, []string{"A1", "A2", "A3", "A4", "A5"}},
		{"a visible child of a hidden parent", `<div style="visibility:hidden"><button style="visibility:visible">Peek</button></div>`,
			[]string{`button "Peek"`}, nil},
		{"a name from the text beside it", `<table><tr><td>Postcode<td><input></table>`, []string{`textbox "Postcode"`}, nil},
		{"delegated listeners", `<ul id=list><li style="cursor:pointer">Monza<li style="cursor:pointer">Imola</ul><script>list.onclick = () => {}</script>`,
			[]string{`clickable "Monza"`, `clickable "Imola"`}, nil},
		{"items of one listener, cards, and what only the pointer opens", `<div onclick=""><p data-id=1>Soft<p data-id=2>Hard</div>
			<div onclick=""><h3>Spa</h3><button>Drop</button></div><p onmouseenter="">Products<p ondrop="">Bin</p><ul onclick=""></ul>`,
			[]string{`clickable "Soft"`, `clickable "Hard"`, `clickable "Spa Drop"`, `heading "Spa"`, `clickable "Products"`, `clickable "Bin"`}, []string{"clickable\n"}},
		{"icons without a name", `<style>i{display:inline-block;width:9px;height:9px}</style><p>A sentence that is far too long to be the caption of an icon</p>
			<p><i class=reply onclick=""></i><i data-colour=teal onclick=""></i></p><svg><circle r=9 fill=red onclick="" /><text y=40>7</text></svg>
			<div style="cursor:pointer"><p>Mail from Ann</p><i class=star onclick=""></i></div><hr><hr><hr><hr><input type=range id=volume><span>50</span>`,
			[]string{`clickable "reply"`, `clickable "teal"`, `clickable "red circle"`, `clickable "star"`, `slider "volume"`}, []string{"sentence"}},
		{"grids and splitters", `<table role=treegrid><tr aria-expanded=false><td>Inbox<tr><td tabindex=-1>8<td tabindex=0>9</table>
			<div role=separator tabindex=0 aria-label=Split aria-valuenow=40></div><a href=# class="tab active">Laps</a>`,
			[]string{`] row "Inbox" collapsed`, `gridcell "8"`, `gridcell "9"`, `separator "Split" value="40"`, `"Laps" class=active`}, nil},
		{"a listener in a closed root", `<x-a></x-a><script>root = document.querySelector('x-a').attachShadow({mode: 'closed'});
			root.innerHTML = '<p>Open me<p>Just text'; root.firstChild.addEventListener('click', () => {})</script>`,
			[]string{`clickable "Open me"`}, []string{"Just text"}},
		{"rows tell repeated names apart", `<ul><li>Soft <button>Order</button><li>Hard <button>Order</button></ul>`, []string{"Soft", "Hard"}, nil},
		{"a frame without a URL", `<iframe srcdoc="<button>Inside</button>"></iframe>`, []string{`button "Inside"`}, nil},
		{"a sandboxed frame", `<iframe sandbox srcdoc="<button>Boxed</button>"></iframe>`, []string{`button "Boxed"`}, nil},
		{"a sandboxed frame that is busy once it has loaded", `<iframe sandbox=allow-scripts srcdoc="<button>Boxed</button><script>
			onload = () => scheduler.postTask(() => { for (const began = Date.now(); Date.now() - began < 300; ); }, {priority: 'user-blocking'})</script>"></iframe>`,
			[]string{`button "Boxed"`}, nil},
		{"a frame in a shadow root", `<div><template shadowrootmode=open><iframe srcdoc="<button>Deep</button>"></iframe></template></div>`,
			[]string{`button "Deep"`}, nil},
		{"closed roots within closed roots", `<x-a><template shadowrootmode=closed><x-b><template shadowrootmode=closed><button>Core</button></template></x-b></template></x-a>`,
			[]string{`button "Core"`}, nil},
		{"a scrollable region", `<div style="height:60px;overflow:auto"><p style="height:900px">Terms</div>`, []string{"scrollable"}, nil},
		{"a form whose fields shadow its properties", `<form><input name=children aria-label=Children><input name=id aria-label=Id>
			<input name=parentNode aria-label=Parent><input name=getAttribute aria-label=Getter><input name=firstChild aria-label=First></form>`,
			[]string{`"Children"`, `"Id"`, `"Parent"`, `"Getter"`, `"First"`}, nil},
		{"a page that breaks its built-ins", `<button>Still here</button><script>Array.from = JSON.stringify = document.querySelectorAll = window.Map = null</script>`,
			[]string{`button "Still here"`}, nil},
	} {
		t.Run(c.name, func(t *testing.T) { testkit.Visit(t, c.html).View().Has(c.has...).Lacks(c.lacks...) })
	}
}

func longList(rows int) string {
	var html strings.Builder
	for i := range rows {
		fmt.Fprintf(&html, `<p><a href="#%d">Entry %d</a>`, i, i)
	}
	return html.String()
}

func TestHardModalAtTheEndOfALongPageIsShownFirst(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, longList(2000)+`<div role=dialog aria-modal=true aria-label=Cookies style="position:fixed;inset:0;background:#fff"><button>Agree</button></div>`)
	view := agent.Must("view_page", nil).Has(`button "Agree"`)
	if before, _, _ := strings.Cut(view.Text, "Agree"); strings.Contains(before, "Entry") {
		t.Errorf("the page came before its modal:\n%s", before)
	}
}

func TestHardLongPageIsBoundedButWhollyReachable(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, longList(3000))
	view := agent.Must("view_page", nil).Has("cursor")
	if lines := strings.Count(view.Text, "\n") + 1; len(view.Text) > 10_000 || lines > 250 {
		t.Errorf("the view has %d characters in %d lines", len(view.Text), lines)
	}
	agent.Click(agent.Must("view_page", `{"query":"Entry 2999"}`).Match(`\[(e\d+)\] link "Entry 2999"`)[1]).Has("#2999")
	agent.Must("view_page", `{"viewport":true}`).Has("Entry 2999").Lacks(`"Entry 0"`)
}

func TestHardToastThatCameAndWentIsReported(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<button id=go>Copy</button><script>go.onclick = () => {
		const toast = document.body.appendChild(document.createElement('div'));
		toast.role = 'status'; toast.textContent = 'Link copied'; setTimeout(() => toast.remove(), 80) }</script>`)
	agent.Click("#go").Has("Link copied")
}
