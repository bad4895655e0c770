package recordings

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func exported(t *testing.T, r *Recording, opts ExportOptions) (text, notes string) {
	t.Helper()
	var out bytes.Buffer
	list, err := Export(t.Context(), &out, r, opts)
	if err != nil {
		t.Fatalf("%s: %v", opts.Format, err)
	}
	if slices.Contains([]string{"json", "har", "recorder", "plan"}, opts.Format) && !json.Valid(out.Bytes()) {
		t.Fatalf("%s is not JSON:\n%s", opts.Format, &out)
	}
	return out.String(), strings.Join(list, "\n")
}

func TestExports(t *testing.T) {
	t.Parallel()
	r := open(t, shopRun(t.TempDir(), "http://shop.test", 500))
	for format, c := range map[string]struct{ has, lacks []string }{
		"html":       {[]string{"POST /api/items 500", "data:image/jpeg;base64,", "&lt;script&gt;", "Cannot vouch for: pictures"}, []string{"<script"}},
		"markdown":   {[]string{"3. ! `click button \"Save\"`", "````text\n</pre>", "echo {{secret:PASSWORD}}"}, []string{"\x1b"}},
		"json":       {[]string{`"n":3`, `"base64":`}, nil},
		"har":        {[]string{`"status":500`, `"value":"[redacted]"`}, nil},
		"playwright": {[]string{`page.goto(base + "/login")`, `.fill(secret("PASSWORD"))`, `/^500 POST \/api\/items$/`}, []string{"Delete", "export "}},
		"recorder":   {[]string{`aria/Save[role=\"button\"]`, `"key": "Enter"`}, []string{"#beta"}},
		"plan":       {[]string{`"target": "button \"Save\""`, `"target": "#password"`}, []string{"e7", "#beta"}},
	} {
		text, notes := exported(t, r, ExportOptions{Format: format})
		for _, want := range c.has {
			if !strings.Contains(text, want) {
				t.Errorf("%s lacks %q:\n%s", format, want, text)
			}
		}
		for _, unwanted := range append(c.lacks, "hunter") {
			if strings.Contains(text, unwanted) {
				t.Errorf("%s has %q", format, unwanted)
			}
		}
		if !strings.Contains(notes, "Redacted: {{secret:PASSWORD}}, cookies") {
			t.Errorf("%s notes: %s", format, notes)
		}
	}
	if _, err := Export(t.Context(), nil, r, ExportOptions{Format: "pdf"}); err == nil || !strings.Contains(err.Error(), "markdown") {
		t.Errorf("unknown format: %v", err)
	}
}

func TestZipOpensAndCanLeaveOutWhatIsUnchecked(t *testing.T) {
	t.Parallel()
	r := open(t, sample)
	picture := r.Steps()[1].Page.Picture
	for _, leaveOut := range []bool{false, true} {
		data, notes := exported(t, r, ExportOptions{Format: "zip", NoPictures: leaveOut, NoResults: leaveOut})
		zipped := open(t, write(t, "run.zip", []byte(data)))
		if c := Compare(r.Steps(), zipped.Steps()); c.First >= 0 || zipped.Run().ID != r.Run().ID {
			t.Errorf("the zip differs: %+v", c)
		}
		_, err := zipped.Blob(t.Context(), picture)
		result := zipped.Steps()[4].Reply.Text
		if (err != nil) != leaveOut || (result != "private-result") != leaveOut || strings.Contains(notes, "Cannot vouch") == leaveOut {
			t.Errorf("leaving out %t: picture %v, result %q, notes:\n%s", leaveOut, err, result, notes)
		}
	}
}

