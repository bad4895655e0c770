package gate_test

import (
	"fmt"
	"io"
	"net/http"
	"strconv"
	"testing"

	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/core/internal/testkit"
	"github.com/pitwall-dev/pitwall/recordings"
)

const uploader = `<input type=file id=file><script>
  const said = (sent) => sent.then((r) => r.text(), (e) => e.name);
  const put = (url, body, more) => said(fetch(url, {method: 'PUT', body, ...more}));
  const xhr = (url, body, then) => new Promise((done) => {
    const x = new XMLHttpRequest();
    x.open('PUT', url);
    x.onload = () => done(x.responseText);
    x.onerror = x.onabort = (e) => done(e.type);
    x.send(body);
    then?.(x);
  });
  const inWorker = (size) => new Promise((done) => { new Worker('/uploader.js?' + size).onmessage = (e) => done(e.data) });
</script>`

// uploading sets a scene whose site answers with the size of what it is sent.
func uploading(t *testing.T, bench *core.Workbench, opts core.AgentOptions) *scene {
	s := stage(t, bench, opts)
	s.site.HandleFunc("/up/", func(w http.ResponseWriter, r *http.Request) {
		size, _ := io.Copy(io.Discard, r.Body)
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Access-Control-Allow-Methods", "PUT")
		fmt.Fprint(w, size)
	})
	s.site.Page("/uploader.js", `fetch('/up/worker', {method: 'PUT', body: new Uint8Array(+location.search.slice(1))})
		.then((r) => r.text(), (e) => String(e)).then(postMessage)`)
	s.agent.Navigate(s.site.Page("/uploader", uploader))
	return s
}

// uploadsInEveryWay sends size zeros. Pausing such a request takes seven times that.
func (s *scene) uploadsInEveryWay(size int) {
	s.t.Helper()
	zeros := fmt.Sprintf("new Uint8Array(%d)", size)
	for _, script := range []string{
		`put("/up/bytes?a=*", ` + zeros + `)`,
		`put("` + s.site.Other + `/up/blob", new Blob([` + zeros + `]))`,
		`said(fetch(new Request("/up/request", {method: "PUT", body: ` + zeros + `}).clone()))`,
		`xhr("/up/xhr", ` + zeros + `)`,
		fmt.Sprintf(`inWorker(%d)`, size),
	} {
		reply := s.agent.Must("evaluate", testkit.Args{"expression": script, "timeout": 50_000})
		reply.Has(strconv.Itoa(size))
	}
}

func TestLargeUploadsGoThroughRules(t *testing.T) {
	t.Parallel()
	s := uploading(t, testkit.Open(t, core.Options{Rules: []string{"deny method:DELETE", "deny method:PUT url:/up/denied"}}), core.AgentOptions{})
	s.uploadsInEveryWay(20 << 20)

	const large = "new Uint8Array(2 << 20)"
	s.agent.Must("evaluate", testkit.Args{"expression": `put("/up/denied", ` + large + `)`}).
		Has("TypeError", "PUT /up/denied denied by the rule")
	s.agent.Expect(`xhr("/up/denied", `+large+`)`, "error")
	s.agent.Expect(`xhr("/up/aborted", `+large+`, (x) => x.abort())`, "abort")
	s.agent.Expect(`put("/up/aborted", `+large+`, {signal: AbortSignal.abort()})`, "AbortError")
	// While uploads to a URL are not being paused, rules hold for it and for its neighbours.
	s.agent.Expect(`(async () => {
		let busy = true;
		const upload = put("/up/shared", `+large+`).finally(() => { busy = false });
		while (busy) await Promise.all(["/up/shared", "/up/share", "/up/shared/1"].map((url) => said(fetch(url, {method: "DELETE"}))));
		return upload;
	})()`, strconv.Itoa(2<<20))
	for _, text := range []string{"DELETE", "/up/denied", "/up/aborted"} {
		s.neverGot(text)
	}
}

func TestALargeUploadIsAskedAboutOnce(t *testing.T) {
	t.Parallel()
	s := uploading(t, testkit.Open(t, core.Options{Rules: []string{"ask method:PUT"}}), core.AgentOptions{})
	for _, script := range []string{`put("/up/asked", "start" + "x".repeat(2 << 20))`, `inWorker(2 << 20)`} {
		before := len(s.site.Received())
		ends := s.begins("evaluate", testkit.Args{"expression": script})
		card := s.next(func(e recordings.Event) bool { return e.Hold != nil }).Hold
		for _, request := range s.site.Received()[before:] {
			if request[:3] == "PUT" {
				t.Errorf("%s came before it was approved", request)
			}
		}
		if !card.BodyCut {
			t.Errorf("the card claims to show the whole body: %.100q", card.Body)
		}
		s.do(command{Op: recordings.OpApprove, Hold: card.ID})
		ends("").Has("20971")
	}
	s.changed("PUT /up/asked", "PUT /up/worker")
}
