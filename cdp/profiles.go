package cdp

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/cdp/internal/profile"
	"github.com/pitwall-dev/pitwall/cdp/internal/system"
)

// Profile is one of the user's browser profiles.
type Profile struct {
	// ID tells it from all others, as in "Chrome/Profile 1".
	ID string `json:"id"`
	// Name is what the browser shows.
	Name    string `json:"name"`
	Account string `json:"account,omitempty"`
	Path    string `json:"path"`
	// Kept is when its kept copy was made, or zero if there is none.
	Kept time.Time `json:"kept,omitzero"`

	product system.Product
	copyDir string
}

// productsOf are those whose folders are searched.
func productsOf(o Options) []system.Product {
	if o.UserDataDir == "" {
		return system.Products(runtime.GOOS, os.Getenv)
	}
	dir, _ := filepath.Abs(o.UserDataDir)
	return []system.Product{{Name: filepath.Base(dir), DataDirs: []string{dir}}}
}

// DeniedProfiles names the folders that Profiles may not read, each with its cure. It is nil if there are none.
func DeniedProfiles(o Options) (err error) {
	for _, product := range productsOf(o) {
		for _, dir := range product.DataDirs {
			err = errors.Join(err, profile.Denied(dir))
		}
	}
	return err
}

// Profiles lists the profiles of the browsers installed, or those in
// o.UserDataDir if that is set.
func Profiles(o Options) []Profile {
	var all []Profile
	for _, product := range productsOf(o) {
		keepIn := keptCopiesDir(o, product)
		for i, dir := range product.DataDirs {
			prefix := product.Name
			if i > 0 {
				prefix = fmt.Sprintf("%s %d", prefix, i+1)
			}
			for _, entry := range profile.List(dir) {
				p := Profile{
					ID: prefix + "/" + entry.Folder, Name: entry.Name, Account: entry.Account,
					Path: filepath.Join(dir, entry.Folder), product: product,
				}
				if o.StateDir != "" {
					p.copyDir = profile.KeptPath(keepIn, p.Path)
					p.Kept = profile.KeptAt(p.copyDir)
				}
				all = append(all, p)
			}
		}
	}
	return all
}

// browserFor finds the browser to start on a product's profile. Cookies are encrypted
// with a key that only the same product gets.
func browserFor(o Options, product system.Product) (string, error) {
	own, _ := product.Installed()
	return Find(cmp.Or(o.Chrome, own))
}

// keptCopiesDir is the state folder, unless the product's browser cannot see that.
func keptCopiesDir(o Options, product system.Product) string {
	chrome, _ := browserFor(o, product) // with none, nothing is confined
	return cmp.Or(confinementOf(chrome).Shared, o.StateDir)
}

// FindProfile returns the profile that o.Profile names by its ID, name, folder,
// account or path.
func FindProfile(o Options) (Profile, error) {
	if filepath.IsAbs(o.Profile) {
		o.Profile = filepath.Clean(o.Profile)
		o.UserDataDir = filepath.Dir(o.Profile)
	}
	var matches []Profile
	all := Profiles(o)
	for _, p := range all {
		for _, name := range []string{p.ID, p.Name, p.Account, p.Path, filepath.Base(p.Path)} {
			if name != "" && strings.EqualFold(name, o.Profile) {
				matches = append(matches, p)
				break
			}
		}
	}
	if len(matches) == 1 {
		return matches[0], nil
	}
	switch denied := DeniedProfiles(o); {
	case len(matches) > 1:
		return Profile{}, fmt.Errorf("%d profiles are called %q; name one of %s", len(matches), o.Profile, listed(matches))
	case denied != nil:
		return Profile{}, fmt.Errorf("the profile %q was not found: %w", o.Profile, denied)
	case len(all) == 0:
		return Profile{}, fmt.Errorf("there is no profile %q: no browser profiles were found", o.Profile)
	}
	return Profile{}, fmt.Errorf("there is no profile %q; there are %s", o.Profile, listed(all))
}

func listed(profiles []Profile) string {
	var names []string
	for _, p := range profiles {
		names = append(names, fmt.Sprintf("%q (%s)", p.ID, p.Name))
	}
	return strings.Join(names, ", ")
}

// Keep makes a copy that later starts use and that outlives them, or refreshes
// that copy from the original. The profile must have been found with a StateDir.
func (p Profile) Keep() error {
	if p.copyDir == "" {
		return errors.New("there is no state folder to keep a copy in")
	}
	return profile.Keep(p.Path, p.copyDir)
}

// Forget removes the kept copy.
func (p Profile) Forget() error {
	if p.Kept.IsZero() {
		return fmt.Errorf("no copy of %s is kept", p.ID)
	}
	return profile.Forget(p.copyDir)
}

// prepareProfile returns the folder to start in, and the browser to start.
func (b *Browser) prepareProfile(o Options) (dir *profile.Dir, chrome string, err error) {
	var source Profile
	if o.Profile != "" {
		if source, err = FindProfile(o); err != nil {
			return nil, "", err
		}
	}
	if chrome, err = browserFor(o, source.product); err != nil {
		return nil, "", err
	}
	confined := confinementOf(chrome)
	switch {
	case !source.Kept.IsZero():
		dir, err = profile.Use(source.copyDir)
		b.note("Chrome runs on the copy of %s kept on %s; `pitwall profiles refresh` renews it.", source.ID, source.Kept.Format(time.DateOnly))
	case o.Profile == "" && o.UserDataDir != "":
		dir, err = chosenProfile(confined, o.UserDataDir)
	default:
		dir, err = temporaryProfile(confined)
	}
	if err != nil {
		return nil, "", err
	}
	b.onClose(dir.Release)
	b.noteConfinement(confined, dir)
	if o.Profile != "" && !dir.Kept {
		b.note("Chrome runs on a private copy of %s, which is removed afterwards.", source.ID)
		err = profile.Copy(source.Path, dir.Path)
	}
	return dir, chrome, err
}
