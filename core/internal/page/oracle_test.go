package page_test

import (
	"net/http"
	"testing"

	"github.com/pitwall-dev/pitwall/core/internal/testkit"
)

func TestRolesAndNamesAreChromes(t *testing.T) {
	t.Parallel()
	site := testkit.Serve(t)
	site.Handle("/", http.FileServer(http.Dir("testdata")))
	agent := testkit.NewOracleAgent(t)
	agent.Navigate(site.URL + "/names.html")
	if got := agent.Oracle(); got.Controls < 70 || len(got.Missing) > 0 {
		t.Errorf("of Chrome's %d controls the snapshot lacks %q", got.Controls, got.Missing)
	}
}
