package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/pflag"
	"golang.org/x/text/encoding/unicode"

	"github.com/pitwall-dev/pitwall/core"
)

// home makes a PITWALL_HOME that holds these files, given as name and content.
func home(t *testing.T, files ...string) string {
	t.Helper()
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "PITWALL_") || name == "CHROME_PATH" {
			t.Setenv(name, "")
			os.Unsetenv(name)
		}
	}
	dir := t.TempDir()
	t.Setenv("PITWALL_HOME", dir)
	for pair := range slices.Chunk(files, 2) {
		if err := os.WriteFile(filepath.Join(dir, pair[0]), []byte(pair[1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func load(args ...string) (*Config, error) {
	c, flags := New(), pflag.NewFlagSet("", pflag.ContinueOnError)
	c.Bind(flags)
	if err := flags.Parse(args); err != nil {
		return nil, err
	}
	return c, c.Load()
}

func mustLoad(t *testing.T, args ...string) *Config {
	t.Helper()
	c, err := load(args...)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestTheSampleReadsTheSameHoweverItWasSaved(t *testing.T) {
	utf16 := func(order unicode.Endianness, bom unicode.BOMPolicy) func(string) string {
		return func(s string) string {
			s, _ = unicode.UTF16(order, bom).NewEncoder().String(strings.ReplaceAll(s, "\n", "\r\n"))
			return s
		}
	}
	for name, save := range map[string]func(string) string{
		"plain":        func(s string) string { return s },
		"BOM and CRLF": func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
		"CR":           func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
		"UTF-16LE":     utf16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":     utf16(unicode.BigEndian, unicode.UseBOM),
		"bare UTF-16":  utf16(unicode.LittleEndian, unicode.IgnoreBOM),
		"spelling":     strings.NewReplacer("chrome_args", "Chrome-Arg", `"risky"`, `"Risky"`, "= true", `= "yes"`, "EMAIL=", "export EMAIL = ").Replace,
	} {
		t.Run(name, func(t *testing.T) {
			sample := func(file string) string {
				data, err := os.ReadFile(filepath.Join("testdata", file))
				if err != nil {
					t.Fatal(err)
				}
				return save(string(data))
			}
			dir := home(t, "config.toml", sample("v1.toml"), "v1.env", sample("v1.env"))
			c := mustLoad(t)
			want := core.Options{
				RecordingsDir: filepath.Join(dir, "recordings"), CortexDir: filepath.Join(dir, "cortex"), OutputDir: filepath.Join(dir, "output"),
				Ask: "risky", Hold: 2 * time.Minute, DownloadNaming: "suggested", Version: "1.0",
				Rules:        []string{"deny tool:evaluate", "ask method:DELETE"},
				AllowOrigins: []string{"https://shop.example", "http://localhost:3000"},
				Grants: core.Grants{Tools: "all", UploadDirs: []string{filepath.Join(dir, "uploads")}, Secrets: map[string]core.Secret{
					"EMAIL":    {Value: "zoë@shop.example"},
					"PASSWORD": {Value: "p#ss w$rd", Origins: []string{"https://shop.example"}},
				}},
			}
			b := &want.Browser
			b.Headless, b.Transport, b.StateDir = true, "pipe", dir
			b.Args, b.Headers = []string{"--lang=de", "--window-size=1280,800"}, map[string]string{"Authorization": "Bearer abc"}
			if diff := cmp.Diff(want, c.Options("1.0")); diff != "" || c.Port != 9300 {
				t.Errorf("port %d\n%s", c.Port, diff)
			}
		})
	}
}

func TestFlagBeatsVariableBeatsFile(t *testing.T) {
	home(t, "config.toml", "ask = 'risky'\nhold = '1s'\nport = 1\nheadless = true\nchrome_args = ['--file']\nchrome = 'edge'")
	t.Setenv("PITWALL_ASK", "actions")
	t.Setenv("PITWALL_HOLD", "2s")
	t.Setenv("PITWALL_CHROME_ARG", "--user-agent=a b, c --size=1,2")
	t.Setenv("CHROME_PATH", "brave")
	c := mustLoad(t, "--ask", "all", "--headless=false")
	o := c.Options("")
	got := []any{o.Ask, o.Hold, c.Port, o.Browser.Headless, o.Browser.Args, o.Browser.Chrome}
	if diff := cmp.Diff([]any{"all", 2 * time.Second, 1, false, []string{"--user-agent=a b, c", "--size=1,2"}, "brave"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestMistakesNameTheirLineAndCure(t *testing.T) {
	for content, want := range map[string]string{
		"\nheadles = true":                    "config.toml:2: headles: unknown key; did you mean headless?",
		"[browser]\nheadless = true":          "config.toml:1: browser: unknown key",
		"port = 1\nask = 'always'":            `config.toml:2: ask: "always" is not one of none, risky, actions, all`,
		"ask = “all”":                         "curly quotes",
		"hold = 50":                           "such as 50s",
		"ask = risky":                         `config.toml:1: `,
		`chrome = "C:\Users\chrome.exe"`:      "single quotes",
		"version = 2\nnew_key = 1":            "upgrade Pitwall",
		"ask = ['none', 'all']":               "one value",
		"[[rules]]\ntool = 'click'":           "not as a table",
		"rule = 'name:a'\nrules = ['name:b']": "sets the same thing",
		"[secret_origins]\nrules = ['deny']":  "move it above",
		"secrets = 'missing.env'":             "missing.env",
		"rules = [\n'ask name:a',\n# \"deny tol:b\"\n\"deny tol:b\",\n]": "config.toml:4: rules: rule \"deny tol:b\": \"tol\" is not one of",
		"\nRules = 'deny tool:evaluat'":                                  "config.toml:2: Rules: rule \"deny tool:evaluat\": there is no tool \"evaluat\"; did you mean evaluate?",
		"allow_origins = ['a.test, b.test']":                             "config.toml:1: allow_origins: \"a.test, b.test\" is not an origin",
		"[secret_origins]\nA = 'a.test'\nASK = 'all'":                    "config.toml:3: secret_origins: ASK is a setting",
		"[secret_origins]\nA = 'https://a.test/login'":                   "config.toml:2: secret_origins: A: \"https://a.test/login\" is not an origin",
		"name = '../other'":                                              "is not a name",
		"port = 1\nprofile = 'Zo\xeb'":                                   "config.toml:2: the text is not UTF-8",
		"cdp_header = 'Bearer not-a-headers'":                            `"Name: value"`,
	} {
		home(t, "config.toml", content)
		if _, err := load("--ask", "none"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", content, err, want)
		}
	}
}

func TestSecretsAsPeopleWriteThem(t *testing.T) {
	for line, want := range map[string]string{
		`A=b=c#d`: "b=c#d", `export A='x "y" \n'`: `x "y" \n`, `A = "say \"hi\"" # note`: `say "hi"`,
		`A=$HOME # note`: "$HOME", `$env:A = " x "`: " x ", `PITWALL_SECRET_A=1`: "1", `A=#1`: "#1",
		`A= # to fill in`: "", `a=1`: "1", "B=2\n\ufeffA=1": "1",
	} {
		if got, err := parseSecrets(line); err != nil || got["A"] != want {
			t.Errorf("%s gave %q, %v; want %q", line, got, err, want)
		}
	}
	for _, content := range []string{"\nhunter2", "\nA=\"hunter2", "A=1\nA=hunter2", "A=1\na=hunter2", "\nCLÉ=hunter2", "\nA=“hunter2”"} {
		if _, err := parseSecrets(content); err == nil || !strings.HasPrefix(err.Error(), "2: ") || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q gave %v, want line 2 without its text", content, err)
		}
	}
}

func TestJoiningReportsWhatCannotBeHonoured(t *testing.T) {
	home(t)
	running := mustLoad(t, "--headless", "--cdp", "ws://127.0.0.1:1/?key=private").Summary()
	if strings.Contains(running["cdp"], "private") {
		t.Error("the summary holds the endpoint's key")
	}
	if _, err := mustLoad(t, "--cdp", "2").Compare(running, AsAgent); err == nil || !strings.Contains(err.Error(), "--name") {
		t.Errorf("another browser gave %v", err)
	}
	c := mustLoad(t, "--headless", "--port", "0", "--ask", "all", "--allow-cdp", "--no-record")
	for as, want := range map[Joiner][]string{AsAgent: {"--no-record"}, AsViewer: {"--no-record", "--allow-cdp"}} {
		notes, err := c.Compare(running, as)
		for i := range notes {
			notes[i] = strings.Fields(notes[i])[0]
		}
		if err != nil || !slices.Equal(notes, want) {
			t.Errorf("joiner %d got %v, %v; want %v", as, notes, err, want)
		}
	}
}

func TestABackgroundWorkbenchGetsNoAgentSettings(t *testing.T) {
	home(t)
	t.Setenv("PITWALL_SECRET_PIN", "1234")
	t.Setenv("PITWALL_ALLOW_CDP", "1")
	relay := mustLoad(t, "--ask", "all", "--chrome-arg", "--a --b", "--linger", "0s", "--name", "work")
	if a := relay.Agent(); a.Ask != "all" || !a.Grants.AllowCDP || a.Grants.Secrets["PIN"].Value != "1234" {
		t.Errorf("the relay's agent has %+v", a)
	}
	env := relay.Environment(AsAgent)
	home(t)
	for _, entry := range env {
		if name, value, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "PITWALL_") {
			t.Setenv(name, value)
		}
	}
	c := mustLoad(t)
	o := c.Options("")
	got := []any{c.Name, c.Linger, o.Browser.Args, o.Ask, o.Grants}
	if diff := cmp.Diff([]any{"work", time.Duration(0), []string{"--a --b"}, "none", core.Grants{Tools: "all"}}, got); diff != "" {
		t.Error(diff)
	}
}

func TestWideFoldersAreNoWorkDir(t *testing.T) {
	above := t.TempDir()
	user := filepath.Join(above, "user")
	project := filepath.Join(user, "project")
	if err := os.MkdirAll(project, 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", user)
	t.Setenv("USERPROFILE", user)
	for dir, want := range map[string]string{"/": "", above: "", user: "", project: project} {
		t.Chdir(dir)
		if got := WorkDir(); got != want {
			t.Errorf("in %s: %q, want %q", dir, got, want)
		}
	}
}

func TestAFileThatWasMeantIsNeverPassedOver(t *testing.T) {
	home(t, "config.toml.txt", "ask = 'all'")
	if _, err := load(); err == nil || !strings.Contains(err.Error(), "take the .txt off") {
		t.Errorf("Notepad's name gave %v", err)
	}
	if err := os.Symlink("moved.toml", filepath.Join(home(t), "config.toml")); err != nil {
		t.Fatal(err)
	}
	if _, err := load(); err == nil || !strings.Contains(err.Error(), "moved.toml") {
		t.Errorf("a broken link gave %v", err)
	}

	home(t, "config.toml", "ask = 'risky'\nport = 1")
	running := mustLoad(t).Summary()
	for content, changed := range map[string]bool{"# Mine\nport=1\nask=\"risky\"": false, "ask = 'all'\nport = 1": true, "": true} {
		home(t, "config.toml", content)
		if notes, _ := mustLoad(t).Compare(running, AsAgent); (len(notes) > 0) != changed {
			t.Errorf("joining with %q gave %q", content, notes)
		}
	}
}

func FuzzQuotedSecretsComeBackWhole(f *testing.F) {
	for _, value := range []string{"p#ss w$rd", ` "a" \n `, "two\nlines", "it's # so"} {
		f.Add(value)
	}
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace
	f.Fuzz(func(t *testing.T, value string) {
		_, _ = parseSecrets(value)
		lines := []string{`A="` + escape(value) + `"`, `export a = "` + escape(value) + `" # note`}
		if !strings.ContainsAny(value, "'\n") {
			lines = append(lines, "A='"+value+"'")
		}
		for _, line := range lines {
			if got, err := parseSecrets(line); err != nil || got["A"] != value {
				t.Errorf("%s gave %q, %v", line, got, err)
			}
		}
	})
}