func TestImportRecorder(t *testing.T) {
	t.Parallel()
	steps := must(ImportRecorder([]byte(`{"title":"t","steps":[
		{"type":"navigate","url":"http://shop.test/"},
		{"type":"change","value":"{{secret:PW}}","selectors":[["aria/Password"],["xpath///input"],["x-form","#pw"]]},
		{"type":"keyDown","key":"Control"},{"type":"keyDown","key":"k"},{"type":"keyUp","key":"k"},{"type":"keyUp","key":"Control"},
		{"type":"doubleClick","selectors":["aria/Go[role=\"link\"]"],"assertedEvents":[{"type":"navigation","url":"http://shop.test/go"}]}]}`)))
	var got []string
	for _, s := range steps {
		got = append(got, fmt.Sprint(s.N, " ", s, " ", string(marshal(s.ArgsWith(func(el Element) string { return fmt.Sprint(el.Locator.Shadow, el.Locator.CSS) }))), s.Reply.URL))
	}
	want := `1 navigate / {"url":"http://shop.test/"}
2 fill_form "Password" {"fields":[{"target":"[x-form]#pw","value":"{{secret:PW}}"}]}
4 press_key {"key":"Control+k"}
7 click link "Go" {"count":2,"target":"[]"}http://shop.test/go`
	if strings.Join(got, "\n") != want {
		t.Error(strings.Join(got, "\n"))
	}
	for doc, want := range map[string]string{
		`[1]`: "not a Recorder file", `{"steps":[{"tool":"click"}]}`: "not a Recorder file",
		`{"steps":[{"type":"customStep"}]}`: "step 1", `{"steps":[{"type":"click","selectors":["xpath///a[last()]"]}]}`: "selector",
	} {
		if _, err := ImportRecorder([]byte(doc)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", doc, err)
		}
	}
}

func TestAReportTakesNoCancelledRequestForAProblem(t *testing.T) {
	t.Parallel()
	r := newRun(t.TempDir(), "http://shop.test", Run{})
	for _, failure := range []string{"cancelled", "net::ERR_CONNECTION_RESET"} {
		r.call("click", `{}`, Reply{URL: "/", Effects: Effects{Requests: []Exchange{{Method: "GET", URL: "http://shop.test/search", Failure: failure}}}})
	}
	r.Close()
	text, _ := exported(t, open(t, r.folder), ExportOptions{Format: "markdown"})
	if !strings.Contains(text, "1. ✓") || !strings.Contains(text, "2. !") {
		t.Error(text)
	}
}

func TestScriptsScrollAndPressAsTheRunDid(t *testing.T) {
	t.Parallel()
	r := newRun(t.TempDir(), "http://shop.test", Run{})
	list := Element{Arg: "target", Ref: "e1", Role: "list", Locator: Locator{CSS: "#list"}}
	r.call("scroll", `{"target":"e1","direction":"top"}`, Reply{URL: "/"}, list)
	r.call("scroll", `{"target":"e1","direction":"bottom"}`, Reply{URL: "/"}, list)
	r.call("scroll", `{"target":"e1","amount":50}`, Reply{URL: "/"}, list)
	r.call("press_key", `{"key":"{{secret:CODE}}"}`, Reply{URL: "/"})
	r.Close()
	scrolls := []string{"scrollBy(0, -999999)", "scrollBy(0, 999999)", "scrollBy(0, 50)"}
	for format, wants := range map[string][]string{"recorder": scrolls, "playwright": append(scrolls, `press(secret("CODE"))`)} {
		text, _ := exported(t, open(t, r.folder), ExportOptions{Format: format})
		for _, want := range wants {
			if !strings.Contains(text, want) {
				t.Errorf("%s lacks %q:\n%s", format, want, text)
			}
		}
	}
}

func TestAReportBlamesNoStepForAPoll(t *testing.T) {
	t.Parallel()
	r := newRun(t.TempDir(), "http://shop.test", Run{})
	poll := Exchange{Method: "GET", URL: "http://shop.test/poll", Status: 503, Cause: Cause{Background: true}}
	r.call("click", `{}`, Reply{URL: "/", Effects: Effects{Requests: []Exchange{poll}}})
	r.Close()
	for format, want := range map[string]string{"markdown": "1. ✓", "html": `<b class="ok">✓</b> click`} {
		text, _ := exported(t, open(t, r.folder), ExportOptions{Format: format})
		if !strings.Contains(text, want) || !strings.Contains(text, "In the background") || !strings.Contains(text, "/poll 503") {
			t.Error(text)
		}
	}
}

func TestWhatAPlanCannotHoldIsAnnounced(t *testing.T) {
	t.Parallel()
	r := newRun(t.TempDir(), "http://shop.test", Run{})
	framed := Element{Arg: "target", Ref: "e1", Role: "button", Locator: Locator{Frames: []string{"iframe"}, CSS: "body > button"}}
	r.call("click", `{"target":"e1"}`, Reply{URL: "/"}, framed)
	for range 500 {
		r.call("press_key", `{"key":"Tab"}`, Reply{URL: "/"})
	}
	r.Close()
	_, notes := exported(t, open(t, r.folder), ExportOptions{Format: "plan"})
	if !strings.Contains(notes, "Too long to run: the plan has 501 steps") || !strings.Contains(notes, "not known to be unique") {
		t.Error(notes)
	}
}
