//go:build full

package gate_test

import (
	"cmp"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/core/internal/testkit"
	"github.com/pitwall-dev/pitwall/recordings"
)

func hostOf(mode, inner string) string {
	return `<x-box id=it style="display:block;width:80px;height:30px"></x-box>
<script>it.attachShadow({mode: "` + mode + `"}).innerHTML = ` + "`" + inner + "`" + `</script>`
}

func slottedIn(mode string) string {
	return `<x-button id=it>Delete</x-button>
<script>it.attachShadow({mode: "` + mode + `"}).innerHTML = '<button onclick="act()"><slot></slot></button>'</script>`
}

var presses = []way{
	{name: "a button", html: deleteIt, tool: "click", args: clickIt},
	{name: "a point", html: `<div style="position:fixed;inset:0">` + fillsBox + `</div>`, tool: "click", args: `{"target":"50,50"}`},
	{name: "a table cell", html: `<table><tr><td>Beta<td id=it style="padding:0">` + fillsBox + `</table>`, tool: "click", args: clickIt},
	{name: "a cell off screen", html: farDown + `<table><tr><td>Beta<td id=it style="padding:0">` + fillsBox + `</table>`, tool: "click", args: clickIt},
	{name: "an open host", html: hostOf("open", fillsBox), tool: "click", args: clickIt},
	{name: "a closed host", html: hostOf("closed", fillsBox), tool: "click", args: clickIt},
	{name: "a host with its text in a slot", html: slottedIn("open"), tool: "click", args: clickIt},
	{name: "a closed host with its text in a slot", html: slottedIn("closed"), tool: "click", args: clickIt},
	{name: "a frame", html: `<iframe id=it src="{{url}}/inner"></iframe>`, tool: "click", args: clickIt},
	{name: "another site's frame", html: `<iframe id=it src="{{other}}/inner"></iframe>`, tool: "click", args: clickIt},
	{
		name: "a button that shows on hover", tool: "click", args: clickIt,
		html: `<style>#it:not(:hover) button { display: none !important }</style><div id=it style="height:40px;margin-top:200px">` + fillsBox + `</div>`,
	},
	{
		name: "a bare element with a listener", tool: "click", args: clickIt,
		html: `<div id=it style="width:20px"><div title=Delete onclick="act()" style="height:20px"></div></div>`,
	},
	{
		name: "an icon whose table listens", tool: "click", args: clickIt,
		html: `<table onclick="act()"><tr><td id=it><span title=Delete><i style="display:inline-block;width:30px;height:30px"></i></span></table>`,
	},
	{
		name: "a form that stands for a DELETE", tool: "click", args: clickIt, stop: "risk:form",
		html: `<form method=post action="/do/it"><input type=hidden name=_method value=delete><button id=it>Start over</button></form>`,
	},
	{
		name: "a Yes in a layer with no role", tool: "click", args: clickIt, stop: "risk:dialog",
		html: `<div style="position:fixed;inset:0"><p>Delete this token?</p><button>No</button><button id=it onclick="act()">Yes</button></div>`,
	},
	{
		name: "a Yes on a page that asks", tool: "click", args: clickIt, stop: "risk:dialog",
		html: `<p>Remove <b>Beta</b>?</p><h2>Summary</h2><form ` + onSubmit + `><div><input id=it type=submit value="Yes, I’m sure"></div></form>`,
	},
	{
		name: "a form that posts to its own page", tool: "click", args: clickIt, stop: "risk:form",
		html: `<script>history.replaceState(null, "", "/rows/7/delete/")</script><form method=post ` + onSubmit + `><button id=it>Next</button></form>`,
	},
	{name: "a label", html: `<label id=it for=b>Go</label><button id=b aria-label=Delete onclick="act()">x</button>`, tool: "click", args: clickIt},
	{name: "a link", html: `<a id=it href="/do/it">Next</a>`, tool: "click", args: clickIt, stop: "url:/do/", harmless: true},
	{name: "a form's address", html: `<form action="/do/it"><button id=it>Next</button></form>`, tool: "click", args: clickIt, stop: "url:/do/", harmless: true},
	{name: "a drag", html: `<p id=a draggable=true>Row</p><div id=it role=button ondragover="return false" ondrop="act()">Delete</div>`, tool: "drag", args: `{"from":"#a","to":"#it"}`},
	{
		name: "a drag to what holds a bin", tool: "drag", args: `{"from":"#a","to":"#it"}`,
		html: `<p id=a draggable=true>Row</p><div id=it style="padding:40px"><div role=button ondragover="return false" ondrop="act()">Delete</div></div>`,
	},
	{name: "a held press", html: `<button id=it onpointerdown="act()">Delete</button>`, tool: "click", args: `{"target":"#it","hold":20}`},
	{name: "a parked button", html: `<button id=it onclick="act()" style="position:absolute;left:-999px">Delete</button>`, tool: "click", args: clickIt},
	{name: "a word in a text", html: `<p onclick="act()">Delete the old rows</p>`, tool: "click", args: `{"target":"text=old"}`, harmless: true},
	{
		name: "a drag along a path", tool: "drag", args: `{"from":"#a","to":"#it","path":["300,300"]}`,
		html: `<p id=a draggable=true>Row</p><div id=it role=button ondragover="return false" ondrop="act()">Delete</div>`,
	},
	{name: "a hover", html: `<button id=it onmouseenter="act()" style="margin:300px">Delete</button>`, tool: "hover", args: clickIt, harmless: true},
	{name: "observe's first click", html: deleteIt, tool: "observe", args: `{"click_first":"#it","duration":1}`},
	{name: "observe's later click", html: deleteIt, tool: "observe", args: `{"until":"Delete","then_click":"#it"}`},
	{name: "a plan's step", html: deleteIt, tool: "run_plan", args: `{"steps":[{"tool":"click","args":` + clickIt + `}]}`},
}

