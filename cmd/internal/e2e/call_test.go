package e2e

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/cmd/internal/scriptapi"
)

func TestShellCallsShareATab(t *testing.T) {
	t.Parallel()
	h, site := NewHome(t), OpenShop(t)
	view := h.Must("call", "navigate", "url="+site.URL+"/login")
	email := regexp.MustCompile(`\[(e\d+)\] textbox "Email"`).FindStringSubmatch(view)
	if email == nil {
		t.Fatalf("no ref in:\n%s", view)
	}
	h.Must("call", "type", "target="+email[1], "text=007", "submit=false")
	var reply scriptapi.Reply
	out := h.Must("call", "evaluate", `{"expression": "document.forms[0].email.value"}`, "--json")
	if err := json.Unmarshal([]byte(out), &reply); err != nil || !reply.OK || string(reply.Data) != `"007"` {
		t.Errorf("evaluate gave %s", out)
	}

	for file, start := range map[string]string{"page.png": "\x89PNG", "page.pdf": "%PDF"} {
		h.Must("call", "capture_image", "-o", file)
		if data, err := os.ReadFile(filepath.Join(h.WorkDir, file)); err != nil || !bytes.HasPrefix(data, []byte(start)) {
			t.Errorf("%s is not what its name says: %v", file, err)
		}
	}

	for want, args := range map[string][]string{
		"not_found":      {"click", "target=#nothing"},
		"not valid JSON": {"click", `{"target":`},
		"not key=value":  {"click", "Save"},
		"invalid_args":   {"clik"},
		"--session":      {"view_page", "--ask", "all"},
		"Saved " + h.Dir: {"capture_image", "-o", "missing/page.png"},
	} {
		if out := h.Run(append([]string{"call"}, args...)...); out.Exit != 1 || !strings.Contains(out.Stdout, want) {
			t.Errorf("%v gave %+v, want %s", args, out, want)
		}
	}
}
