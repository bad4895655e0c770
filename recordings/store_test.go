package recordings

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestListAndFind(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	if _, err := Find(dir, "last"); err == nil {
		t.Error("found a recording in an empty folder")
	}
	first, second := shopRun(dir, "http://a.test", 200), shopRun(dir, "http://b.test", 200)
	replay := newRun(dir, "", Run{ReplayOf: "x"})
	defer replay.Close()
	_ = os.Mkdir(filepath.Join(dir, "other"), 0o700)

	infos := must(List(dir))
	if len(infos) != 3 || !infos[0].Live || infos[1].Path != second || infos[2].Path != first {
		t.Fatalf("%+v", infos)
	}
	if i := infos[1]; i.Live || i.Calls != 5 || i.Failed != 1 || i.URL != "http://b.test/login" || i.Size == 0 {
		t.Errorf("%+v", i)
	}
	for ref, want := range map[string]string{"last": second, infos[2].ID: first, sample: sample, "2": "", "nope": "", "": ""} {
		if got, err := Find(dir, ref); got != want || (err != nil) != (want == "") {
			t.Errorf("Find(%q) = %q, %v", ref, got, err)
		}
	}
}

func TestRemoveTakesOnlyFinishedRecordings(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	live := newRun(dir, "", Run{})
	withNotes := shopRun(dir, "", 200)
	_ = os.WriteFile(filepath.Join(withNotes, "notes.txt"), nil, 0o600)
	for folder, want := range map[string]string{dir: "not the folder", live.folder: "still being recorded", withNotes: "notes.txt"} {
		if err := Remove(folder); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Remove(%s): %v", folder, err)
		}
	}
	live.Close()
	if err := Remove(live.folder); err != nil || len(must(List(dir))) != 1 {
		t.Errorf("%v, %+v", err, must(List(dir)))
	}
}

func TestPrune(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for _, days := range []int{1, 2, 3, 40} {
		folder := filepath.Join(dir, fmt.Sprint(days))
		line := marshal(Event{Version: 1, Seq: 1, Kind: KindStart, Time: time.Now().AddDate(0, 0, -days)})
		_ = os.Mkdir(folder, 0o700)
		_ = os.WriteFile(filepath.Join(folder, eventsFile), fmt.Appendf(nil, "%-999s\n", line), 0o600)
	}
	for _, c := range []struct {
		keep    Retention
		removed string
	}{
		{Retention{}, ""},
		{Retention{MaxSize: 1, DryRun: true}, "2 3 40 "},
		{Retention{MaxAge: DefaultMaxAge, MaxSize: DefaultMaxSize}, "40 "},
		{Retention{MaxSize: 2000}, "3 "},
	} {
		removed := ""
		for _, info := range must(Prune(dir, c.keep)) {
			removed += info.ID + " "
		}
		if removed != c.removed {
			t.Errorf("%+v removed %q", c.keep, removed)
		}
	}
	live := newRun(dir, "", Run{})
	defer live.Close()
	must(Prune(dir, Retention{MaxAge: time.Nanosecond}))
	if left := must(List(dir)); len(left) != 1 || !left[0].Live {
		t.Errorf("left %+v", left)
	}
}

func TestOneHugeRecordingPushesNoOthersOut(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	record := func(id string, days, size int) {
		line := marshal(Event{Version: 1, Seq: 1, Kind: KindStart, Time: time.Now().AddDate(0, 0, -days)})
		_ = os.Mkdir(filepath.Join(dir, id), 0o700)
		mustWrite(t, filepath.Join(dir, id, eventsFile), fmt.Appendf(nil, "%-*s\n", size, line))
	}
	keep := Retention{MaxSize: 4000}
	record("older", 3, 1000)
	record("huge", 2, 5000)
	live := newRun(dir, "http://a.test", Run{})
	defer live.Close()
	live.Flush("")
	if removed := must(Prune(dir, keep)); len(removed) != 0 {
		t.Errorf("removed %+v", removed)
	}
	record("newer", 1, 1000)
	if removed := must(Prune(dir, keep)); len(removed) != 1 || removed[0].ID != "huge" {
		t.Errorf("removed %+v", removed)
	}
}