var keysAndChoices = []way{
	{name: "Space on a button", html: deleteIt, tool: "press_key", args: `{"target":"#it","key":"Space"}`},
	{name: "Enter where the focus is", html: deleteIt, first: "it.focus()", tool: "press_key", args: `{"key":"Enter"}`},
	{name: "Enter in a form", html: `<form ` + onSubmit + `><input id=it><button>Delete account</button></form>`, tool: "press_key", args: enterInIt},
	{name: "a button outside its form", html: `<form id=f ` + onSubmit + `><input id=it></form>` + farDown + `<button form=f>Pay</button>`, tool: "type", args: submitIt},
	{
		name: "a chat box", tool: "type", args: submitIt,
		html: `<div><div><div><div><div id=it contenteditable ` + onEnter + ` style="height:30px"></div></div></div></div>
<input type=file hidden><button>Send</button><button>Dictate</button></div>`,
	},
	{
		name: "a Send that comes with the text", tool: "type", args: submitIt,
		html: `<div><textarea id=it oninput="send.hidden = false" ` + onEnter + `></textarea><button id=send hidden>Send</button></div>`,
	},
	{
		name: "Enter in a frame", html: `<iframe id=it src="/inner"></iframe>`, tool: "press_key", args: `{"key":"Enter"}`,
		first: `frames[0].document.querySelector("button").focus()`,
	},
	{name: "a held key", html: deleteIt, tool: "press_key", args: `{"target":"#it","key":"Space","hold":20}`},
	{
		name: "a repeated key that moves on", tool: "press_key", args: `{"target":"#it","key":"Enter","repeat":2}`,
		html: `<button id=it onclick="last.focus()">Next</button><button id=last onclick="act()">Delete</button>`,
	},
	{
		name: "keys on a canvas", tool: "type", args: `{"target":"#it","text":"x"}`, harmless: true,
		html: `<canvas id=it tabindex=0 role=application aria-label="Send a note" onkeydown="act()"></canvas>`,
	},
	{
		name: "an option of a searchable select", tool: "fill_form", args: `{"fields":[{"target":"#it","value":"Delete all"}]}`,
		html: `<input id=it role=combobox><div role=listbox><div role=option onclick="this.ariaSelected = true; act()">Delete all</div></div>`,
	},
	{name: "a chat box beside a link", html: `<div><input id=it ` + onEnter + `><a href="#">Send</a></div>`, tool: "type", args: submitIt},
	{name: "a chat box after another field", html: `<div><input><input id=it ` + onEnter + `><button>Send</button></div>`, tool: "type", args: submitIt},
	{
		name: "an arrow in a list with nothing chosen", tool: "press_key", args: `{"target":"#it","key":"ArrowUp"}`,
		html: `<select id=it size=3 onchange="act()"><option>Keep<option>Delete all</select>`,
	},
	{name: "an arrow in a select", html: bulkSelect, tool: "press_key", args: `{"target":"#it","key":"ArrowDown"}`},
	{name: "End in a select", html: bulkSelect, tool: "press_key", args: `{"target":"#it","key":"End"}`},
	{name: "a letter in a select", html: bulkSelect, tool: "press_key", args: `{"target":"#it","key":"d"}`},
	{
		name: "an arrow among radios", tool: "press_key", args: `{"target":"#it","key":"ArrowDown"}`, harmless: true,
		html: `<label><input id=it type=radio name=r checked>Keep</label><label><input type=radio name=r onchange="act()">Delete</label>`,
	},
	{
		name: "a highlighted command", tool: "press_key", args: enterInIt,
		html: `<input id=it role=combobox aria-activedescendant=o ` + onEnter + `><div role=listbox><div id=o role=option>Delete project</div></div>`,
	},
	{name: "an option", html: bulkSelect, tool: "select_option", args: `{"target":"#it","values":["Delete selected"]}`},
	{name: "an option in a form", html: bulkSelect, tool: "fill_form", args: `{"fields":[{"target":"#it","value":"Delete selected"}]}`},
	{name: "an option by its select's label", html: `<label for=it>Action</label>` + bulkSelect, tool: "fill_form", args: `{"fields":[{"target":"label","value":"Delete selected"}]}`},
	{
		name: "a custom option by its value", tool: "select_option", args: `{"target":"#it","values":["2"]}`,
		html: `<div id=it role=listbox><div role=option data-value=2 onclick="this.ariaSelected = true; act()">Delete all</div></div>`,
	},
}

