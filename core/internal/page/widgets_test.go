//go:build full

package page_test

import (
	"io"
	"net/http"
	"os"
	"regexp"
	"testing"

	"github.com/pitwall-dev/pitwall/core/internal/testkit"
)

// These tests act through tools alone. They use JavaScript only to ask a widget
// what it now holds.

const nodeModules = "../../../cmd/internal/e2e/testdata/npm/node_modules"

// widgetSite serves testdata/widgets, the npm packages and AdminLTE's own pages.
func widgetSite(t *testing.T) *testkit.Site {
	t.Helper()
	if _, err := os.Stat(nodeModules); err != nil {
		t.Fatalf("%v: run `make test-packages`", err)
	}
	site := testkit.Serve(t)
	site.Handle("/", http.FileServer(http.Dir("testdata/widgets")))
	site.Handle("/npm/", http.StripPrefix("/npm/", http.FileServer(http.Dir(nodeModules))))

	// AdminLTE's pages load their libraries from a CDN: give them the local ones.
	cdn := regexp.MustCompile(`https://[^/"]+/npm/((?:@[^/]+/)?[^@/]+)@[^/]+/`)
	integrity := regexp.MustCompile(`integrity="[^"]*"`)
	site.HandleFunc("/npm/admin-lte/dist/{folder}/{page}", func(w http.ResponseWriter, r *http.Request) {
		file := nodeModules + r.URL.Path[len("/npm"):]
		page, err := os.ReadFile(file)
		if err != nil || !cdn.Match(page) {
			http.ServeFile(w, r, file)
			return
		}
		w.Header().Set("Content-Security-Policy", "default-src 'self' 'unsafe-inline' data:")
		_, _ = w.Write(integrity.ReplaceAll(cdn.ReplaceAll(page, []byte("/npm/$1/")), nil))
	})
	return site
}

func openWidget(t *testing.T, page, ready string) (*testkit.Site, *testkit.Agent) {
	t.Helper()
	site, agent := widgetSite(t), testkit.NewOracleAgent(t)
	agent.Navigate(site.URL + "/" + page)
	agent.Must("wait_for", testkit.Args{"text": ready, "timeout": 40_000})
	return site, agent
}

// fillIn fills a form from targets and values in turn.
func fillIn(agent *testkit.Agent, pairs ...string) {
	var fields []testkit.Args
	for i := 0; i < len(pairs); i += 2 {
		fields = append(fields, testkit.Args{"target": pairs[i], "value": pairs[i+1]})
	}
	agent.Must("fill_form", testkit.Args{"fields": fields})
}

func TestWidgetReactForm(t *testing.T) {
	t.Parallel()
	_, agent := openWidget(t, "react.html", "Entry")
	fillIn(agent, `textbox "Name"`, "Zoë Park", `textbox "Phone"`, "5550107788", `combobox "Team"`, "Green",
		"[type=date]", "2031-04-09", `slider "Laps"`, "57", `textbox "Notes"`, "Wet\nrace", `checkbox "I accept"`, "true")
	agent.Click(`radio "soft"`)
	agent.Click(agent.Ref("clickable", "Add emphasis"))
	agent.Click(`button "Enter"`).Has("Entered Zoë Park")
	agent.Expect("submitted", testkit.Args{"name": "Zoë Park", "phone": "(555) 010-7788", "team": "green",
		"day": "2031-04-09", "laps": "57", "tyres": "soft", "notes": "Wet\nrace!", "terms": true})
}

func TestWidgetQuill(t *testing.T) {
	t.Parallel()
	_, agent := openWidget(t, "quill.html", "An old draft")
	editor := agent.View().Match(`\[(e\d+)\] textbox.*An old draft`)[1]
	agent.Must("type", testkit.Args{"target": editor, "text": "Box this lap\nTyres: "})
	agent.Click(`button "bold"`)
	agent.Must("type", testkit.Args{"target": editor, "text": "soft 日本", "clear": false})
	agent.Expect("quill.getContents().ops", []testkit.Args{
		{"insert": "Box this lap\nTyres: "}, {"insert": "soft 日本", "attributes": testkit.Args{"bold": true}}, {"insert": "\n"},
	})
}

func TestWidgetMonaco(t *testing.T) {
	t.Parallel()
	_, agent := openWidget(t, "monaco.html", "Editor ready")
	editor := agent.View().Match(`\[(e\d+)\] textbox "Editor content" value="old = 1\\nolder = 2"`)[1]
	// Typed key by key, this would gain brackets, indents and completions.
	code := "def lap(n):\n    return [n, \"fast\"]\nprint(lap(2))"
	agent.Must("type", testkit.Args{"target": editor, "text": code})
	agent.Expect("editor.getValue()", code)
	agent.Must("press_key", testkit.Args{"key": "Backspace"})
	agent.Must("type", testkit.Args{"target": editor, "text": ", 3)", "clear": false})
	agent.Expect("editor.getValue()", code[:len(code)-1]+", 3)")
}

