package ax

import (
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

func FuzzATargetHasOneForm(f *testing.F) {
	for _, text := range []string{"e12", "[e3] link", "120, 340.5", `button "Save" in row "Beta"`, "link 'a'", `text="a"`, "css=", "#email", " "} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, err := ParseTarget(text)
		forms := 0
		for _, set := range []bool{got.Ref != "", got.Role != "" && got.Name != "", got.Text != "", got.Point != nil, got.CSS != ""} {
			if set {
				forms++
			}
		}
		if err == nil && forms != 1 || err != nil && fault.CodeOf(err) != fault.InvalidArgs {
			t.Errorf("%q gave %+v, %v", text, got, err)
		}
	})
}

// Whatever a page calls an element and its row, what a reply prints of them leads
// back to that element, and stays on one line.
func FuzzWhatIsPrintedIsATarget(f *testing.F) {
	f.Add("Save", "Beta 12.00")
	f.Add(`a "b" \ c`, "日本語")
	f.Add(`x" in row "y`, "z\"\n[e9] button")
	f.Fuzz(func(t *testing.T, name, row string) {
		line := Node{Role: "button", Name: name, Value: row}.Line("e7")
		if got, err := ParseTarget(line); err != nil || got != (Target{Ref: "e7"}) || line != Plain(line) {
			t.Errorf("%q came back as %+v, %v", line, got, err)
		}
		if strings.TrimSpace(name) == "" || row == "" || Plain(name) != name {
			return
		}
		for text, want := range map[string]Target{
			Label("button", name):                              {Role: "button", Name: name},
			Label("button", name) + " in " + Label("row", row): {Role: "button", Name: name, Context: Label("row", row)},
			"text=" + Quote(name):                              {Text: name},
		} {
			if got, err := ParseTarget(text); err != nil || got != want {
				t.Errorf("%s came back as %+v, %v", text, got, err)
			}
		}
	})
}
