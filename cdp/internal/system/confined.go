package system

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// Confinement is the sandbox of a browser that came as a snap or a Flatpak. Both
// have a /tmp of their own. The zero value is no sandbox.
type Confinement struct {
	// Kind is "snap" or "Flatpak".
	Kind string
	// Shared is a folder that both the browser and Pitwall can write, at the same path.
	Shared string

	home string
}

var (
	snapName  = regexp.MustCompile(`(?:/snap/bin/|\bsnap run )([a-z0-9][a-z0-9-]*)`)
	flatpakID = regexp.MustCompile(`(?:/flatpak/exports/bin/|\bflatpak run (?:-\S+ )*)([\w-]+(?:\.[\w-]+){2,})`)
)

// ConfinementOf tells by a browser's path, by where that leads, or by the script
// that it is, as Ubuntu's chromium-browser is one that starts the snap.
func ConfinementOf(program, home string) Confinement {
	target, _ := os.Readlink(program) // most are no link
	for _, text := range []string{program, target, scriptText(program)} {
		if found := snapName.FindStringSubmatch(text); found != nil {
			return Confinement{Kind: "snap", Shared: filepath.Join(home, "snap", found[1], "common", "pitwall"), home: home}
		}
		if found := flatpakID.FindStringSubmatch(text); found != nil {
			return Confinement{Kind: "Flatpak", Shared: filepath.Join(home, ".var", "app", found[1], "pitwall"), home: home}
		}
	}
	return Confinement{}
}

// scriptText is empty for a program that is not a script.
func scriptText(program string) string {
	const longest = 16 << 10
	f, err := os.Open(program)
	if err != nil {
		return ""
	}
	defer f.Close()
	start, _ := io.ReadAll(io.LimitReader(f, longest))
	if !strings.HasPrefix(string(start), "#!") {
		return ""
	}
	return string(start)
}

// Hides reports whether the browser is sure not to see what Pitwall sees at an absolute path.
func (c Confinement) Hides(path string) bool {
	if c.Kind == "" {
		return false
	}
	if inHome, err := filepath.Rel(c.home, path); err == nil && filepath.IsLocal(inHome) {
		return c.Kind == "snap" && strings.HasPrefix(inHome, ".")
	}
	return strings.HasPrefix(path+"/", "/tmp/")
}
