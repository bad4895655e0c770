package recordings

import (
	"encoding/json"
	"strings"
	"testing"
)

func layoutWith(texts string) []byte {
	layout := Layout{Width: 800, Height: 600}
	for text := range strings.SplitSeq(texts, "|") {
		layout.Runs = append(layout.Runs, TextRun{Text: text})
	}
	return marshal(layout)
}

func textsIn(t *testing.T, doc []byte) string {
	t.Helper()
	var layout Layout
	if err := json.Unmarshal(doc, &layout); err != nil {
		t.Fatal(err)
	}
	var texts []string
	for _, run := range layout.Runs {
		texts = append(texts, run.Text)
	}
	return strings.Join(texts, "|")
}

func TestASecretThatLiesAcrossRunsIsHidden(t *testing.T) {
	t.Parallel()
	var r Redactor
	r.Learn("A", "correct horse  battery staple")
	r.Learn("B", token)
	for texts, want := range map[string]string{
		"Say correct horse|battery staple to enter|Next": "Say {{secret:A}}| to enter|Next",
		"correct|horse|battery|staple":                   "{{secret:A}}|||",
		"Key|" + token[:9] + "|" + token[9:] + "|Copy":   "Key|{{secret:B}}||Copy",
		token + " or correct|horse battery staple|né":    "{{secret:B}} or {{secret:A}}||né",
		token + "|correct horse|battery staple":          "{{secret:B}}|{{secret:A}}|",
		"[redacted] correct horse|battery staple":        "[redacted] {{secret:A}}|",
		"correct horse|and cart":                         "correct horse|and cart",
	} {
		got := textsIn(t, r.JSON(layoutWith(texts)))
		if got != want {
			t.Errorf("%q: got %q, want %q", texts, got, want)
		}
	}
}

func TestASecretLearntLaterIsSweptFromAcrossRuns(t *testing.T) {
	t.Parallel()
	log := NewLog("")
	defer log.Close()
	id := log.Put("agent", layoutWith("Yours is correct horse|battery staple"))
	log.Redactor().Learn("PHRASE", "correct horse battery staple")
	log.sweep()
	doc, err := log.Blob(t.Context(), id)
	if err != nil {
		t.Fatal(err)
	}
	if got := textsIn(t, doc); got != "Yours is {{secret:PHRASE}}|" {
		t.Errorf("got %q", got)
	}
}
