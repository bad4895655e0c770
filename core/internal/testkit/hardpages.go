package testkit

import (
	"bytes"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core"
)

// hardPage is one NAME.json; the README beside it has the format.
type hardPage struct {
	Source string `json:"source"`
	Fault  string `json:"fault"`
	// NotIn are the kinds of browser in which Chrome does not allow it.
	NotIn  []cdp.Kind `json:"not_in"`
	Steps  []hardStep `json:"steps"`
	Expect struct {
		Result    string `json:"result"`
		ResultNot string `json:"result_not"`
	} `json:"expect"`
}

type hardStep struct {
	Tool        string   `json:"tool"`
	Args        Args     `json:"args"`
	AfterMS     int      `json:"after_ms"`
	ExpectError string   `json:"expect_error"`
	ExpectText  []string `json:"expect_text"`
	RejectText  []string `json:"reject_text"`
}

// RunHardPages runs each NAME.json in dir on its NAME.html, as a subtest.
func RunHardPages(t *testing.T, dir string) {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(dir, "*.json"))
	if err != nil || len(files) == 0 {
		t.Fatalf("no cases in %s: %v", dir, err)
	}
	for i, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".json")
		c := readHardPage(t, file)
		if slices.Contains(c.NotIn, browserKind(t)) || !isShareOf(browserKind(t), i) {
			continue
		}
		t.Run(name, func(t *testing.T) { c.run(t, dir, name+".html") })
	}
}

func readHardPage(t testing.TB, file string) hardPage {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	var c hardPage
	decoder := json.NewDecoder(bytes.NewReader(data))
	// A misspelt expectation would pass without having been checked.
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&c); err != nil {
		t.Fatalf("%s: %v", file, err)
	}
	return c
}

// run takes a fresh agent through the case.
func (c hardPage) run(t testing.TB, dir, page string) {
	t.Log(c.Fault)
	site := Serve(t)
	site.Handle("/", http.FileServer(http.Dir(dir)))
	file := filepath.Join(t.TempDir(), "note.txt")
	if err := os.WriteFile(file, []byte("a small file\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	agent := Connect(t, Shared(t), core.AgentOptions{Grants: core.Grants{UploadDirs: []string{filepath.Dir(file)}}})
	agent.Navigate(site.URL + "/" + page)

	for _, step := range c.Steps {
		step.run(t, agent, file)
	}

	if c.Expect.Result == "" && c.Expect.ResultNot == "" {
		return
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

func (s hardStep) run(t testing.TB, agent *Agent, file string) {
	// This is the agent's own idleness, which is part of the case.
	time.Sleep(time.Duration(s.AfterMS) * time.Millisecond)
	args := expand(agent, s.Args, file)
	wantError := s.ExpectError != ""
	if wantError {
		agent = agent.Impatient()
	}
	reply, err := agent.Call(s.Tool, args)
	t.Logf("%s %v\n%s", s.Tool, args, reply.Text)
	if wantError != (err != nil) {
		t.Fatalf("%s: want an error: %t; got %v", s.Tool, wantError, err)
	}
	reply.Match(s.ExpectError)
	for _, pattern := range s.ExpectText {
		reply.Match(pattern)
	}
	for _, pattern := range s.RejectText {
		if regexp.MustCompile(pattern).MatchString(reply.Text) {
			t.Fatalf("want no match of %s in the reply", pattern)
		}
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

// isShareOf deals the cases out among the other kinds of browser, since running all
// in each would take CI too long. A launched browser runs every case.
func isShareOf(kind cdp.Kind, i int) bool {
	others := []cdp.Kind{cdp.Attached, cdp.Extension, cdp.WebDriver}
	return !slices.Contains(others, kind) || others[i%len(others)] == kind
}
