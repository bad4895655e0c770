package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func execute(t *testing.T, args ...string) (string, error) {
	t.Helper()
	var out strings.Builder
	root := commands()
	root.SetArgs(args)
	root.SetOut(&out)
	root.SetErr(&out)
	err := root.ExecuteContext(t.Context())
	return out.String(), err
}

func says(t *testing.T, line string, wanted ...string) {
	t.Helper()
	out, err := execute(t, strings.Split(line, " ")...)
	if err != nil {
		out += err.Error()
	}
	for _, want := range wanted {
		if !strings.Contains(out, want) {
			t.Errorf("pitwall %s: want %q in:\n%s", line, want, out)
		}
	}
}

// cleanHome keeps a test away from the developer's own clients.
func cleanHome(t *testing.T) string {
	home := t.TempDir()
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); regexp.MustCompile(`^(PITWALL|XDG|CLAUDE|CODEX|GEMINI|CLINE)_`).MatchString(name) {
			t.Setenv(name, "")
		}
	}
	for _, name := range []string{"HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"} {
		t.Setenv(name, home)
	}
	return home
}

func TestEveryCommandHasAnExampleThatParses(t *testing.T) {
	example := regexp.MustCompile(`pitwall( [^|)\n]*)`)
	word := regexp.MustCompile(`'[^']*'|\S+`)
	walk(commands(), func(cmd *cobra.Command) {
		if cmd.Short == "" || !strings.Contains(cmd.Example, cmd.CommandPath()) {
			t.Errorf("%s needs a summary and an example of itself", cmd.CommandPath())
		}
		for _, line := range example.FindAllStringSubmatch(cmd.Example, -1) {
			named, rest, err := commands().Find(word.FindAllString(line[1], -1))
			if err == nil {
				err = named.ParseFlags(rest)
			}
			if err == nil {
				err = named.ValidateArgs(named.Flags().Args())
			}
			if err != nil {
				t.Errorf("%s: %v", line[0], err)
			}
		}
	})
}

func TestCompletion(t *testing.T) {
	cleanHome(t)
	t.Setenv("PITWALL_HOME", t.TempDir())
	dir, _ := recordingsDir()
	if err := os.MkdirAll(filepath.Join(dir, "run-1"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.CopyFS(filepath.Join(dir, "run-1"), os.DirFS("../../recordings/testdata/version1")); err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]string{
		"se":                     "setup\t",
		"setup ":                 "vscode\tVS Code",
		"setup codex --ask ":     "risky\n",
		"--transport ":           "pipe\nport\n",
		"export last -f ":        "playwright\n",
		"view ":                  "last\nrun-1\t",
		"call ":                  "fill_form\t",
		"call click ":            "target=",
		"call scroll direction=": "direction=down\n",
		"serve --upload-dir ":    "FilterDirs",
		"serve --secrets ":       "DirectiveDefault",
		"status ":                "NoFileComp",
	} {
		says(t, "__complete "+line, want)
	}
	for _, shell := range completionCommand().ValidArgs {
		says(t, "completion "+shell, "# "+shell+" completion")
	}
	says(t, "completion csh", "exit 2", "pitwall completion --help")
}

func TestSetupFromStartToRemoval(t *testing.T) {
	home := cleanHome(t)
	t.Chdir(home)
	t.Setenv("PITWALL_HOME", "mine")
	file := filepath.Join(home, ".codex", "config.toml")
	says(t, "setup codex --print", "[mcp_servers.pitwall]", file)
	says(t, "setup codex --dry-run", "+ args", "Nothing was changed")
	says(t, "setup codex --ask sometimes", "exit 2", "risky")
	says(t, "setup codex --profile Work --extension", "exit 2", "give only one")
	says(t, "setup emacs", "exit 2", "claude-code, codex")
	says(t, "setup codex --remove", "nothing to remove")
	if left, _ := os.ReadDir(home); len(left) > 0 {
		t.Fatalf("wrote %v", left)
	}

	says(t, "setup codex --ask risky --headless --secrets shop.env --name work", file, " --name work\n",
		`+ args = ["mcp", "--ask", "risky", "--headless", "--secrets", "`+filepath.Join(home, "shop.env"), `PITWALL_HOME = "`+filepath.Join(home, "mine"))
	says(t, "setup codex", "already set up")
	says(t, "setup", "codex        set up")

	const doctor = "doctor --port 0 --chrome ./none"
	says(t, doctor, "exit 1", "doctor --fix", "ok    clients  Codex is set up")
	t.Setenv("PITWALL_HOME", "other")
	says(t, doctor, "is not given this PITWALL_HOME")
	if err := os.WriteFile(file, []byte("[mcp_servers.pitwall]\ncommand = '/gone'\n"), 0); err != nil {
		t.Fatal(err)
	}
	says(t, doctor, "Codex runs /gone, which is not there; run `pitwall setup codex`")

	says(t, "setup codex --remove", "- command", "Removed")
	says(t, doctor, "add it with `pitwall setup CLIENT`")
}

func TestAToolHasHelpOfItsOwn(t *testing.T) {
	says(t, "call fill_form --help", "fields=[{target, value}]", "Required.")
	says(t, "call --help", "Examples:")
}

func TestTheManualHasEveryCommandAndSetting(t *testing.T) {
	manual, err := os.ReadFile("../../docs/configuration.md")
	if err != nil {
		t.Fatal(err)
	}
	has := func(name string) {
		if !regexp.MustCompile("`(pitwall )?" + name + "[ `]").Match(manual) {
			t.Errorf("docs/configuration.md lacks %s", name)
		}
	}
	root := commands()
	for _, cmd := range root.Commands() {
		has(cmd.Name())
	}
	root.Flags().VisitAll(func(f *pflag.Flag) { has("--" + f.Name) })
}