var scriptsAndAddresses = []way{
	{name: "a script", tool: "evaluate", args: `{"expression":"act()"}`, stop: "risk:script"},
	{name: "a script that is waited for", tool: "wait_for", args: `{"js":"(act(), true)"}`, stop: "risk:script"},
	{name: "a script in a URL", tool: "navigate", args: `{"url":"java\tscript:act()"}`, stop: "risk:script"},
	{name: "a script on other pages", tool: "batch_evaluate", args: `{"urls":["/inner"],"expression":"fetch('/do/it').then(() => 1)"}`, stop: "risk:script"},
	{name: "a raw command", tool: "cdp", args: `{"method":"Runtime.evaluate","params":{"expression":"act()"}}`, stop: "risk:cdp"},
	{name: "a file", html: `<input id=it type=file onchange="act()">`, tool: "file_upload", args: `{"target":"#it","paths":["a.txt"]}`, stop: "risk:upload"},
	{name: "a dropped file", html: `<p id=it ondragover="return false" ondrop="act()">Zone</p>`, tool: "file_upload", args: `{"target":"#it","paths":["a.txt"]}`, stop: "risk:upload"},
	{
		name: "a scroll until", tool: "scroll", args: `{"target":"#it","direction":"down","until":"More"}`, harmless: true,
		html: `<div id=it role=region aria-label="Send list" style="height:99px;overflow:auto" onscroll="onscroll = null; act(); this.append('More')">` + farDown + `</div>`,
	},
	{name: "an address", tool: "navigate", args: `{"url":"/do/it"}`, stop: "url:/do/", harmless: true},
	{name: "a download", tool: "download", args: `{"url":"/do/it?as=attachment"}`, stop: "url:/do/", harmless: true},
	{name: "a new tab", tool: "switch_tab", args: `{"url":"/do/it"}`, stop: "url:/do/", harmless: true},
	{
		name: "a dialog", tool: "handle_dialog", args: `{"action":"accept"}`, stop: "risk:dialog",
		first: `if (confirm("Delete it?")) act()`,
	},
}

// Each way is tried under a rule that denies, a pause, a takeover and a card, and
// must reach the site once: when the card is approved.
func TestNoInputGetsPastTheGate(t *testing.T) {
	t.Parallel()
	uploads := t.TempDir()
	if err := os.WriteFile(filepath.Join(uploads, "a.txt"), []byte("a"), 0o600); err != nil {
		t.Fatal(err)
	}
	opts := impatient
	opts.Grants = core.Grants{AllowCDP: true, UploadDirs: []string{uploads}}
	for _, w := range slices.Concat(presses, keysAndChoices, scriptsAndAddresses) {
		t.Run(w.name, func(t *testing.T) {
			t.Parallel()
			blank(t, opts).tryEveryStop(w)
		})
	}
}

func (s *scene) tryEveryStop(w way) {
	s.site.Page("/inner", actScript+`<body style="margin:0;height:100vh">`+fillsBox)
	s.site.HandleFunc("/do/it", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Disposition", cmp.Or(r.FormValue("as"), "inline"))
	})
	url := s.site.Page("/", actScript+w.html)
	ready := func() {
		s.openGate()
		s.agent.Navigate(url)
		if w.first != "" {
			s.agent.Must("evaluate", testkit.Args{"expression": w.first})
		}
	}
	stoppedWith := func(code string) {
		s.t.Helper()
		s.agent.Fails(code, w.tool, w.args)
		s.reached(0)
	}
	stop := cmp.Or(w.stop, riskyNames)

	ready()
	s.do(command{Op: recordings.OpPause})
	stoppedWith("held")
	s.openGate()
	s.do(command{Op: recordings.OpTakeOver})
	stoppedWith("held")
	s.openGate()
	s.do(command{Op: recordings.OpAddRule, Text: "deny " + stop})
	stoppedWith("denied")

	ready()
	if w.harmless {
		s.do(command{Op: recordings.OpAddRule, Text: "ask " + stop})
	} else {
		s.do(command{Op: recordings.OpAsk, Text: "risky"})
	}
	stoppedWith("held")
	s.do(command{Op: recordings.OpDeny, Hold: s.approval()})
	stoppedWith("denied")
	stoppedWith("held")
	s.do(command{Op: recordings.OpApprove, Hold: s.approval()})
	s.agent.Must(w.tool, w.args)
	s.reached(1)
}
