package recordings

import (
	"bytes"
	"encoding/json"
	"html"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/pitwall-dev/pitwall/recordings/internal/redact"
)

func FuzzACutLogOpensUpToItsLastWholeEvent(f *testing.F) {
	f.Add([]byte(`{"v":1,"seq":1,"kind":"start"}`+"\r\n\n"+`{"v":1,"seq":5,"kind":"new","call":1}`+"\n"), uint(40))
	f.Add(must(os.ReadFile(filepath.Join(sample, eventsFile))), uint(3000))
	f.Fuzz(func(t *testing.T, log []byte, at uint) {
		whole, err := readEvents(bytes.NewReader(log))
		if err != nil || !bytes.HasPrefix(log, []byte(`{"v":`)) {
			return
		}
		cut := log[:at%uint(len(log)+1)]
		lines := 0
		for line := range bytes.Lines(cut) {
			if bytes.HasSuffix(line, []byte("\n")) && len(bytes.TrimSpace(line)) > 0 {
				lines++
			}
		}
		got, err := readEvents(bytes.NewReader(cut))
		if err != nil || len(got) < lines || len(got) > lines+1 {
			t.Fatalf("%d whole lines gave %d events, %v", lines, len(got), err)
		}
		if lines > 0 && !reflect.DeepEqual(got[:lines], whole[:lines]) {
			t.Error("the events differ from those of the whole log")
		}
	})
}

func FuzzARecorderFileGivesStepsOrAnError(f *testing.F) {
	f.Add([]byte(`{"steps":[{"type":"navigate","url":"http://a.test"},{"type":"keyDown","key":"Shift"},
{"type":"click","selectors":[["aria/Save[role=\"button\"]"],"#a",["pierce/b","c"]],"frame":[0]},
{"type":"change","value":"x","selectors":["text/Note"]},{"type":"waitForElement","selectors":["p"],"count":2,"operator":">="}]}`))
	f.Fuzz(func(t *testing.T, file []byte) {
		steps, err := ImportRecorder(file)
		for _, s := range steps {
			if err != nil || s.Tool == "" || !json.Valid(s.Args) {
				t.Errorf("got %+v, %v", s, err)
			}
		}
	})
}

// The secret is marked so that nothing else in the text can spell it.
func FuzzALearntSecretIsNeverLogged(f *testing.F) {
	f.Add(`p&ss "w+rd"%`, "https://a.test/?q=", "#top")
	f.Add("пароль\\u", `{"a":"\`, `"}`)
	f.Add("<b>'", "--x\r\n%2", "%")
	f.Fuzz(func(t *testing.T, middle, before, after string) {
		const mark = "Zq7"
		secret := "Xy" + middle + mark + "Wv9"
		if !utf8.ValidString(secret) || strings.Contains(middle+" "+before+" "+after, mark) || len(secret) > 200 {
			return
		}
		l := &Log{}
		r := l.Redactor()
		r.Learn("PW", secret)
		quoted := marshal(secret)
		for _, spelling := range []string{secret, url.QueryEscape(secret), url.PathEscape(secret), html.EscapeString(secret), string(quoted[1 : len(quoted)-1])} {
			text := before + spelling + after
			event := l.redacted(Event{
				Invocation: &Invocation{Args: marshal(map[string]any{text: []string{text}})},
				Request:    &Request{Exchange: Exchange{URL: text}, RequestHeaders: map[string]string{"X-Note": text, "Referer": text}},
			})
			outputs := map[string]string{
				"text": r.Text(text), "event": string(marshal(event)),
				"JSON body": string(r.Body("application/json", marshal([]string{text}))),
				"form":      string(r.Body("application/x-www-form-urlencoded", []byte("a="+url.QueryEscape(text)))),
			}
			if !redact.IsPicture([]byte(text)) {
				outputs["body"] = string(r.Body("", []byte(text)))
			}
			for where, out := range outputs {
				if strings.Contains(out, mark) {
					t.Errorf("%q in %q is still in the %s: %s", secret, text, where, out)
				}
			}
		}
	})
}
