//go:build full

package cdp

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestProfileCopyCarriesSignInsAndLeavesTheOriginal(t *testing.T) {
	url := site(t)
	users := Options{Headless: true, UserDataDir: t.TempDir()}
	b := open(t, users)
	openTab(t, b, url+"/login").eval(`localStorage.token = "t1"`)
	must(t, b.Close())
	original := contents(t, users.UserDataDir)

	o := Options{Headless: true, UserDataDir: users.UserDataDir, Profile: "default", StateDir: t.TempDir()}
	visit := func(want string) {
		t.Helper()
		b := open(t, o)
		page := openTab(t, b, url+"/")
		if got := page.eval(`cookie.textContent + " " + localStorage.token`); got != want {
			t.Errorf("the copy has %q, want %q", got, want)
		}
		page.eval(`localStorage.token = "changed"`)
		must(t, b.Close())
	}
	keep := func() {
		p, err := FindProfile(o)
		must(t, err)
		must(t, p.Keep())
	}
	visit("user=ada t1")
	keep()
	visit("user=ada t1")
	visit("user=ada changed")
	if diff := cmp.Diff(original, contents(t, users.UserDataDir)); diff != "" {
		t.Errorf("the original changed:\n%.2000s", diff)
	}

	openTab(t, open(t, users), url+"/")
	keep() // while the original is open
	visit("user=ada t1")

	must(t, Profiles(o)[0].Forget())
	failsWith(t, Profiles(o)[0].Forget(), "no copy")
}
