package flow

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings/internal/loose"
)

// Names are those of the flows in the project's folder.
func (l Loader) Names() []string {
	entries, _ := os.ReadDir(l.Locate(ProjectFolder)) // most projects have none
	var names []string
	for _, entry := range entries {
		if IsPath(entry.Name()) && !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, NameOf(entry.Name()))
		}
	}
	return slices.Compact(names)
}

// MakeFolderFor makes a project's folder of flows, if a file is to be written there.
func MakeFolderFor(path string) error {
	folder := filepath.Dir(path)
	if !strings.HasSuffix(filepath.ToSlash(folder), ProjectFolder) {
		return nil
	}
	return os.MkdirAll(folder, 0o755)
}

// Start says where one of the project's flows begins.
type Start struct {
	Name  string
	Title string
	Vars  []string

	base string
	// urls are patterns for the page that it opens, and the one that this leads to.
	urls []string
}

// Starts lists the project's flows, less those with mistakes.
func (l Loader) Starts() []Start {
	var starts []Start
	for _, name := range l.Names() {
		file, err := l.Open(name, "")
		if err != nil {
			continue
		}
		start := Start{Name: name, Title: file.Name}
		standIns := l
		standIns.Vars = Vars{}
		for _, v := range file.Vars {
			start.Vars = append(start.Vars, v.Name)
			standIns.Vars[v.Name] = cmp.Or(v.Value, v.Name)
		}
		program, err := standIns.Load(name)
		if err == nil {
			start.beginsWith(program.Steps[0])
			starts = append(starts, start)
		}
	}
	return starts
}

func (s *Start) beginsWith(first Instruction) {
	s.base = first.Wording.Base
	address, _ := first.Args["url"].(string)
	if address != "" {
		s.urls = append(s.urls, SecretForm.ReplaceAllString(Literal(address), "*"))
	}
	for _, e := range first.Expect {
		// Any other first step has left its page by the time that it expects a URL.
		if e.Kind == URL && (address != "" || first.Tool == "") {
			s.urls = append(s.urls, e.Value)
		}
	}
}

// IsAt reports whether the flow begins at an address.
func (s Start) IsAt(address string) bool {
	base := cmp.Or(s.base, loose.Origin(address))
	return slices.ContainsFunc(s.urls, func(pattern string) bool { return MatchesURL(pattern, address, base) })
}
