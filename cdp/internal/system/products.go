// Package system knows where each operating system keeps browsers and displays,
// and runs a browser's process.
package system

import (
	"cmp"
	"os/exec"
	"path/filepath"
)

// Product is a browser that speaks CDP.
type Product struct {
	Name string
	// Executables are command names or paths, best first.
	Executables []string
	// DataDirs are where it keeps the user's profiles.
	DataDirs []string
}

// Installed returns the first of the product's executables that exists.
func (p Product) Installed() (string, bool) {
	for _, name := range p.Executables {
		if path, err := exec.LookPath(name); err == nil {
			return path, true
		}
	}
	return "", false
}

// Products lists the browsers known on an operating system, preferred first.
func Products(goos string, getenv func(string) string) []Product {
	switch goos {
	case "darwin":
		return macProducts(getenv("HOME"))
	case "windows":
		return windowsProducts(getenv)
	}
	home := getenv("HOME")
	config := cmp.Or(getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
	in := func(dir string) []string { return []string{filepath.Join(config, dir)} }
	// A Flatpak has profiles of its own, which only it can decrypt.
	flatpak := func(name, id, data string) Product {
		const exported = "flatpak/exports/bin"
		return Product{
			Name:        name + " Flatpak",
			Executables: []string{id, filepath.Join(home, ".local/share", exported, id), filepath.Join("/var/lib", exported, id)},
			DataDirs:    []string{filepath.Join(home, ".var/app", id, "config", data)},
		}
	}
	return []Product{
		{"Chrome", []string{"google-chrome-stable", "google-chrome", "/opt/google/chrome/chrome"}, in("google-chrome")},
		{
			"Chromium",
			[]string{"chromium", "chromium-browser", "/usr/bin/chromium", "/usr/bin/chromium-browser", "/snap/bin/chromium"},
			append(in("chromium"), filepath.Join(home, "snap/chromium/common/chromium")),
		},
		{"Edge", []string{"microsoft-edge-stable", "microsoft-edge", "/opt/microsoft/msedge/msedge"}, in("microsoft-edge")},
		{"Brave", []string{"brave-browser", "brave", "/opt/brave.com/brave/brave"}, in("BraveSoftware/Brave-Browser")},
		{"Chrome Beta", []string{"google-chrome-beta"}, in("google-chrome-beta")},
		{"Chrome Dev", []string{"google-chrome-unstable"}, in("google-chrome-unstable")},
		flatpak("Chrome", "com.google.Chrome", "google-chrome"),
		flatpak("Chromium", "org.chromium.Chromium", "chromium"),
		flatpak("Edge", "com.microsoft.Edge", "microsoft-edge"),
		flatpak("Brave", "com.brave.Browser", "BraveSoftware/Brave-Browser"),
	}
}

func macProducts(home string) []Product {
	product := func(name, app, data string) Product {
		inside := filepath.Join("Applications", app+".app", "Contents", "MacOS", app)
		return Product{
			name,
			[]string{filepath.Join("/", inside), filepath.Join(home, inside)},
			[]string{filepath.Join(home, "Library", "Application Support", data)},
		}
	}
	return []Product{
		product("Chrome", "Google Chrome", "Google/Chrome"),
		product("Chromium", "Chromium", "Chromium"),
		product("Edge", "Microsoft Edge", "Microsoft Edge"),
		product("Brave", "Brave Browser", "BraveSoftware/Brave-Browser"),
		product("Chrome Beta", "Google Chrome Beta", "Google/Chrome Beta"),
		product("Chrome Canary", "Google Chrome Canary", "Google/Chrome Canary"),
	}
}

func windowsProducts(getenv func(string) string) []Product {
	product := func(name, folder, exe string) Product {
		p := Product{Name: name, DataDirs: []string{filepath.Join(getenv("LOCALAPPDATA"), folder, "User Data")}}
		for _, variable := range []string{"LOCALAPPDATA", "ProgramFiles", "ProgramFiles(x86)"} {
			if root := getenv(variable); root != "" {
				p.Executables = append(p.Executables, filepath.Join(root, folder, "Application", exe))
			}
		}
		return p
	}
	return []Product{
		product("Chrome", "Google/Chrome", "chrome.exe"),
		product("Chromium", "Chromium", "chrome.exe"),
		product("Edge", "Microsoft/Edge", "msedge.exe"),
		product("Brave", "BraveSoftware/Brave-Browser", "brave.exe"),
		product("Chrome Beta", "Google/Chrome Beta", "chrome.exe"),
		product("Chrome Canary", "Google/Chrome SxS", "chrome.exe"),
	}
}
