package cdp

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/pitwall-dev/pitwall/cdp/internal/profile"
	"github.com/pitwall-dev/pitwall/cdp/internal/system"
)

func confinementOf(chrome string) system.Confinement {
	return system.ConfinementOf(chrome, os.Getenv("HOME"))
}

// temporaryProfile makes a profile folder where the browser can see it.
func temporaryProfile(confined system.Confinement) (*profile.Dir, error) {
	if confined.Kind == "" {
		return profile.Temporary(os.TempDir())
	}
	if err := os.MkdirAll(confined.Shared, 0o700); err != nil {
		return nil, fmt.Errorf("could not make a folder that the %s can see: %w", confined.Kind, err)
	}
	return profile.Temporary(confined.Shared)
}

// chosenProfile readies the user's own folder, unless the browser would see another or none.
func chosenProfile(confined system.Confinement, path string) (*profile.Dir, error) {
	if full, err := filepath.Abs(path); err == nil && confined.Hides(full) {
		return nil, fmt.Errorf("the browser is a %s, which cannot see %s. Give --user-data-dir a folder in %s", confined.Kind, full, confined.Shared)
	}
	return profile.Use(path)
}

// noteConfinement has a confined browser save its downloads in its profile folder.
func (b *Browser) noteConfinement(confined system.Confinement, dir *profile.Dir) {
	if confined.Kind == "" {
		return
	}
	b.Info.DownloadDir = filepath.Join(dir.Path, "pitwall-downloads")
	b.note("The browser is a %s, which cannot read /tmp and some other folders. If an upload fails, move the file to your Downloads folder.", confined.Kind)
}
