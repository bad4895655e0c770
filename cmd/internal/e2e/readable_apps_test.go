//go:build apps

package e2e

import (
	"flag"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/cmd/internal/realapps"
)

var screens = flag.String("screens", "", "write each page's screen, in colour, to this folder")

var listedWords = regexp.MustCompile(`(?s)words: (.*) :end`)

// unread lists the words that are not on a screen, or not as often.
func unread(words []string, screen string) []string {
	// The header and the footer are not the page.
	rows := strings.Split(strings.ToLower(screen), "\n")
	page := strings.Join(rows[2:len(rows)-2], "\n")
	seen := map[string]int{}
	var missing []string
	for _, word := range words {
		word = strings.ToLower(word)
		seen[word]++
		if seen[word] > strings.Count(page, word) {
			missing = append(missing, word)
		}
	}
	return missing
}

func TestRealPagesCanBeRead(t *testing.T) {
	t.Parallel()
	script, err := os.ReadFile("testdata/visible-words.js")
	if err != nil {
		t.Fatal(err)
	}
	gitea := realapps.Start(t, realapps.Gitea).URL
	django := realapps.Start(t, realapps.Django).URL
	files := http.FileServer(http.Dir(NPM(t, "")))
	packages := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// The pages name fonts and scripts on other hosts, which a test must not ask for.
		w.Header().Set("Content-Security-Policy", "default-src 'self' 'unsafe-inline' data:")
		files.ServeHTTP(w, r)
	}))
	t.Cleanup(packages.Close)
	home := NewHome(t)
	home.Serve()
	agent := home.Agent()
	agent.Calls("navigate", Args{"url": django + "/admin/"})
	agent.Calls("type", Args{"target": "#id_username", "text": realapps.User})
	agent.Calls("type", Args{"target": "#id_password", "text": realapps.Password, "submit": true})
	human := home.Human()
	human.Sees("navigate")
	human.Presses("7", "z")

	for _, page := range []struct{ name, url, text string }{
		{name: "gitea-repository", url: gitea + "/alice/garage", text: "Commit"},
		{name: "gitea-issues", url: gitea + "/alice/garage/issues", text: "Milestone"},
		{name: "gitea-issue", url: gitea + "/alice/garage/issues/1", text: "opened"},
		{name: "swagger-ui", url: gitea + "/api/swagger", text: "Authorize"},
		{name: "django-index", url: django + "/admin/", text: "administration"},
		{name: "django-list", url: django + "/admin/auth/user/", text: "alice"},
		{name: "django-form", url: django + "/admin/auth/user/1/change/", text: "Username"},
		{name: "adminlte-dashboard", url: packages.URL + "/admin-lte/dist/index2.html", text: "CPU Traffic"},
		{name: "adminlte-tables", url: packages.URL + "/admin-lte/dist/tables/simple.html", text: "Bordered Table"},
		{name: "adminlte-timeline", url: packages.URL + "/admin-lte/dist/UI/timeline.html", text: "Etsy"},
	} {
		agent.Calls("navigate", Args{"url": page.url})
		agent.Calls("wait_for", Args{"text": page.text})
		human.Sees(page.text)
		var words, missing []string
		readable := patiently(func() bool {
			words = strings.Fields(listedWords.FindStringSubmatch(agent.Calls("evaluate", Args{"expression": string(script)}).Text)[1])
			missing = unread(words, human.Screen())
			return len(words) > 20 && len(missing)*100 <= len(words)*5
		})
		t.Logf("%s: %d of %d words; missing %q", page.name, len(words)-len(missing), len(words), missing)
		if !readable {
			t.Errorf("%s cannot be read:\n%s", page.name, human.Screen())
		}
		if *screens == "" {
			continue
		}
		if err := os.WriteFile(filepath.Join(*screens, page.name+".ansi"), []byte(human.Picture()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}
