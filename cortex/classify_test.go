package cortex

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
)

type sample struct {
	Title       string
	Nodes       []Node
	name, label string
}

// samples reads the trees that cmd/internal/cortexpages stored for a list.
func samples(t testing.TB, list string) (all []sample) {
	t.Helper()
	labels, err := os.ReadFile("testdata/" + list + ".tsv")
	if err != nil {
		t.Fatal(err)
	}
	file, err := os.Open("testdata/" + list + ".json.gz")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	var trees map[string]sample
	z, err := gzip.NewReader(file)
	if err == nil {
		err = json.NewDecoder(z).Decode(&trees)
	}
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(labels)) {
		if f := strings.Fields(line); len(f) == 3 && f[0] != "#" {
			s, ok := trees[f[0]+" "+f[1]]
			if !ok {
				t.Fatalf("no tree is stored for %s", line)
			}
			s.name, s.label = f[0]+" "+f[1], f[2]
			all = append(all, s)
		}
	}
	return all
}

// score logs each mistake and the tally by label, which -v shows.
func score(t *testing.T, list string) (right, total int) {
	tally := map[string][2]int{}
	for _, s := range samples(t, list) {
		count := tally[s.label]
		if got := Classify(s.Title, s.Nodes); got.Type == s.label {
			right++
			count[0]++
		} else {
			t.Logf("%s taken for %s: %s %v", s.label, got.Type, s.name, got.Signals)
		}
		total++
		count[1]++
		tally[s.label] = count
	}
	var byLabel []string
	for _, label := range slices.Sorted(maps.Keys(tally)) {
		byLabel = append(byLabel, fmt.Sprintf("%s %d/%d", label, tally[label][0], tally[label][1]))
	}
	t.Logf("%d of %d: %s", right, total, strings.Join(byLabel, ", "))
	return right, total
}

func TestScoreOnTheTuningPages(t *testing.T) {
	if right, total := score(t, "tuning"); right < 38 {
		t.Errorf("%d of %d are right; docs/cortex.md says 38", right, total)
	}
}

// The rules must not be fitted to these pages, or the figure means nothing.
func TestScoreOnTheHeldOutPages(t *testing.T) {
	if right, total := score(t, "heldout"); right < 58 || total != 65 {
		t.Errorf("%d of %d are right; docs/cortex.md says 58 of 65", right, total)
	}
}

func TestScoreOnTheRealApplications(t *testing.T) {
	for list, documented := range map[string]int{"apps-tuning": 12, "apps-heldout": 13} {
		if right, total := score(t, list); right < documented {
			t.Errorf("%d of %d in %s are right; docs/cortex.md says %d", right, total, list, documented)
		}
	}
}

// tree reads "role name|states" lines, with a space of indentation a level.
func tree(lines ...string) (nodes []Node) {
	for _, line := range lines {
		text := strings.TrimLeft(line, " ")
		label, states, _ := strings.Cut(text, "|")
		role, name, _ := strings.Cut(label, " ")
		nodes = append(nodes, Node{len(line) - len(text), role, name, states})
	}
	return nodes
}

func times(n int, lines ...string) []Node { return slices.Repeat(tree(lines...), n) }

func TestStructureDecidesInALanguageWithNoVocabulary(t *testing.T) {
	prose := "text " + strings.Repeat("Pitkä lause jatkuu. ", 20)
	for want, nodes := range map[string][]Node{
		"login":          tree("heading Kirjaudu", "textbox Tunnus", "textbox Salasana|secret", "button Sisään"),
		"signup":         tree("textbox Nimi", "textbox Posti", "textbox Salasana|secret", "textbox Uudelleen|secret", "button Luo"),
		"mfa":            append(times(6, "textbox"), tree("button Jatka")...),
		"search_form":    tree("img Haku", "searchbox Hae", "button Hae"),
		"search_results": append(tree("searchbox Hae"), times(6, "link Osuma", prose[:100])...),
		"data_table":     append(tree("table"), times(8, " row Alfa 12", "  button Poista")...),
		"form_simple":    tree("textbox Nimi", "textbox Viesti", "button Lähetä"),
		"form_wizard":    tree("listitem 1 Tili", "listitem 2 Osoite", "listitem 3 Valmis", "textbox Nimi", "textbox Posti", "button Seuraava"),
		"article":        append(tree("heading Otsikko"), times(4, prose)...),
		"navigation":     times(12, "link Sivu"),
		"dashboard":      append(times(4, "text Myynti", "heading 1,204"), tree("canvas")...),
		"settings":       append(times(4, "switch Ilmoitukset"), tree("button Tallenna")...),
		"media":          tree("heading Elokuva", "video"),
		"checkout":       tree("textbox Nimi", "textbox Numero|secret", "textbox CVC|secret", "button Maksa"),
		"error":          tree("navigation", " link Koti", "heading 404", "text Sivua ei löydy"),
		"unknown":        nil,
	} {
		if got := Classify("Sivusto", nodes); got.Type != want || want != unknown && len(got.Signals) == 0 {
			t.Errorf("want %s with signals, got %v", want, got)
		}
	}
}

// BenchmarkCall is all that Cortex adds to a call on the largest page.
func BenchmarkCall(b *testing.B) {
	largest := slices.MaxFunc(samples(b, "tuning"), func(x, y sample) int { return len(x.Nodes) - len(y.Nodes) })
	c := Open(Options{})
	defer c.Close()
	w := c.Watch()
	for b.Loop() {
		w.Observe(Call{Tool: "click", PageType: Classify(largest.Title, largest.Nodes).Type, Acted: true})
	}
	b.ReportMetric(float64(len(largest.Nodes)), "nodes")
}
