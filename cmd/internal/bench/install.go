package main

import (
	"context"
	"crypto/sha256"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

//go:embed npm/package.json npm/package-lock.json npm/.npmrc
var manifest embed.FS

const oldestNode = 22

// install puts the pinned packages in a cache folder named after their lock file.
func (l *lab) install(ctx context.Context, cache string) error {
	if err := checkNode(output(ctx, "node", "--version")); err != nil {
		return err
	}
	if cache == "" {
		base, err := os.UserCacheDir()
		if err != nil {
			return fmt.Errorf("%w; name a folder for the peers with -cache", err)
		}
		cache = filepath.Join(base, "pitwall-bench")
	}
	lock, _ := manifest.ReadFile("npm/package-lock.json") // embedded
	dir, err := filepath.Abs(filepath.Join(cache, fmt.Sprintf("%.6x", sha256.Sum256(lock))))
	if err != nil {
		return err
	}
	l.packages = filepath.Join(dir, "node_modules")
	l.site.serveFiles("/swagger/", filepath.Join(l.packages, "swagger-ui-dist"))
	done := filepath.Join(dir, "installed")
	if _, err := os.Stat(done); err == nil {
		return nil
	}

	fmt.Fprintln(l.progress, "installing the peers in", dir)
	files, _ := fs.Sub(manifest, "npm")
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	if err := os.CopyFS(dir, files); err != nil {
		return err
	}
	npm := exec.CommandContext(ctx, "npm", "ci", "--ignore-scripts")
	npm.Dir = dir
	if out, err := npm.CombinedOutput(); err != nil {
		return fmt.Errorf("npm ci in %s: %w\n%s", dir, err, out)
	}
	// Its install script would do this.
	if err := os.Chmod(l.agentBrowser(), 0o755); err != nil {
		return err
	}
	return os.WriteFile(done, nil, 0o644)
}

func checkNode(version string) error {
	var major int
	found := "there is no node on the PATH"
	if _, err := fmt.Sscanf(version, "v%d", &major); err == nil {
		found = "the node on the PATH is " + version
	}
	if major >= oldestNode {
		return nil
	}
	return fmt.Errorf("the peers need Node %d or later, but %s. Put a newer one first on the PATH, "+
		"or run without them: -only pitwall,floor -work flow", oldestNode, found)
}

// agentBrowser is the native program. A global install links straight to it, and
// npm's launcher would add Node's start and memory.
func (l *lab) agentBrowser() string {
	return filepath.Join(l.packages, "agent-browser", "bin", "agent-browser-linux-"+strings.Replace(runtime.GOARCH, "amd64", "x64", 1))
}

func pinnedVersions() string {
	var pins struct{ Dependencies map[string]string }
	data, _ := manifest.ReadFile("npm/package.json") // embedded, and npm has read it
	_ = json.Unmarshal(data, &pins)
	v := pins.Dependencies
	return fmt.Sprintf("Playwright MCP %s, Chrome DevTools MCP %s, agent-browser %s, Swagger UI %s",
		v["@playwright/mcp"], v["chrome-devtools-mcp"], v["agent-browser"], v["swagger-ui-dist"])
}
