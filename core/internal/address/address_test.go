package address

import "testing"

func TestComplete(t *testing.T) {
	t.Parallel()
	for typed, want := range map[string]string{
		"localhost:3000":        "http://localhost:3000",
		" example.com/a?b=c ":   "https://example.com/a?b=c",
		"127.0.0.1:8000/x":      "http://127.0.0.1:8000/x",
		"[::1]:8000":            "http://[::1]:8000",
		"shop.test":             "http://shop.test",
		"example.com:8080":      "http://example.com:8080",
		"/orders":               "http://here:1/orders",
		"about:blank":           "about:blank",
		"java\nscript:alert(1)": "javascript:alert(1)",
		"HTTP://Example.com":    "HTTP://Example.com",
		"<example.com>":         "https://example.com",
		`"localhost:3000/a"`:    "http://localhost:3000/a",
		"//example.com/a":       "https://example.com/a",
		":3000":                 "http://localhost:3000",
		"localhost:3000?a=1":    "http://localhost:3000?a=1",
		"example.com/100%":      "https://example.com/100%",
		"example.com/a b":       "https://example.com/a b",
		"bücher.example":        "https://bücher.example",
		"ann:pw@localhost:3000": "http://ann:pw@localhost:3000",
		"mailto:a@example.com":  "mailto:a@example.com",
		"../c":                  "http://here:1/c",
		"?page=2":               "http://here:1/a/b?page=2",
		"#top":                  "http://here:1/a/b#top",
		`C:\site\a.html`:        "file:///C:/site/a.html",
		"http://":               "",
		"two words":             "",
	} {
		if got, err := Complete(typed, "http://here:1/a/b"); got != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v; want %q", typed, got, err, want)
		}
	}
}

func TestCodeInAURLIsSeenHoweverItIsWritten(t *testing.T) {
	t.Parallel()
	for _, typed := range []string{"javascript:1", "java\tscript:1", " \x01JavaScript:1", `"javascript:1"`, `<'data:text/html,x'>`} {
		whole, err := Complete(typed, "")
		if err != nil || !CarriesCode(whole) || !CarriesCode(typed) {
			t.Errorf("%q became %q, %v, and its code was missed", typed, whole, err)
		}
	}
	if CarriesCode("example.com/javascript:1") {
		t.Error("a path was taken for a scheme")
	}
}
