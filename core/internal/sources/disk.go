package sources

import (
	"net"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
)

// This file looks at the project of a page that is served from this machine. Nothing
// but a file's name and the number of a line is ever told of it.

const (
	maxStyleFile  = 2 << 20
	maxStyleFiles = 50
)

var (
	lockFiles       = []string{"package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb", "deno.lock"}
	styleExtensions = []string{".css", ".scss", ".sass", ".less", ".styl", ".pcss"}
	styleImport     = regexp.MustCompile(`(?m)^\s*@(?:import|use)\s+(?:url\()?["']([^"']+)["']`)
)

func isOnThisMachine(address string) bool {
	u, err := url.Parse(address)
	if err != nil {
		return false
	}
	host := u.Hostname()
	return host == "localhost" || strings.HasSuffix(host, ".localhost") || net.ParseIP(host).IsLoopback()
}

// isLocalPath is false for a path that Windows would look for on another machine.
func isLocalPath(file string) bool {
	return absolutePath.MatchString(file) && !strings.HasPrefix(file, "//") && !strings.Contains(file, `\`)
}

func exists(file string) bool {
	_, err := os.Stat(file)
	return err == nil
}

// belowLockFile returns a file's path from the nearest folder that has a package
// manager's lock file. Without one, it returns the file as it is.
func belowLockFile(file string) string {
	if !isLocalPath(file) || !exists(file) {
		return file
	}
	file = path.Clean(file)
	for dir := path.Dir(file); dir != path.Dir(dir); dir = path.Dir(dir) {
		if slices.ContainsFunc(lockFiles, func(name string) bool { return exists(path.Join(dir, name)) }) {
			return strings.TrimPrefix(file, dir+"/")
		}
	}
	return file
}

// styleFile is an original file that has rules.
type styleFile struct{ name, content string }

// readStyles reads a style file and those that it imports by their paths, in the
// order in which a bundler joins them.
func readStyles(file string) (files []styleFile) {
	seen := map[string]bool{}
	var read func(file string)
	read = func(file string) {
		if seen[file] || len(seen) >= maxStyleFiles {
			return
		}
		seen[file] = true
		content := readStyleFile(file)
		for _, imported := range styleImport.FindAllStringSubmatch(content, -1) {
			read(path.Join(path.Dir(file), imported[1]))
		}
		if content != "" {
			files = append(files, styleFile{name: file, content: content})
		}
	}
	read(file)
	return files
}

func readStyleFile(file string) string {
	if !slices.Contains(styleExtensions, path.Ext(file)) || !isLocalPath(file) {
		return ""
	}
	info, err := os.Stat(file)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxStyleFile {
		return ""
	}
	content, _ := os.ReadFile(file) // without it, the rule has no line
	return string(content)
}
