package gate_test

import (
	"testing"

	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/core/internal/testkit"
	"github.com/pitwall-dev/pitwall/recordings"
)

// shelves has a thing to pick in every hundred pixels of its height.
const shelves = `<style>body { margin: 0 } body > * { display: block; width: 300px; height: 100px; border: 0; margin: 0 }
i::before { content: "★"; display: block; height: 90px }</style>
<button id=plain><i></i></button><button disabled>Sold out</button><div id=host></div>
<iframe id=near src=/inner></iframe><iframe id=far src={{other}}/inner></iframe>
<script>host.attachShadow({mode: "closed"}).innerHTML = '<button style="width:100%;height:100%">Hidden away</button>'
for (const type of ["pointerdown", "mousedown", "pointerup", "click"]) addEventListener(type, () => fetch("/" + type, {method: "POST"}), true)</script>`

func TestPickingInChrome(t *testing.T) {
	t.Parallel()
	s, human := atTheWindow(t)
	s.site.Page("/inner", `<body style="margin:0"><button style="width:100%;height:100px" onclick="fetch('/inner', {method: 'POST'})">Framed</button>`)
	s.agent.Must("navigate", testkit.Args{"url": s.site.Page("/shelves", shelves), "settle": "load"})
	for i, want := range [][]string{
		{"] button", "selector: #plain", "box: 0,0 300×100", `html: <button id="plain">`},
		{`button "Sold out"`},
		{`button "Hidden away"`, "in the shadow root of #host"},
		{`button "Framed"`, "in the frame #near", "box: 0,300"},
		{`button "Framed"`, "in the frame #far", "box: 0,400"},
	} {
		ends := s.begins("pick_element", `{"prompt":"Which one?"}`)
		s.card("Which one?")
		human.see(banner)
		s.do(command{Op: recordings.OpLook, Agent: s.agent.Name()}) // once every frame has answered, each has its picker
		human.click(50, 50+100*i)
		ref := ends("").Has(want...).Match(`picked \[(e\d+)\]`)[1]
		s.agent.Must("hover", testkit.Args{"target": ref}).Lacks("Which one?")
	}
	human.see("!(" + banner + ")")

	ends := s.begins("pick_element", nil)
	s.card("Pick an element")
	human.see(banner)
	human.press("Escape", "", 27)
	ends("cancelled").Has("cancelled the pick")
	s.changed()

	// The agent's own click is no pick, so it cannot retarget and thereby approve a call.
	s.agent.Navigate(s.site.URL + "/orders")
	s.do(command{Op: recordings.OpAsk, Text: "risky"})
	ends = s.begins("click", deleteBeta)
	hold := s.card("Beta")
	s.do(command{Op: recordings.OpRetarget, Hold: hold})
	s.agent.Click("#save")
	if status := s.bench.Status(); status.Held != 1 || !status.Picking {
		t.Fatalf("the agent's click was taken for the human's: %+v", status)
	}
	s.own("hover", `{"target":"#a"}`)
	target := s.next(func(e recordings.Event) bool {
		return e.Target != nil && len(e.Target.Elements) > 0 && e.Target.Elements[0].Locator.CSS == "#a"
	})
	box := target.Target.Elements[0].Box
	s.do(command{Op: recordings.OpLook, Agent: s.agent.Name()}) // by then the picker is back
	human.click(int(box.X)+5, int(box.Y)+5)
	ends("").Has("retargeted", "Alpha")
	s.changed("POST /save", "DELETE /orders/a")
}

func TestPickingFromTheTerminal(t *testing.T) {
	t.Parallel()
	s := shared(t, impatient)
	name := s.agent.Name()
	s.agent.Navigate(s.site.Page("/card", `<form id=f><input id=pw type=password value=hunter2><input type=hidden value=tok123></form>`))
	s.agent.Fails("held", "pick_element", nil).Has("picker is open in t")
	hold := s.card("Pick an element")
	if _, err := s.try(command{Op: recordings.OpPick, Hold: hold, Target: "#none"}); err == nil {
		t.Error("nothing was picked, and that passed")
	}
	s.do(command{Op: recordings.OpShow, Agent: name, Target: "#pw"})
	s.do(command{Op: recordings.OpPick, Hold: hold, Target: "#f"})
	s.do(command{Op: recordings.OpShow, Agent: name})
	s.agent.Must("pick_element", nil).Has("selector: #f", `type="password"`).Lacks("hunter2", "tok123")

	s.do(command{Op: recordings.OpPick, Agent: name, Target: "#pw"})
	s.agent.View().Has("The human picked", "selector: #pw")
	s.agent.View().Lacks("The human picked")
}

func TestAskingTheHuman(t *testing.T) {
	t.Parallel()
	s := asking(t, "all", core.AgentOptions{})
	ends := s.begins("ask_human", `{"question":"Which size?","options":["S","M"]}`)
	asked := s.next(func(e recordings.Event) bool { return e.Hold != nil }).Hold
	if asked.Kind != recordings.HoldQuestion || len(asked.Options) != 2 {
		t.Fatalf("got %+v", asked)
	}
	if _, err := s.try(command{Op: recordings.OpApprove, Hold: asked.ID}); err == nil {
		t.Error("a question was approved")
	}
	s.do(command{Op: recordings.OpAnswer, Hold: asked.ID, Text: "M"})
	ends("").Has("answered: M")

	ends = s.begins("ask_human", `{"question":"May I?"}`)
	s.do(command{Op: recordings.OpDeny, Hold: s.card("May I?"), Text: "not today"})
	ends("denied").Has("not today")
	s.agent.Fails("invalid_args", "ask_human", nil)
}
