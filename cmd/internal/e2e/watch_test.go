package e2e

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/cmd/internal/shop"
)

// savesInVain signs in and clicks the broken Save. One reply must tell all.
func savesInVain(t *testing.T, agent *Agent, site *Shop) {
	t.Helper()
	agent.SignsIn(site)
	agent.Calls("type", Args{"target": `textbox "Title"`, "text": "Soft tyres"})
	agent.Calls("click", Args{"target": `button "Save"`}).
		Has(`button "Save"`, `alert "Could not save"`, `POST /api/items 500 {"error":"title is required"}`, "TypeError", "app.js:")

	if form, _ := url.ParseQuery(site.ReceivedOne("POST /login")); form.Get("password") != shop.Password {
		t.Errorf("the shop got the sign-in %v", form)
	}
	if body := site.ReceivedOne("POST /api/items"); body != `{"name":"Soft tyres"}` {
		t.Errorf("the shop got the item %s", body)
	}
}

// followsTheSave looks for the failed Save in each pane. At 80 by 24 a pane is
// alone on the screen, so none can stand in for another.
func followsTheSave(t *testing.T, human *Human) {
	t.Helper()
	human.Sees(`click button "Save"`)
	for _, pane := range []struct {
		key   string
		shows []string
	}{
		{"1", []string{"Clicked [e"}},
		{"2", []string{`heading "New item"`, `value="Soft tyres"`}},
		{"3", []string{`+ alert "Could not save"`}},
		{"4", []string{"500 POST   /api/items"}},
		{"5", []string{"TypeError"}},
		{"7", []string{"▀"}},
	} {
		human.Presses(pane.key)
		human.Sees(pane.shows...)
	}
}

func TestAHumanWatchesAnAgentOverStdio(t *testing.T) {
	t.Parallel()
	home, site := NewHome(t), OpenShop(t)
	human := home.HumanAt(80, 24)
	human.Sees("Waiting for an agent", "setup claude-code")
	savesInVain(t, home.Agent(), site)
	followsTheSave(t, human)
}

func TestAHumanWatchesAnAgentOverHTTP(t *testing.T) {
	t.Parallel()
	home, site := NewHome(t), OpenShop(t)
	human := home.Human()
	savesInVain(t, home.HTTPAgent("courier"), site)
	human.Sees("courier", `click button "Save"`, "Could not save", "500 POST   /api/items", "TypeError")
}

func TestALateHumanSeesTheWholeHistory(t *testing.T) {
	t.Parallel()
	home, site := NewHome(t), OpenShop(t)
	agent := home.Agent()
	savesInVain(t, agent, site)

	human := home.HumanAt(80, 24)
	followsTheSave(t, human)
	human.Resizes(160, 45)
	human.Sees("navigate /login", "fill_form", `click button "Sign in"`, `type textbox "Title"`)
	agent.Calls("click", Args{"target": DeleteButton(2)})
	human.Sees(`click button "Delete"`)
}

