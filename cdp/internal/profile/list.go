package profile

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
)

// Entry is a profile inside a user data folder.
type Entry struct{ Folder, Name, Account string }

// List returns the profiles in a user data folder, which need not exist.
func List(dataDir string) (entries []Entry) {
	var state struct {
		Profile struct {
			Known map[string]struct {
				Name    string `json:"name"`
				Account string `json:"user_name"`
			} `json:"info_cache"`
		} `json:"profile"`
	}
	readJSON(filepath.Join(dataDir, "Local State"), &state)
	folders, _ := os.ReadDir(dataDir)
	for _, folder := range folders {
		name := folder.Name()
		info, known := state.Profile.Known[name]
		// Chrome takes some seconds to write a new profile into Local State.
		_, err := os.Stat(filepath.Join(dataDir, name, "Preferences"))
		if known || (err == nil || name == "Default") && name != "System Profile" && name != "Guest Profile" {
			entries = append(entries, Entry{Folder: name, Name: cmp.Or(info.Name, name), Account: info.Account})
		}
	}
	return entries
}

// readJSON leaves v alone if the file is missing or damaged, as Chrome does.
func readJSON(path string, v any) {
	if data, err := os.ReadFile(path); err == nil {
		_ = json.Unmarshal(data, v)
	}
}
