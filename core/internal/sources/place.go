// Package sources leads from what runs in a page back to the project's files: from
// a frame of a stack through its source map, and from an element or a style rule to
// the line that wrote it. Where the page cannot tell, it says nothing.
package sources

import (
	"net/url"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
)

const maxPath = 200

// Place is a place in a file. Lines and columns count from one, and are zero
// where they are not known.
type Place struct {
	File   string `json:"file"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
	// Function is the one that the place is in, under its original name.
	Function string `json:"-"`
	// Library is true of code that is not the app's own.
	Library bool `json:"-"`
}

// String is src/Total.jsx:10:7, or as much of that as is known.
func (p Place) String() string {
	if p.Line == 0 || p.Column == 0 {
		return p.FileAndLine()
	}
	return p.FileAndLine() + ":" + strconv.Itoa(p.Column)
}

// FileAndLine is String without the column.
func (p Place) FileAndLine() string {
	file := ax.OneLine(p.File, maxPath)
	if p.Line == 0 {
		return file
	}
	return file + ":" + strconv.Itoa(p.Line)
}

// Frame is a place in a script as the browser runs it, counted from one.
type Frame struct {
	URL          string
	Line, Column int
	Function     string
	// Script is Chrome's id of the script. A stack that is text has none.
	Script string
}

// Unmapped is the place of a frame whose script has no map.
func (f Frame) Unmapped() Place {
	return Place{File: FileName(f.URL), Line: f.Line, Library: isLibrary(f.URL)}
}

// FileName is the last part of an address, or empty if there is no address.
func FileName(address string) string {
	u, err := url.Parse(address)
	if address == "" || err != nil {
		return ""
	}
	if u.Opaque != "" {
		return u.Scheme
	}
	name := path.Base(u.Path)
	if name == "/" || name == "." {
		return "(index)"
	}
	return ax.OneLine(name, 80)
}

var frameLine = regexp.MustCompile(`^\s+at (?:async )?(?:(.+?) \()?([a-z][a-z+-]*://.+?):(\d+):(\d+)\)?$`)

// ParseFrame reads a line of an error's stack, as V8 writes it.
func ParseFrame(line string) (Frame, bool) {
	parts := frameLine.FindStringSubmatch(line)
	if parts == nil {
		return Frame{}, false
	}
	frame := Frame{Function: parts[1], URL: parts[2]}
	frame.Line, _ = strconv.Atoi(parts[3]) // digits
	frame.Column, _ = strconv.Atoi(parts[4])
	return frame, true
}

// stackLine writes a place as V8 would write its frame.
func (p Place) stackLine() string {
	if p.Function == "" {
		return "    at " + p.String()
	}
	return "    at " + p.Function + " (" + p.String() + ")"
}

var libraryPath = regexp.MustCompile(`(^|/)(node_modules|bower_components)[/_]|/@vite/|/@react-refresh|^webpack/|^\[turbopack\]/`)

func isLibrary(file string) bool { return libraryPath.MatchString(file) }

// project turns the names that tools give to files into paths in the project.
type project struct {
	// base is the path that Vite's development server serves the project under.
	// It is empty for any other server.
	base string
	// served are the paths of the page's scripts, below base.
	served []string
	// isLocal is true if they are served from this machine.
	isLocal bool
}

func projectOf(scripts []*script) project {
	var p project
	for _, s := range scripts {
		if base, ok := strings.CutSuffix(s.path, "@vite/client"); ok {
			p.base = base
		}
		p.isLocal = p.isLocal || s.isLocal
	}
	for _, s := range scripts {
		p.served = append(p.served, strings.TrimPrefix(strings.TrimPrefix(s.path, p.base), "/"))
	}
	return p
}

var (
	// bundlerPrefix is what webpack and Turbopack put before a path in the project.
	bundlerPrefix = regexp.MustCompile(`^(webpack|webpack-internal|turbopack)://[^/]*/(\[project\]/|\([\w-]+\)/)?`)
	absolutePath  = regexp.MustCompile(`^(/|[A-Za-z]:/)`)
	upwards       = regexp.MustCompile(`^(\.\.?/)+`)
)

// pathOfSource is the path of one of a map's sources. mapPath is that of the map's address.
func (p project) pathOfSource(source, mapPath string) string {
	// A development server has each source where its script is. A build names its
	// sources from the output folder, which is inside the project.
	isRelative := !absolutePath.MatchString(source) && !strings.Contains(source, "://")
	if isRelative && p.base != "" {
		source = strings.TrimPrefix(path.Join(path.Dir(mapPath), source), p.base)
		source = strings.TrimPrefix(source, "@fs")
	}
	return p.path(source)
}

// path makes a file's name relative to the project. It stays absolute if neither
// the page nor the disk gives a sign of where the project is.
func (p project) path(file string) string {
	file, _, _ = strings.Cut(strings.ReplaceAll(file, `\`, "/"), "?")
	file = pathOfFileURL(bundlerPrefix.ReplaceAllString(file, ""))
	if i := strings.LastIndex(file, "/node_modules/"); i >= 0 {
		return file[i+1:]
	}
	if !absolutePath.MatchString(file) {
		return upwards.ReplaceAllString(file, "")
	}
	longest := ""
	for _, served := range p.served {
		if len(served) > len(longest) && strings.HasSuffix(file, "/"+served) {
			longest = served
		}
	}
	switch {
	case longest != "":
		return longest
	case p.isLocal:
		return belowLockFile(file)
	}
	return file
}

// pathOfFileURL returns anything but a file: URL as it is.
func pathOfFileURL(name string) string {
	file, isURL := strings.CutPrefix(name, "file://")
	if !isURL {
		return name
	}
	if decoded, err := url.PathUnescape(file); err == nil {
		file = decoded
	}
	if len(file) > 2 && file[2] == ':' {
		return file[1:] // a drive's letter
	}
	return file
}