func TestTheTypedPasswordIsInNoReplyScreenOrFile(t *testing.T) {
	t.Parallel()
	home := NewHome(t)
	site, agent, human := home.Start("--verbose")
	agent.Calls("navigate", Args{"url": site.URL + "/login"})
	agent.Calls("type", Args{"target": `textbox "Password"`, "text": shop.Password})
	agent.Calls("view_page", Args{"filter": "all"}).Has("[redacted]")
	agent.Calls("evaluate", Args{"expression": "password.value"})
	agent.Calls("evaluate", Args{"expression": "console.error('typed', password.value)"})
	agent.Begins("type", Args{"target": "#gone", "text": shop.Password, "timeout": 1500}).FailsWith("not_found")
	agent.SignsIn(site)
	agent.Calls("console_logs", nil).Has("typed")
	requests := agent.Calls("network_monitor", Args{"pattern": "/login"}).Has("POST")
	for _, id := range regexp.MustCompile(`\br\d+\b`).FindAllString(requests.Text, -1) {
		agent.Calls("network_monitor", Args{"action": "detail", "id": id})
	}
	if !strings.Contains(agent.Told(), "password=") {
		t.Errorf("the agent never read the sign-in's request:\n%s", agent.Told())
	}

	// The human goes back through every call's arguments and reply, and forward
	// through every call's page. The other panes are in view all along.
	agent.Calls("tab_status", nil)
	var row []string
	Eventually(t, "the last call's row", func() bool {
		row = regexp.MustCompile(`(\d+) ✓ tab_status`).FindStringSubmatch(human.Screen())
		return row != nil
	})
	last, _ := strconv.Atoi(row[1])
	human.Presses("1")
	for call := last - 1; call >= 1; call-- {
		human.Presses("h")
		human.Sees(fmt.Sprintf("▸%2d ", call))
	}
	human.Presses("2")
	for call := 2; call <= last; call++ {
		human.Presses("l")
		human.Sees(fmt.Sprintf("▸%2d ", call))
	}
	agent.Leaves()
	home.Must("stop")

	places := map[string][]byte{"the replies": []byte(agent.Told()), "the terminal": []byte(human.Raw())}
	recorded := false
	for path, content := range filesUnder(t, home.Dir) {
		places[path] = content
		recorded = recorded || bytes.Contains(content, []byte("{{secret:"))
	}
	if !recorded {
		t.Error("no file holds the password's placeholder")
	}
	for place, content := range places {
		for _, form := range []string{shop.Password, base64.RawStdEncoding.EncodeToString([]byte(shop.Password))} {
			if bytes.Contains(content, []byte(form)) {
				t.Errorf("%q is in %s", form, place)
			}
		}
	}
}

// filesUnder reads every file, and unpacks those that are compressed.
func filesUnder(t *testing.T, dir string) map[string][]byte {
	t.Helper()
	files := map[string][]byte{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		if files[path], err = os.ReadFile(path); err != nil || !bytes.HasPrefix(files[path], []byte("\x28\xb5\x2f\xfd")) {
			return err
		}
		unpacker, err := zstd.NewReader(bytes.NewReader(files[path]))
		if err != nil {
			return err
		}
		defer unpacker.Close()
		files[path], err = io.ReadAll(unpacker)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestMistakesAreNamedAndTheNextCallWorks(t *testing.T) {
	t.Parallel()
	site, agent, human := Start(t)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	_ = listener.Close()

	for _, mistake := range []struct {
		tool       string
		args       Args
		code, says string
	}{
		{"click", Args{"taget": "e1"}, "invalid_args", "target"},
		{"click", Args{"target": "e9999"}, "not_found", "e9999"},
		{"navigate", Args{"url": "http://" + listener.Addr().String()}, "navigation_failed", "REFUSED"},
	} {
		agent.Begins(mistake.tool, mistake.args).FailsWith(mistake.code, mistake.says)
		human.Sees(mistake.code)
		agent.Calls("navigate", Args{"url": site.URL}).Has(`button "Sign in"`)
	}
}

func TestAMissingChromeIsNamedAndFoundOnceItIsThere(t *testing.T) {
	t.Parallel()
	home, site := NewHome(t), OpenShop(t)
	chrome := filepath.Join(t.TempDir(), "chrome")
	agent := home.Agent("--chrome", chrome)
	agent.Begins("navigate", Args{"url": site.URL}).FailsWith("browser_unavailable", chrome)

	installed, err := cdp.Find(os.Getenv("CHROME_PATH"))
	if err != nil {
		t.Fatal(err)
	}
	if err := WriteProgram(chrome, []byte("#!/bin/sh\nexec '"+installed+"' \"$@\"\n")); err != nil {
		t.Fatal(err)
	}
	agent.Calls("navigate", Args{"url": site.URL}).Has(`button "Sign in"`)
}
