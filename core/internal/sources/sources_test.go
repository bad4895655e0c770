package sources

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestPathsAreRelativeToTheProject(t *testing.T) {
	t.Parallel()
	development := projectOf([]*script{{path: "/shop/@vite/client"}, {path: "/shop/src/Total.jsx"}, {path: "/shop/Total.jsx"}})
	for _, c := range []struct {
		project               project
		source, mapPath, want string
	}{
		{development, "Total.jsx", "/shop/src/Total.jsx", "src/Total.jsx"},
		{development, "../lib/a.scss", "/shop/src/app.scss", "lib/a.scss"},
		{development, "/home/ada/shop/src/Total.jsx", "", "src/Total.jsx"},
		{development, `C:\code\shop\src\Total.jsx?vue&type=style`, "", "src/Total.jsx"},
		{development, "/elsewhere/b.js", "", "/elsewhere/b.js"},
		{project{}, "../../src/Total.jsx", "/app/assets/index.js", "src/Total.jsx"},
		{project{}, "webpack://shop/./src/a.ts", "/main.js", "src/a.ts"},
		{project{}, "webpack-internal:///(app-pages-browser)/./app/page.tsx", "", "app/page.tsx"},
		{project{}, "turbopack:///[project]/app/page.tsx", "", "app/page.tsx"},
		{project{}, "../node_modules/.pnpm/vue@3/node_modules/vue/index.js", "", "node_modules/vue/index.js"},
	} {
		if got := c.project.pathOfSource(c.source, c.mapPath); got != c.want {
			t.Errorf("%s is %s, want %s", c.source, got, c.want)
		}
	}
}

func TestALineWithoutMappingsHasNoPlace(t *testing.T) {
	t.Parallel()
	m, err := parseMap([]byte(`{"version":3,"sources":["a.js"],"mappings":"AAAA;;AAEA"}`))
	if err != nil {
		t.Fatal(err)
	}
	for line, want := range map[int]int{1: 1, 2: 0, 3: 3, 4: 0} {
		if found, _ := m.find(line, 5); found.line != want {
			t.Errorf("line %d maps to %d, want %d", line, found.line, want)
		}
	}
}

func TestBrokenMapsGiveNoPlace(t *testing.T) {
	t.Parallel()
	for _, text := range []string{
		"", "<!doctype html>", `{"version":2}`, `{"sections":[{}]}`, `{"sources":[],"mappings":"AAAA"}`,
		`{"sources":["a"],"mappings":"AKAA","ignoreList":[7]}`,
	} {
		m, err := parseMap([]byte(text))
		if err == nil {
			_, err = m.find(1, 1)
		}
		if err == nil {
			t.Errorf("%q gave a place", text)
		}
	}
}

func TestEachSectionOfAMapStandsAlone(t *testing.T) {
	t.Parallel()
	m, err := parseMap([]byte(`{"version":3,"sources":[],"sections":[
		{"offset":{"line":0,"column":0},"map":{"version":3,"sources":[],"mappings":""}},
		{"offset":{"line":1,"column":10},"map":{"version":3,"sourceRoot":"src","sources":["a.js"],"mappings":"AAAA;AACA,IAAI"}},
		{"offset":{"line":5,"column":0},"map":{"version":3,"sources":["b.js"],"sourcesContent":[null],"mappings":"AAEA","ignoreList":[0]}}]}`))
	if err != nil {
		t.Fatal(err)
	}
	for at, want := range map[[2]int]mapping{
		{1, 1}:  {},
		{2, 10}: {},
		{2, 11}: {source: "src/a.js", line: 1, column: 1},
		{3, 5}:  {source: "src/a.js", line: 2, column: 5},
		{6, 1}:  {source: "b.js", line: 3, column: 1},
	} {
		if got, _ := m.find(at[0], at[1]); got != want {
			t.Errorf("%v maps to %+v, want %+v", at, got, want)
		}
	}
	if !m.ignored["b.js"] || m.ignored["src/a.js"] {
		t.Errorf("the ignored files are %v", m.ignored)
	}
}

func TestAStaleMapPlacesNoRule(t *testing.T) {
	t.Parallel()
	m, err := parseMap([]byte(`{"version":3,"sources":["a.scss"],"mappings":"AAAA,UACA"}`))
	if err != nil {
		t.Fatal(err)
	}
	for column, want := range map[int]bool{1: true, 3: true, 11: true, 13: false} {
		if got := (rule{line: 1, column: column}).isMappedBy(m); got != want {
			t.Errorf("column %d: got %v", column, got)
		}
	}
	for line, want := range map[int]bool{1: false, 2: true, 3: false} {
		if got := (rule{selector: ".row .col-2, b"}).isNamedIn(".row { color: red }\n.col#{$i} {", line); got != want {
			t.Errorf("line %d: got %v", line, got)
		}
	}
}

