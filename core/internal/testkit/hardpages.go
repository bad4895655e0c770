package testkit

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/core"
)

// HardPage is one case of cases.json; the README beside it has the format.
type HardPage struct {
	Name  string `json:"name"`
	Page  string `json:"page"`
	Fault string `json:"fault"`
	Steps []struct {
		Tool        string `json:"tool"`
		Args        Args   `json:"args"`
		ExpectError string `json:"expect_error"`
		ExpectText  string `json:"expect_text"`
	} `json:"steps"`
	Expect struct {
		Result    string `json:"result"`
		ResultNot string `json:"result_not"`
	} `json:"expect"`

	dir string
}

// HardPages reads the cases in dir.
func HardPages(t testing.TB, dir string) []HardPage {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, "cases.json"))
	if err != nil {
		t.Fatal(err)
	}
	var cases []HardPage
	if err := json.Unmarshal(data, &cases); err != nil || len(cases) == 0 {
		t.Fatalf("no cases in %s: %v", dir, err)
	}
	for i := range cases {
		cases[i].dir = dir
	}
	return cases
}

// RunHardPages runs every case in dir as a subtest.
func RunHardPages(t *testing.T, dir string) {
	t.Helper()
	for _, c := range HardPages(t, dir) {
		t.Run(c.Name, func(t *testing.T) { c.Run(t, Shared(t)) })
	}
}

// Run takes a fresh agent of w through the case.
func (c HardPage) Run(t testing.TB, w *core.Workbench) {
	t.Log(c.Fault)
	site := Serve(t)
	site.Handle("/", http.FileServer(http.Dir(c.dir)))
	file := filepath.Join(t.TempDir(), "note.txt")
	if err := os.WriteFile(file, []byte("a small file\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	agent := Connect(t, w, core.AgentOptions{Grants: core.Grants{UploadDirs: []string{filepath.Dir(file)}}})
	agent.Navigate(site.URL + "/" + c.Page)

	for _, step := range c.Steps {
		args := expand(agent, step.Args, file)
		wantError := step.ExpectError != ""
		caller := agent
		if wantError {
			caller = agent.Impatient()
		}
		reply, err := caller.Call(step.Tool, args)
		t.Logf("%s %v\n%s", step.Tool, args, reply.Text)
		if wantError != (err != nil) {
			t.Fatalf("%s: want an error: %t; got %v", step.Tool, wantError, err)
		}
		reply.Match(step.ExpectError)
		reply.Match(step.ExpectText)
	}

	result, _ := agent.Eval("window.__result").(string)
	if c.Expect.ResultNot != "" {
		if strings.HasPrefix(result, c.Expect.ResultNot) {
			t.Errorf("the page says %q", result)
		}
	} else if result != c.Expect.Result {
		t.Errorf("the page says %q, want %q", result, c.Expect.Result)
	}
}

// expand replaces a step's placeholders and descriptions of elements.
func expand(agent *Agent, value any, file string) any {
	switch v := value.(type) {
	case string:
		switch v {
		case "$FILE":
			return file
		case "$NEWEST":
			return newestTab(agent)
		}
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			list[i] = expand(agent, item, file)
		}
		return list
	case map[string]any:
		if name, ok := v["name"].(string); ok {
			role, _ := v["role"].(string)
			nth, _ := v["nth"].(float64)
			view := agent.View()
			refs := view.Refs(role, name)
			if int(nth) >= len(refs) {
				agent.t.Fatalf("no %v in:\n%s", v, view.Text)
			}
			return refs[int(nth)]
		}
		object := Args{}
		for key, item := range v {
			object[key] = expand(agent, item, file)
		}
		return object
	}
	return value
}

var tabID = regexp.MustCompile(`\bt(\d+)\b`)

func newestTab(agent *Agent) string {
	numbers := []int{0}
	for _, m := range tabID.FindAllStringSubmatch(agent.Must("virtual_desk", nil).Text, -1) {
		n, _ := strconv.Atoi(m[1])
		numbers = append(numbers, n)
	}
	return "t" + strconv.Itoa(slices.Max(numbers))
}
