package args

import (
	"testing"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		``:                                `{}`,
		`target='button "Save"' count=2`:  `{"count":"2","target":"button \"Save\""}`,
		`target=text=Pay text="a b" key=`: `{"key":"","target":"text=Pay","text":"a b"}`,
		`text="open`:                      "error",
		`e7`:                              "error",
		`{"text":"{{withheld}}"}`:         "error",
	} {
		got, err := Parse(text)
		if err != nil {
			got = []byte("error")
		}
		if string(got) != want {
			t.Errorf("%s: got %s (%v), want %s", text, got, err, want)
		}
	}
}
