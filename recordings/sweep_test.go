package recordings

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pitwall-dev/pitwall/recordings/internal/disk"
)

const token = "Zk3pQ9vX2mL7rT5wY8bN"

// plant puts text in every string that v has or can point to, and counts them.
func plant(v reflect.Value, text string, depth int) (planted int) {
	if depth > 12 {
		return 0
	}
	if v.Type() == reflect.TypeFor[json.RawMessage]() {
		v.SetBytes(marshal([]string{text}))
		return 1
	}
	switch v.Kind() {
	case reflect.String:
		v.SetString(text)
		return 1
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		return plant(v.Elem(), text, depth+1)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		return plant(v.Index(0), text, depth+1)
	case reflect.Map:
		key := reflect.New(v.Type().Key()).Elem()
		item := reflect.New(v.Type().Elem()).Elem()
		planted = plant(key, text, depth+1) + plant(item, text, depth+1)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, item)
	case reflect.Struct:
		for i := range v.NumField() {
			if v.Field(i).CanSet() {
				planted += plant(v.Field(i), text, depth+1)
			}
		}
	}
	return planted
}

func TestEveryStringOfAnEventIsRedacted(t *testing.T) {
	t.Parallel()
	var e Event
	planted := plant(reflect.ValueOf(&e).Elem(), "token="+token, 0)
	if n := bytes.Count(marshal(e), []byte(token)); n != planted || n < 80 {
		t.Fatalf("%d strings were planted, and %d are encoded", planted, n)
	}
	e.Agent = "a"
	e.Tab = "t1"
	l := NewLog("")
	l.Append(e)
	l.Close()
	if logged := marshal(drain(t, l)); bytes.Contains(logged, []byte(token)) {
		t.Errorf("%s", logged)
	}
}

// stored is the log and the blobs in a folder, as far as they can be read now.
func stored(folder string) string {
	all, _ := os.ReadFile(filepath.Join(folder, eventsFile))
	blobs, _ := os.ReadDir(filepath.Join(folder, disk.BlobsDir))
	for _, blob := range blobs {
		data, _ := readBlob(os.DirFS(folder), BlobID(strings.TrimSuffix(blob.Name(), ".zst")))
		all = append(all, data...)
	}
	return string(all)
}

func TestASecretIsSweptFromWhatWasLoggedBeforeItWasNamed(t *testing.T) {
	t.Parallel()
	l := NewLog(t.TempDir())
	l.Append(Event{Kind: KindStart, Agent: "a"})
	folder := l.Recordings()[0]
	body := l.Put("a", []byte("<p>"+token))
	unrecorded := l.Put("b", []byte("<b>"+token))
	l.Append(Event{Kind: KindConsole, Agent: "a", Console: &Console{Text: "got " + token}})
	l.Append(Event{Kind: KindRequest, Agent: "a", Request: &Request{ID: "r1", ResponseBody: body}})
	l.Flush("a")
	if n := strings.Count(stored(folder), token); n != 2 {
		t.Fatalf("before it is named, the token is stored %d times", n)
	}

	l.Append(Event{Kind: KindNotice, Agent: "a", Notice: &Notice{Text: "/?token=" + token}})
	for strings.Contains(stored(folder), token) { // the recording is still open
		time.Sleep(time.Millisecond)
	}
	l.Append(Event{Kind: KindRequest, Agent: "a", Request: &Request{ID: "r2", ResponseBody: body}})
	if err := l.Close(); err != nil {
		t.Fatal(err)
	}
	for _, feed := range []Feed{l, open(t, folder)} {
		events := drain(t, feed)
		if kinds(events) != "start console request notice request end" || events[1].Console.Text != "got {{secret:TOKEN}}" {
			t.Fatalf("%s", marshal(events))
		}
		for _, e := range []Event{events[2], events[4]} {
			if got := must(feed.Blob(t.Context(), e.Request.ResponseBody)); string(got) != "<p>{{secret:TOKEN}}" {
				t.Errorf("%s has %s", e.Request.ID, got)
			}
		}
	}
	if got := must(l.Blob(t.Context(), unrecorded)); string(got) != "<b>{{secret:TOKEN}}" {
		t.Errorf("viewers get %s", got)
	}
}

func TestSweepsLoseNothingThatIsLoggedMeanwhile(t *testing.T) {
	t.Parallel()
	const writers, each = 3, 40
	l := NewLog(t.TempDir())
	l.Append(Event{Kind: KindStart, Agent: "a"})
	folder := l.Recordings()[0]
	var logging sync.WaitGroup
	for w := range writers {
		logging.Go(func() {
			for i := range each {
				value := fmt.Sprintf("%s%d%02d", token, w, i)
				l.Append(Event{Kind: KindPage, Agent: "a", Page: &Page{Title: value, Tree: l.Put("a", []byte(value))}})
				l.Redactor().Text("token=" + value)
				if i%10 == w {
					l.sweep()
				}
			}
		})
	}
	logging.Wait()
	l.Append(Event{Kind: KindEnd, Agent: "a"})
	if strings.Contains(stored(folder), token) {
		t.Error("a token is still stored")
	}
	r := open(t, folder)
	events := drain(t, r)
	if len(events) != writers*each+2 {
		t.Fatalf("%d events", len(events))
	}
	for _, e := range events[1 : len(events)-1] {
		if tree := must(r.Blob(t.Context(), e.Page.Tree)); string(tree) != e.Page.Title {
			t.Errorf("%s has the tree %s", e.Page.Title, tree)
		}
	}
	if err := l.Close(); err != nil {
		t.Error(err)
	}
}