func TestWidgetSortable(t *testing.T) {
	t.Parallel()
	_, agent := openWidget(t, "sortable.html", "Fuel")
	agent.Must("drag", testkit.Args{"from": "text=Tyres", "to": "#done"})
	agent.Expect("[order(todo), order(done)]", []string{"Fuel Wings", "Tyres"})
	agent.Must("drag", testkit.Args{"from": "text=Wings", "to": "text=Fuel"})
	agent.Expect("order(todo)", "Wings Fuel")
	agent.Must("drag", testkit.Args{"from": "text=Red", "to": "text=Blue"})
	agent.Expect("order(grid)", "Green Blue Red")
}

func TestWidgetShoelace(t *testing.T) {
	t.Parallel()
	_, agent := openWidget(t, "shoelace.html", "Components ready")
	fillIn(agent, `textbox "Driver"`, "Zoë", `textbox "Notes"`, "Push now", `checkbox "Refuel"`, "true", `slider "Wing"`, "65")
	agent.Must("select_option", testkit.Args{"target": `combobox "Tyres"`, "values": []string{"Medium"}})
	agent.Click(`switch "Team radio"`)
	agent.Click(`radio "Two"`)
	agent.Click(`tab "More"`).Has(`button "Actions"`)
	agent.Click(`button "Actions"`).Has(`menuitem "Box now"`)
	agent.Click(`menuitem "Box now"`)
	agent.Click(`button "Send"`).Has("Send the plan?")
	agent.Click(`button "Confirm"`)
	agent.Expect("[chosen, submitted]", []any{"box", testkit.Args{
		"driver": "Zoë", "notes": "Push now", "tyres": "m", "fuel": "on", "radio": "on", "stops": "2", "wing": "65",
	}})
}

func TestWidgetAGGrid(t *testing.T) {
	t.Parallel()
	_, agent := openWidget(t, "ag-grid.html", "Car 003")
	agent.Must("click", testkit.Args{"target": "text=Team 3", "count": 2})
	agent.Must("type", testkit.Args{"target": `textbox "Input Editor"`, "text": "Works team", "submit": true})
	agent.Expect(`grid.getRowNode("Car 003").data.team`, "Works team")

	agent.Must("scroll", testkit.Args{"target": "text=Car 005", "direction": "down", "amount": 2000, "until": "Car 052"})
	box := agent.View().Match(`row "[^\n]*Car 052[^\n]*\n\s*\[(e\d+)\] checkbox`)[1]
	agent.Click(box)
	agent.Expect("grid.getSelectedRows().map(row => row.car)", []string{"Car 052"})

	agent.Must("click", testkit.Args{"target": `button "Next Page"`, "until": "Car 100"})
	agent.Must("type", testkit.Args{"target": `textbox "Car Filter Input"`, "text": "Car 77", "until": "Car 779"})
	agent.Click("text=Laps")
	agent.Expect("[grid.getDisplayedRowCount(), grid.getDisplayedRowAtIndex(0).data.car]", []any{10, "Car 771"})
}

func TestWidgetSwaggerUI(t *testing.T) {
	t.Parallel()
	site, agent := openWidget(t, "swagger.html", "Add a lap")
	site.HandleFunc("POST /api/laps", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.WriteHeader(http.StatusCreated)
		_, _ = io.WriteString(w, "stored "+string(body))
	})
	agent.Must("click", testkit.Args{"target": "text=Add a lap", "until": "Try it out"})
	agent.Click(`button "Try it out"`)
	agent.Must("type", testkit.Args{"target": "textarea", "text": `{"driver":"Zoë"}`})
	agent.Must("click", testkit.Args{"target": `button "Execute"`, "until": "Server response"})
	agent.Must("view_page", testkit.Args{"filter": "text", "query": "stored"}).Has("stored {", "Zoë")
}

const adminLTE = "npm/admin-lte/dist/"

func TestWidgetAdminLTE(t *testing.T) {
	t.Parallel()
	_, agent := openWidget(t, adminLTE+"tables/simple.html", "Bordered Table")
	agent.Click("text=Forms").Has("General Elements")
	agent.Click("text=General Elements").Has("forms/general.html")
	fillIn(agent, `textbox "Email address"`, "pit@shop.example", `checkbox "Check me out"`, "true", `textbox "City (required)"`, "Monza")
	agent.Click(`radio "Second radio"`)
	agent.Click(`button "Submit form"`).Has(`textbox "Zip (required)" required invalid`, "Not submitted")
	agent.Expect("[exampleInputEmail1.value, exampleCheck1.checked, validationCustom03.value, gridRadios2.checked]",
		[]any{"pit@shop.example", true, "Monza", true})
}
