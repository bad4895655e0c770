package tools_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/core/internal/testkit"
)

func TestParallelCallsRunInOrder(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<button id=b onclick="log += '.'">Add</button><script>log = ''</script>`)
	var waits []func() (testkit.Reply, error)
	for i := range 10 {
		waits = append(waits, agent.Begin("click", `{"target":"#b"}`), agent.Begin("evaluate", testkit.Args{"expression": "log += " + string(rune('0'+i))}))
	}
	for _, wait := range waits {
		if _, err := wait(); err != nil {
			t.Fatal(err)
		}
	}
	agent.Expect("log", ".0.1.2.3.4.5.6.7.8.9")
}

func TestAClickWhoseButtonSlidesAwayOnThePressStillLands(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<input id=f onblur="warn.hidden = false"><p id=warn hidden style="height:90px">Required</p>
		<p><button id=go onclick="clicks++">Go</button><script>clicks = 0; f.focus()</script>`)
	agent.Click("#go")
	agent.Expect("clicks", 1)
}

func TestKindsOfClickAndKey(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<input id=f><button id=b>B</button><script>log = [];
		for (const type of ['dblclick', 'contextmenu']) b.addEventListener(type, e => { e.preventDefault(); log.push(type + (e.shiftKey ? '+shift' : '')) });
		f.onkeydown = e => { if (e.key == 'k') log.push(e.ctrlKey ? 'ctrl+k' : 'k') }</script>`)
	agent.Must("click", `{"target":"#b","count":"2","modifiers":["Shift"]}`).Has("Double-clicked")
	agent.Must("click", `{"ref":"#b","button":"right"}`)
	agent.Must("press_key", `{"key":"Control+k","target":"#f"}`)
	agent.Must("press_key", `{"key":"k"}`).Has(`value="k"`)
	agent.Must("type", `{"target":"#f","text":"art","clear":false}`).Has(`value="kart"`)
	agent.Expect("log", []string{"dblclick+shift", "contextmenu", "ctrl+k", "k"})
}

func TestFillFormGivesAStatusPerField(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<input id=a><input id=day type=date><label><input id=gift type=checkbox onchange="note.hidden = false">Gift</label>
		<textarea id=note hidden aria-label=Note></textarea><select id=size><option>S<option value=l>Large</select>`)
	agent.Fails("invalid_args", "fill_form", testkit.Args{"fields": []testkit.Args{
		{"target": "#a", "value": "one"}, {"target": "#day", "value": "9 April"}, {"target": "#gift", "value": true},
		{"target": `textbox "Note"`, "value": "hi"}, {"target": "#size", "value": "Huge"},
	}}).Has("2 of 5", "YYYY-MM-DD", `checkbox "Gift" checked`, `textbox "Note" value="hi"`, `"S", "Large"`).Lacks("Nothing was done")
	agent.Expect("[a.value, day.value, gift.checked, note.value]", []any{"one", "", true, "hi"})
}

