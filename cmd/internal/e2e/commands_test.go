package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/cmd/internal/discovery"
)

// says checks the exit code of a command, and what it printed on either stream.
func (o Output) says(t *testing.T, exit int, texts ...string) {
	t.Helper()
	if missing := absent(o.Stdout+o.Stderr, texts); o.Exit != exit || len(missing) > 0 {
		t.Errorf("want exit %d and %q, got exit %d:\n%s%s", exit, missing, o.Exit, o.Stdout, o.Stderr)
	}
}

func TestAMistypedCommandIsNoVerdict(t *testing.T) {
	t.Parallel()
	h := NewHome(t)
	h.Run("repaly", "last", "--yes").says(t, 2, "Did you mean", "replay", "pitwall --help")
	h.Run("status").says(t, 1, "not running")
	h.Run().says(t, 1, "needs a terminal")
}

func TestTwoBrowsersAreRefusedBeforeAnythingStarts(t *testing.T) {
	t.Parallel()
	h := NewHome(t)
	for _, command := range [][]string{{"serve"}, {"mcp"}, {"call", "view_page"}} {
		h.Run(append(command, "--profile", "Work", "--extension")...).says(t, 2, "give only one")
	}
}

func TestTheDemoReportsFlagsThatItCannotHonour(t *testing.T) {
	t.Parallel()
	out := NewHome(t).Run("demo", "--name", "mine", "--chrome", "./none")
	out.says(t, 1, "--name is ignored", "no Chrome found")
	if strings.Contains(out.Stderr, "--chrome is ignored") {
		t.Errorf("got %+v", out)
	}
}

func TestABrokenConfigNeverStopsAnotherWorkbench(t *testing.T) {
	t.Parallel()
	h := NewHome(t)
	h.Serve()
	env := h.Env
	for _, c := range []struct {
		file, variable string
		exit           int
		want           string
	}{
		{"ask = 'sometimes'\nname = 'work'", "PITWALL_ASK=", 0, `"work" is not running`},
		{"name = 'work'", "PITWALL_ASK=sometimes", 0, `"work" is not running`},
		{"name = 'my work'", "PITWALL_NAME=", 2, "is not a name"},
		{"name = 'default'", "PITWALL_NAME=my work", 2, "is not a name"},
		{"ask = 'sometimes'", "PITWALL_NAME=", 0, `Stopped workbench "default"`},
	} {
		if err := os.WriteFile(filepath.Join(h.Dir, "config.toml"), []byte(c.file), 0o600); err != nil {
			t.Fatal(err)
		}
		h.Env = append(env, c.variable)
		h.Run("stop").says(t, c.exit, c.want)
	}
}

func TestDoctorChecksProfilesAndANamedBrowser(t *testing.T) {
	t.Parallel()
	h, data := NewHome(t), t.TempDir()
	h.Env = append(h.Env, "PITWALL_USER_DATA_DIR="+data, "PITWALL_CHROME=./none")
	_ = os.Mkdir(filepath.Join(data, "Profile 1"), 0o700)
	_ = os.WriteFile(filepath.Join(data, "Local State"), []byte(`{"profile":{"info_cache":{"Profile 1":{"name":"Work"}}}}`), 0o600)
	h.Run("doctor", "--profile", "Work").says(t, 1, "ok    profile", filepath.Join(data, "Profile 1"), "FAIL  chrome")
	h.Run("doctor", "--profile", "Play").says(t, 1, `FAIL  profile  there is no profile "Play"`, "pitwall profiles")
	h.Run("doctor", "--fix").says(t, 1, "Nothing was installed", filepath.Join(h.WorkDir, "none"))
}

func TestDoctorChecksARunningBrowserAndWorkbench(t *testing.T) {
	t.Parallel()
	h, data := NewHome(t), t.TempDir()
	t.Cleanup(func() { h.Run("stop") }) // before its profile is removed
	status := h.Serve("--transport", "port", "--user-data-dir", data)
	h.Must("call", "evaluate", "expression=window.kept = 'still here'")
	active, err := os.ReadFile(filepath.Join(data, "DevToolsActivePort"))
	if err != nil {
		t.Fatal(err)
	}
	port, _, _ := strings.Cut(string(active), "\n")

	out := h.Run("doctor", "--cdp", port)
	out.says(t, 0, "ok    chrome", "answers", "is running at "+status.URL)
	if strings.Contains(out.Stdout, "warn  version") {
		t.Errorf("one version was taken for two:\n%s", out.Stdout)
	}
	h.Run("call", "evaluate", "expression=window.kept").says(t, 0, "still here")
	h.Run("doctor", "--cdp", status.URL).says(t, 1, "FAIL  chrome", "could not attach", "leave out --cdp")

	place := discovery.Place{State: h.Dir, Name: "default"}
	info, err := place.Read()
	if info.Version = "9.9.9"; err == nil {
		err = discovery.WriteJSON(place.Path("workbench.json"), info)
	}
	if err != nil {
		t.Fatal(err)
	}
	h.Run("doctor", "--cdp", port).says(t, 0, "warn  version", "Pitwall 9.9.9", "pitwall stop")
}
