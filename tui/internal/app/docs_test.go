package app

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/tui/internal/keys"
)

func TestTheDocsListTheKeyTable(t *testing.T) {
	const path, open, shut = "../../../docs/screen.md", "<!-- keys -->\n", "<!-- /keys -->"
	var table strings.Builder
	for _, group := range keys.Groups() {
		fmt.Fprintf(&table, "\n| %s | | |\n|---|---|---|\n", group)
		for _, b := range start(t, 80, 24).m.keyTable().Documented(group) {
			fmt.Fprintf(&table, "| `%s` | %s | %s |\n", strings.ReplaceAll(b.Label(), " ", "` `"), b.Help, b.Detail)
		}
	}
	doc, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	before, rest, _ := strings.Cut(string(doc), open)
	_, after, _ := strings.Cut(rest, shut)
	want := before + open + table.String() + "\n" + shut + after
	if *update {
		err = os.WriteFile(path, []byte(want), 0o644)
	} else if string(doc) != want {
		t.Error("docs/screen.md is behind the key table; run this test with -update")
	}
	if err != nil {
		t.Fatal(err)
	}
}