func TestSelectOptionInACustomCombobox(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<div id=box role=combobox aria-label=Tyre aria-expanded=false tabindex=0>Choose</div>
		<ul id=list role=listbox hidden><li role=option>Soft<li role=option>Hard</ul><script>
		box.onclick = () => { list.hidden = false; box.ariaExpanded = true };
		list.onclick = e => { box.textContent = e.target.textContent; list.hidden = true; box.ariaExpanded = false }</script>`)
	agent.Fails("not_found", "select_option", `{"target":"#box","values":["Wet"]}`).Has(`"Soft", "Hard"`)
	agent.Must("select_option", `{"target":"#box","values":["hard"]}`).Has(`Selected "Hard"`)
	agent.Expect("box.textContent", "Hard")
}

func TestUploadsComeOnlyFromTheUploadFolders(t *testing.T) {
	t.Parallel()
	inside, outside := t.TempDir(), t.TempDir()
	for _, path := range []string{filepath.Join(inside, "a.txt"), filepath.Join(inside, ".env"), filepath.Join(outside, "key")} {
		if err := os.WriteFile(path, []byte("x"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink(filepath.Join(outside, "key"), filepath.Join(inside, "link")); err != nil {
		t.Fatal(err)
	}
	agent := testkit.Connect(t, testkit.Shared(t), core.AgentOptions{Grants: core.Grants{WorkDir: inside}})
	agent.Navigate(testkit.Serve(t).Page("/", `<input id=f type=file hidden><input id=text>`))
	for _, path := range []string{"link", ".env", "../" + filepath.Base(outside) + "/key", filepath.Join(outside, "key")} {
		agent.Fails("forbidden", "file_upload", testkit.Args{"target": "#f", "paths": path})
	}
	agent.Fails("not_found", "file_upload", `{"target":"#f","paths":["b.txt"]}`)
	agent.Fails("invalid_args", "file_upload", `{"target":"#f","paths":["a.txt","a.txt"]}`)
	agent.Must("file_upload", `{"target":"#f","paths":["a.txt"]}`)
	agent.Expect("f.files[0].name", "a.txt")
}

func TestAFolderIsGivenOnlyIfEachOfItsFilesCouldBe(t *testing.T) {
	t.Parallel()
	inside, outside := t.TempDir(), t.TempDir()
	for _, name := range []string{"album/a.txt", "album/2024/b.txt", "dotted/.env", "linked/a.txt"} {
		testkit.Succeeds(t, os.MkdirAll(filepath.Dir(filepath.Join(inside, name)), 0o700))
		testkit.Succeeds(t, os.WriteFile(filepath.Join(inside, name), []byte("x"), 0o600))
	}
	testkit.Succeeds(t, os.Mkdir(filepath.Join(inside, "empty"), 0o700))
	testkit.Succeeds(t, os.Symlink(outside, filepath.Join(inside, "linked", "out")))
	agent := testkit.Connect(t, testkit.Shared(t), core.AgentOptions{Grants: core.Grants{WorkDir: inside}})
	agent.Navigate(testkit.Serve(t).Page("/", `<input id=plain type=file multiple><input id=f type=file webkitdirectory>
<button id=b onclick="loose.click()">Add a folder</button>
<script>loose = f.cloneNode(); pathsIn = (input) => [...input.files].map((file) => file.webkitRelativePath).sort().join()</script>`))

	agent.Fails("forbidden", "file_upload", `{"target":"#f","paths":["dotted"]}`).Match(`\.env`)
	agent.Fails("forbidden", "file_upload", `{"target":"#f","paths":["linked"]}`)
	agent.Fails("invalid_args", "file_upload", `{"target":"#f","paths":["empty"]}`).Match("has no files")
	agent.Fails("invalid_args", "file_upload", `{"target":"#plain","paths":["album"]}`).Match("not a folder")
	agent.Fails("invalid_args", "file_upload", `{"target":"#b","paths":["album/a.txt"]}`).Match("takes a folder")
	agent.Expect("pathsIn(f) + pathsIn(plain) + pathsIn(loose)", "")

	agent.Must("file_upload", `{"target":"#f","paths":["album"]}`)
	agent.Expect("pathsIn(f)", "album/2024/b.txt,album/a.txt")
	agent.Must("file_upload", `{"target":"#b","paths":["album/2024"]}`)
	agent.Expect("pathsIn(loose)", "2024/b.txt")
}

func TestEvaluate(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<p id=p>Hi</p><script>runs = 0</script>`)
	for script, want := range map[string]string{
		"1 + 1":                                 "2",
		"const a = await Promise.resolve(3); a": "3",
		"const a = 4; return a":                 "4",
		"async () => ({é: [null]})":             `{"é":[null]}`,
		"Promise.resolve(new Map([['k', 1n]]))": `{"k":"1"}`,
		"{a: 1, b: 2}":                          `{"a":1,"b":2}`,
		"o = {}; o.o = o; o":                    `{"o":"[circular]"}`,
		"void 0":                                "undefined",
		"null":                                  "null",
		`'\ud83e'`:                              "\"\ufffd\"",
	} {
		if got := agent.Must("evaluate", testkit.Args{"expression": script}).Text; got != want {
			t.Errorf("%s gave %s, want %s", script, got, want)
		}
	}
	agent.Must("evaluate", `{"target":"#p","expression":"el.textContent"}`).Has(`"Hi"`)
	agent.Must("evaluate", `{"target":"#p","expression":"node => node.id"}`).Has(`"p"`)
	agent.Fails("script_error", "evaluate", testkit.Args{"expression": "runs++; JSON.parse('return')"}).Has("SyntaxError")
	agent.Fails("script_error", "evaluate", testkit.Args{"expression": "Promise.reject(new Error('no'))"}).Has("Error: no")
	agent.Expect("runs", 1)
	agent.Must("evaluate", `{"expression":"p.click()"}`).Has("Tip:")
	agent.Must("evaluate", `{"expression":"p.click()"}`).Lacks("Tip:")
}

