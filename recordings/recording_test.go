package recordings

import (
	"archive/zip"
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-dev/pitwall/recordings/internal/disk"
)

const sample = "testdata/version1"

func write(t testing.TB, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func zipOf(files map[string][]byte) []byte {
	var out bytes.Buffer
	z := zip.NewWriter(&out)
	for name, data := range files {
		must(must(z.Create(name)).Write(data))
	}
	z.Close()
	return out.Bytes()
}

func TestVersion1StillOpens(t *testing.T) {
	r := open(t, sample)
	var got []string
	for _, s := range r.Steps() {
		got = append(got, fmt.Sprint(s.N, " ", s, " ", s.Executed(), s.Secrets()))
	}
	want := `1 navigate /login true []
2 type textbox "Password" true [PASSWORD]
3 click button "Save" true []
4 click button "Delete" in row "Beta" false []
5 evaluate true []`
	if strings.Join(got, "\n") != want {
		t.Error(strings.Join(got, "\n"))
	}
	page := r.Steps()[1].Page
	if tree := must(r.Blob(t.Context(), page.Tree)); !bytes.HasPrefix(tree, []byte(`+[e7] button "Save"`)) || page.Width != 800 {
		t.Errorf("page %+v, tree %q", page, tree)
	}
}

func TestLogCutAtAnyByteOpensUpToItsLastWholeEvent(t *testing.T) {
	log := must(os.ReadFile(filepath.Join(sample, eventsFile)))
	for cut := range len(log) {
		want := bytes.Count(log[:cut+1], []byte("\n")) // an event is whole without its newline
		if events, err := readEvents(bytes.NewReader(log[:cut])); err != nil || len(events) != want {
			t.Fatalf("cut at %d: %d events, want %d: %v", cut, len(events), want, err)
		}
	}
}

func TestUnknownKindsAndLongLinesAreRead(t *testing.T) {
	long := strings.Repeat("x", 200_000)
	log := `{"v":1,"seq":1,"kind":"later","later":{}}` + "\n" + `{"v":1,"seq":5,"kind":"notice","notice":{"text":"` + long + `"}}` + "\n"
	if events := drain(t, open(t, write(t, "a.jsonl", []byte(log)))); len(events) != 2 || events[1].Notice.Text != long {
		t.Error(kinds(events))
	}
}

func TestBadFilesGetClearErrors(t *testing.T) {
	const event = `{"v":1,"seq":1,"kind":"start"}` + "\n"
	for _, c := range []struct {
		name, want string
		data       []byte
	}{
		{"newer.jsonl", "format 2", []byte(`{"v":2,"seq":"a"}` + "\n")},
		{"other.jsonl", "not a Pitwall recording", []byte(`{"level":"info"}`)},
		{"damaged.jsonl", "line 2", []byte(event + "\x00\x00\n" + event)},
		{"twice.jsonl", "out of order", []byte(event + event)},
		{"photo.png", "not a Pitwall recording", []byte("\x89PNG")},
		{"other.zip", "no events.jsonl", zipOf(map[string][]byte{"a.txt": nil})},
		{"slip.zip", "outside its folder", zipOf(map[string][]byte{eventsFile: []byte(event), "../a": nil})},
		{"bomb.zip", "expands to more than", zipOf(map[string][]byte{eventsFile: make([]byte, 8<<20)})},
	} {
		if _, err := Open(write(t, c.name, c.data)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %v", c.name, err)
		}
	}
}

func TestBlobsFromAZipAreChecked(t *testing.T) {
	huge, forged := make([]byte, disk.MaxBlob+1), blobID([]byte("real"))
	r := open(t, write(t, "a.zip", zipOf(map[string][]byte{
		"run/" + eventsFile:             nil,
		"run/" + blobName(blobID(huge)): disk.NewCompressor().EncodeAll(huge, nil),
		"run/" + blobName(forged):       disk.NewCompressor().EncodeAll([]byte("fake"), nil),
	})))
	for id, want := range map[BlobID]string{blobID(huge): "expands", forged: "does not match", "../events": "not a blob id"} {
		if _, err := r.Blob(t.Context(), id); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", id, err)
		}
	}
}

func FuzzAnyLogCanBeComparedAndExported(f *testing.F) {
	f.Add(must(os.ReadFile(filepath.Join(sample, eventsFile))))
	f.Add([]byte(`{"v":1,"seq":1,"kind":"call","invocation":{"tool":"press_key","args":{"key":"+"}}}
{"v":1,"seq":2,"kind":"target","target":{"elements":[{"arg":"key.9"}]}}
{"v":1,"seq":3,"kind":"reply","reply":{}}`))
	f.Fuzz(func(t *testing.T, log []byte) {
		events, err := readEvents(bytes.NewReader(log))
		if err != nil {
			return
		}
		r := &Recording{events: events, files: os.DirFS(sample)}
		if c := Compare(r.Steps(), r.Steps()); c.First >= 0 {
			t.Errorf("a run differs from itself: %s", c.Rows[c.First])
		}
		for _, format := range Formats() {
			switch format {
			case "gif": // encoding its frames takes seconds under the fuzzer
			case "flow": // it refuses a run with nothing to do again, and must only not panic
				_, _ = Export(t.Context(), io.Discard, r, ExportOptions{Format: format})
			default:
				exported(t, r, ExportOptions{Format: format})
			}
		}
	})
}

// BenchmarkOpen10000Calls holds Open and Steps against only decoding the log.
func BenchmarkOpen10000Calls(b *testing.B) {
	r := newRun(b.TempDir(), "http://shop.test", Run{})
	for range 10_000 {
		r.call("click", `{"target":"e7"}`, Reply{URL: "/orders", Text: strings.Repeat("CHANGED [e7] button \"Save\"\n", 12),
			Effects: Effects{Changes: []Change{{Op: "NEW", Line: `alert "Saved"`}}, Requests: []Exchange{{Method: "POST", URL: "http://shop.test/api/items", Status: 200}}}},
			Element{Arg: "target", Ref: "e7", Role: "button", Name: "Save", Locator: Locator{CSS: "#save"}})
		r.log(Event{Kind: KindPage, Page: &Page{Tree: blobID(nil), Picture: blobID(nil)}})
	}
	r.Close()
	var decoding, opening time.Duration
	var before, after runtime.MemStats
	for b.Loop() {
		start := time.Now()
		f := must(os.Open(filepath.Join(r.folder, eventsFile)))
		for lines := bufio.NewScanner(f); lines.Scan(); {
			if err := json.Unmarshal(lines.Bytes(), new(Event)); err != nil {
				b.Fatal(err)
			}
		}
		f.Close()
		decoding += time.Since(start)

		runtime.ReadMemStats(&before)
		start = time.Now()
		if steps := must(Open(r.folder)).Steps(); len(steps) != 10_000 {
			b.Fatal(len(steps))
		}
		opening += time.Since(start)
		runtime.ReadMemStats(&after)
	}
	b.ReportMetric(float64(opening.Milliseconds())/float64(b.N), "open-ms")
	b.ReportMetric(float64(opening)/float64(decoding), "x-decode")
	// All that was allocated, garbage included, bounds the memory needed.
	b.ReportMetric(float64((after.TotalAlloc-before.TotalAlloc)>>20), "open-MB")
}
