package e2e

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/pitwall-dev/pitwall/recordings"
)

// proving is a workbench with an agent, a human and a site that misbehaves.
type proving struct {
	*http.ServeMux
	t     *testing.T
	home  *Home
	agent *Agent
	human *Human
	url   string
}

func startProving(t *testing.T, flags ...string) *proving {
	t.Helper()
	p := &proving{ServeMux: http.NewServeMux(), t: t, home: NewHome(t)}
	server := httptest.NewServer(p.ServeMux)
	t.Cleanup(func() { _ = server.Config.Close() }) // Close would wait for /never
	p.url = server.URL
	p.page("/alive", "<button>Alive</button>")
	p.HandleFunc("/favicon.ico", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	p.HandleFunc("/never", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	p.HandleFunc("/to", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, r.FormValue("url"), http.StatusFound)
	})
	p.human = p.home.Human(flags...)
	p.home.Status()
	p.agent = p.home.Agent()
	return p
}

func (p *proving) page(path, html string) string {
	p.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = io.WriteString(w, "<!doctype html>"+html)
	})
	return p.url + path
}

func (p *proving) redirectTo(address string) string {
	return p.url + "/to?url=" + url.QueryEscape(address)
}

// signal serves a path that a page requests to say how far it has come, and
// returns the function that waits for that.
func (p *proving) signal(path string) (await func()) {
	came := make(chan struct{}, 100)
	p.HandleFunc(path, func(http.ResponseWriter, *http.Request) { came <- struct{}{} })
	return func() {
		p.t.Helper()
		Eventually(p.t, "a request for "+path, func() bool { return len(came) > 0 })
		<-came
	}
}

func (p *proving) visits(address string) Reply {
	p.t.Helper()
	return p.agent.Calls("navigate", Args{"url": address})
}

func (p *proving) clicks(target string) *Call { return p.agent.Begins("click", Args{"target": target}) }

func (p *proving) evaluates(expression string) Reply {
	p.t.Helper()
	return p.agent.Calls("evaluate", Args{"expression": expression})
}

// names checks that a call fails with a code, in its reply and on the screen.
func (p *proving) names(call *Call, code string, texts ...string) {
	p.t.Helper()
	reply := call.FailsWith(code, texts...)
	p.human.Sees(reply.Text[:min(strings.IndexByte(reply.Text+"\n", '\n'), len(code)+20)])
}

func (p *proving) stillWorks() {
	p.t.Helper()
	p.visits(p.url + "/alive").Has(`button "Alive"`)
}

// ends checks that the workbench still works and that the run's recording
// opens, with a reply to every call and each of these codes. It returns its events.
func (p *proving) ends(codes ...string) []recordings.Event {
	p.t.Helper()
	p.stillWorks()
	p.agent.Leaves()
	p.home.Must("stop")
	viewer := p.home.Human("view", "last")
	viewer.Sees("navigate")

	var listed []struct{ Path string }
	decodeJSON(p.t, p.home.Must("list", "--json"), &listed)
	recording, err := recordings.Open(listed[len(listed)-1].Path)
	if err != nil {
		p.t.Fatal(err)
	}
	defer recording.Close()
	var events []recordings.Event
	for after := uint64(0); ; after = events[len(events)-1].Seq {
		more, _ := recording.Events(p.t.Context(), after) // it ends with an error or with none left
		if len(more) == 0 {
			break
		}
		events = append(events, more...)
	}
	open, recorded := 0, ""
	for _, e := range events {
		switch e.Kind {
		case recordings.KindCall:
			open++
		case recordings.KindReply:
			open--
			recorded += " " + e.Reply.Code
			checkShape(p.t, e.Reply.Text)
		}
	}
	if missing := absent(recorded, codes); open != 0 || len(missing) > 0 {
		p.t.Errorf("the recording has %d calls without a reply, and lacks the codes %q", open, missing)
	}
	return events
}

// checkShape holds a reply to its limits, and to characters that only print.
func checkShape(t *testing.T, reply string) {
	t.Helper()
	if chars, lines := utf8.RuneCountInString(reply), strings.Count(reply, "\n")+1; chars > 10_000 || lines > 250 {
		t.Errorf("a reply has %d characters in %d lines:\n%.300s", chars, lines, reply)
	}
	if strings.ContainsFunc(reply, func(r rune) bool {
		return r != '\n' && unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control)
	}) {
		t.Errorf("a reply has characters that do more than print: %+q", reply)
	}
}

func decodeJSON(t *testing.T, text string, into any) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), into); err != nil {
		t.Fatalf("%v: %.300s", err, text)
	}
}