func TestWaitFor(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<p id=spin>Loading</p>`)
	agent.Fails("timeout", "wait_for", `{"text":"Done","timeout":200}`)
	agent.Fails("assertion_failed", "wait_for", `{"target":"#spin","gone":true,"assert":true}`)
	agent.Fails("invalid_args", "wait_for", `{"text":"a","url":"b"}`)
	waits := []func() (testkit.Reply, error){
		agent.Begin("wait_for", `{"text":"done","timeout":50000}`), agent.Begin("wait_for", `{"target":"#spin","gone":true,"timeout":50000}`),
		agent.Begin("wait_for", `{"url":"*#end","timeout":50000}`), agent.Begin("wait_for", `{"js":"window.app.ready","timeout":50000}`),
	}
	// Waiting does not hold the tab.
	agent.Eval(`spin.outerHTML = 'Done'; location.hash = 'end'; app = {ready: true}`)
	for _, wait := range append(waits, agent.Begin("wait_for", `{"network_idle":true}`)) {
		if reply, err := wait(); err != nil || !strings.HasPrefix(reply.Text, "Found") {
			t.Errorf("%v\n%s", err, reply.Text)
		}
	}
}

func TestTabsBelongToTheirAgent(t *testing.T) {
	t.Parallel()
	url := testkit.Serve(t).Page("/", `<title>Home</title><a href="/?next" target=_blank>Next</a>`)
	agent, other := testkit.NewAgent(t), testkit.NewAgent(t)
	first := agent.Navigate(url).Tab
	link := agent.Ref("link", "Next")
	second := agent.Click(link).Has("new tab", "?next").Tab
	agent.Fails("not_found", "click", testkit.Args{"target": link}).Has("in tab " + first)
	agent.Must("tab_status", nil).Has(second, "Home", "errors: 0")
	other.Fails("forbidden", "view_page", testkit.Args{"tab": first})
	other.Fails("forbidden", "switch_tab", testkit.Args{"action": "close", "tab": first})
	other.Must("virtual_desk", nil).Has(first + ` "Home"`).Has(agent.Name())
	agent.Must("switch_tab", `{"action":"close"}`).Has("Closed "+second, "current tab is "+first)
	third := agent.Must("switch_tab", testkit.Args{"action": "open", "url": url}).Has(`link "Next"`).Tab
	agent.Must("switch_tab", testkit.Args{"action": "activate", "tab": first})
	agent.Must("switch_tab", testkit.Args{"action": "release"}).Has("Released " + third)
	agent.Must("evaluate", `{"expression":"navigator.webdriver"}`).Has("false")
}

func TestAPopupThatItsOpenerWrites(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<button onclick="const w = window.open(''); w.document.write('<button>Print</button>'); w.document.close()">Open</button>`)
	agent.Click(`button "Open"`).Has("new tab", `button "Print"`)
	agent.Click(`button "Print"`).Has("No change")
}

func TestScrollSaysWhatCameIntoViewAndWhatWasLoaded(t *testing.T) {
	t.Parallel()
	agent := testkit.Visit(t, `<body><script>let n = 0;
		const more = () => { for (let i = 0; i < 20; i++) document.body.insertAdjacentHTML('beforeend', '<p style="height:100px">Item ' + ++n) };
		more(); addEventListener('scroll', more, {once: true})</script>`)
	agent.Must("scroll", `{"direction":"up"}`).Has("Did not scroll")
	agent.Must("scroll", `{"direction":"bottom"}`).Has(`"Item 20"`, "new lines were added off screen").Lacks(`"Item 1"`)
	agent.Must("scroll", `{"target":"text=Item 40"}`).Has(`"Item 39"`)
}
