package cdp

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func contents(t *testing.T, root string) map[string]string {
	files := map[string]string{}
	must(t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		files[path] = ""
		if err == nil && entry.Type().IsRegular() {
			var data []byte
			data, err = os.ReadFile(path)
			files[path] = string(data)
		}
		return err
	}))
	return files
}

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

func TestProfileIsFoundByAnyOfItsNames(t *testing.T) {
	dir := t.TempDir()
	for _, folder := range []string{"Default", "Profile 1", "Profile 2", "ShaderCache"} {
		must(t, os.Mkdir(filepath.Join(dir, folder), 0o700))
	}
	must(t, os.WriteFile(filepath.Join(dir, "Local State"), []byte(`{"profile":{"info_cache":{"Default":{"name":"Home"},
		"Profile 1":{"name":"Work","user_name":"me@example.test"},"Profile 2":{"name":"Home"},"Deleted":{"name":"Gone"}}}}`), 0o600))
	want := filepath.Join(dir, "Profile 1")
	for _, name := range []string{"work", "Profile 1", "me@example.test", filepath.Base(dir) + "/Profile 1", want} {
		if p, err := FindProfile(Options{UserDataDir: dir, Profile: name}); p.Path != want {
			t.Errorf("%s gave %q, %v", name, p.Path, err)
		}
	}
	_, err := FindProfile(Options{UserDataDir: dir, Profile: "Home"})
	failsWith(t, err, "2 profiles", "/Default", "/Profile 2")
	_, err = FindProfile(Options{UserDataDir: dir, Profile: "Gone"})
	failsWith(t, err, `no profile "Gone"`, "(Work)")
}
