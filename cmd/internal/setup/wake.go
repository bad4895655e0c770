package setup

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// hookSeconds is how long Claude Code lets the hook wait: a day.
const hookSeconds = 86400

// wakeEvents are when Claude Code becomes idle.
var wakeEvents = []string{"SessionStart", "Stop"}

// CanWake is true of a client that a note can wake.
func (c Client) CanWake() bool { return c.ID == "claude-code" }

// WakeFile is where Claude Code keeps the user's hooks.
func WakeFile() (string, error) {
	home, err := os.UserHomeDir()
	return filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude")), "settings.json"), err
}

// Wake plans to put the hook that wakes Claude Code into a settings file. hook's
// command is the program and any flags; with none, the hook is taken out.
func Wake(path string, hook Server) (*Change, error) {
	f, err := readFile(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	change := &Change{file: f, text: f.text}
	var had any
	for _, event := range wakeEvents {
		if had, err = change.putHook(event, hook.hookEntry()); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	if change.text != f.text {
		change.Diff = diff(showHook(had), showHook(hook.hookEntry()))
	}
	return change, nil
}

// putHook makes entry Pitwall's only hook for an event, and returns the one that was there.
func (c *Change) putHook(event string, entry any) (had any, err error) {
	var format jsonFormat
	path := []string{"hooks", event}
	values, err := format.decode(c.text)
	if err != nil {
		return nil, err
	}
	_, isTable := values["hooks"].(table)
	entries, isList := lookup(values, path...).([]any)
	if values["hooks"] != nil && !isTable || lookup(values, path...) != nil && !isList {
		return nil, errors.New(`"hooks" must hold a list for each event`)
	}
	if i := slices.IndexFunc(entries, isWakeHook); i >= 0 {
		had = entries[i]
	}
	if reflect.DeepEqual(had, entry) {
		return had, nil
	}
	entries = slices.DeleteFunc(entries, isWakeHook)
	if entry != nil {
		entries = append(entries, entry)
	}
	if len(entries) == 0 {
		c.text, err = format.remove(c.text, path)
	} else {
		c.text, err = format.put(c.text, path, entries)
	}
	return had, err
}

func isWakeHook(entry any) bool {
	hooks, _ := lookup(entry, "hooks").([]any)
	if len(hooks) != 1 {
		return false
	}
	command, _ := lookup(hooks[0], "command").(string)
	return strings.Contains(command, " notes --hook")
}

// hookEntry is nil for a server with no command.
func (s Server) hookEntry() any {
	if len(s.Command) == 0 {
		return nil
	}
	var words []string
	if home := s.Env["PITWALL_HOME"]; home != "" {
		words = append(words, "PITWALL_HOME="+shellWord(home))
	}
	for _, word := range slices.Insert(slices.Clone(s.Command), 1, "notes", "--hook") {
		words = append(words, shellWord(word))
	}
	hook := table{"type": "command", "command": strings.Join(words, " "), "asyncRewake": true, "timeout": float64(hookSeconds)}
	return table{"hooks": []any{hook}}
}

var plainWord = regexp.MustCompile(`^[\w./:=-]+$`)

func shellWord(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

func showHook(entry any) string {
	if entry == nil {
		return ""
	}
	return jsonFormat{}.show([]string{"hooks", strings.Join(wakeEvents, ", ")}, entry)
}