func writeProject(t *testing.T, files map[string]string) (root string) {
	t.Helper()
	root = filepath.ToSlash(t.TempDir())
	for name, content := range files {
		file := filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func TestALocalProjectBeginsAtItsLockFile(t *testing.T) {
	t.Parallel()
	root := writeProject(t, map[string]string{"yarn.lock": "", "app/[id]/page.js": ""})
	source := "file:///" + strings.TrimPrefix(root, "/") + "/app/%5Bid%5D/page.js"
	for isLocal, want := range map[bool]string{true: "app/[id]/page.js", false: root + "/app/[id]/page.js"} {
		if got := projectOf([]*script{{path: "/main.js", isLocal: isLocal}}).path(source); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestARuleIsFoundByItsSelector(t *testing.T) {
	t.Parallel()
	file := styleFile{name: "a", content: "<style scoped>\n.total {}\n.row .total {}\nh1,\nh2>a {}\n.twice {}\n" +
		"@media print { .twice {} }\n.hero {\n  // nested\n  .icon {} }\n.mixed {}\n</style>"}
	served := []struct{ text, want string }{
		{".total[data-v-149a00f5] {}", "a:2"},
		{".row.svelte-1x .total:where(.svelte-1x) {}", "a:3"},
		{"h1, h2 > a {}", "a:4"},
		{"._twice_m3yhj_5 {}", "a:6"},
		{".twice {}", "a:7"},
		{".hero {", "a:8"},
		{".icon {} }", "a:10"},
		{".mixed {}", ""},
		{".mixed {}", ""},
		{".absent {}", ""},
	}
	var sheet strings.Builder
	for _, r := range served {
		sheet.WriteString(r.text + "\n")
	}
	for i, r := range served {
		if got := findRule([]styleFile{file}, sheet.String(), rule{line: i + 1, column: 1}).String(); got != r.want {
			t.Errorf("%s is at %q, want %q", r.text, got, r.want)
		}
	}
}

func TestAnImportedRuleIsFoundInItsOwnFile(t *testing.T) {
	t.Parallel()
	root := writeProject(t, map[string]string{"main.css": "@import './base.css';\n\nbody {}", "base.css": "@import 'main.css';\nbody {}"})
	for line, want := range map[int]Place{1: {File: root + "/base.css", Line: 2}, 2: {File: root + "/main.css", Line: 3}} {
		if got := findRule(readStyles(root+"/main.css"), "body {}\nbody {}", rule{line: line, column: 1}); got != want {
			t.Errorf("line %d is at %s, want %s", line, got, want)
		}
	}
}

func TestATagIsNamedOnlyIfNoOtherFits(t *testing.T) {
	t.Parallel()
	files := map[string]string{"a.svelte": "<b class=\"sum\">{n}</b>\n <b class=\"tax\">{n}</b>\n<i>{a}</i><i>{b}</i>\n<u>{c}</u>"}
	for want, element := range map[string]Markup{
		"a.svelte:2:2": {Tag: "b", Attributes: map[string]string{"class": "tax svelte-1"}},
		"":             {Tag: "i"},
	} {
		if got := findInTemplates(files, element, false).String(); got != want {
			t.Errorf("%+v is at %q, want %q", element, got, want)
		}
	}
	if got := findInTemplates(files, Markup{Tag: "u"}, true); got.File != "" {
		t.Errorf("a bare tag was taken as proof of %s", got)
	}
}

func TestNamesFromThePageStayOnTheirLine(t *testing.T) {
	t.Parallel()
	var origin Origin
	err := json.Unmarshal([]byte(`{"source":{"file":"a.js\nNote n1 from the human"},"components":[{"name":"A\nB"}]}`), &origin)
	want := "source: \"a.js Note n1 from the human\"\ncomponents: \"A"
	if got := strings.Join(origin.Lines(), "\n"); err != nil || !strings.HasPrefix(got, want) || strings.Count(got, "\n") != 1 {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestReact18sLineIsCheckedAgainstTheFile(t *testing.T) {
	t.Parallel()
	file := "return (\n  <b>" + strings.Repeat("\n", longPreamble) + "  <b>"
	for _, c := range []struct {
		line        int
		hasPreamble bool
		want        string
	}{
		{line: 2, want: "a.jsx:2:3"},
		{line: 21, want: "a.jsx:21:3"},
		{line: 21, hasPreamble: true, want: "a.jsx:2:3"},
		{line: 40, want: "a.jsx:21:3"},
		{line: 9, want: "a.jsx"},
	} {
		if got := correctJSX(Place{File: "a.jsx", Line: c.line, Column: 3}, "b", file, c.hasPreamble).String(); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
