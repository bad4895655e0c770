package cdp

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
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
