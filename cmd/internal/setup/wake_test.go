package setup

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheWakeHookLeavesOtherHooksAlone(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "settings.json")
	mine := `{"model": "opus", "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}]}}`
	if err := os.WriteFile(path, []byte(mine), 0o600); err != nil {
		t.Fatal(err)
	}
	apply := func(hook Server) (diff, text string) {
		change, err := Wake(path, hook)
		if err == nil {
			err = change.Save()
		}
		if err != nil {
			t.Fatal(err)
		}
		return change.Diff, change.text
	}
	hook := Server{Command: []string{"/my tools/pitwall", "--name", "shop"}}
	if _, text := apply(hook); strings.Count(text, "'/my tools/pitwall' notes --hook --name shop") != 2 || !strings.Contains(text, "say done") {
		t.Errorf("after adding:\n%s", text)
	}
	if diff, _ := apply(hook); diff != "" {
		t.Errorf("adding it again changed:\n%s", diff)
	}
	if _, text := apply(Server{}); text != mine {
		t.Errorf("after removing:\n%s", text)
	}
}
