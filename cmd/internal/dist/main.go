// Dist builds the release archives and their checksums. `make dist` runs it from
// the top of the source tree.
package main

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

func main() {
	log.SetFlags(0)
	version := flag.String("version", "0.0.0-dev", "the release's version")
	out := flag.String("o", ".build/dist", "the folder for the archives")
	flag.Parse()
	if flag.NArg() == 0 {
		log.Fatal("name the platforms, such as linux/amd64")
	}
	if err := release(strings.TrimPrefix(*version, "v"), *out, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func release(version, out string, platforms []string) error {
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, platform := range platforms {
		goos, goarch, _ := strings.Cut(platform, "/")
		files, err := contents(version, goos, goarch)
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		folder := fmt.Sprintf("pitwall_%s_%s_%s", version, goos, goarch)
		pack := packTar
		extension := ".tar.gz"
		if goos == "windows" {
			pack = packZip
			extension = ".zip"
		}
		var archive bytes.Buffer
		if err := pack(&archive, folder, files); err != nil {
			return err
		}
		path := filepath.Join(out, folder+extension)
		if err := os.WriteFile(path, archive.Bytes(), 0o644); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive.Bytes()), filepath.Base(path))
		log.Printf("%s, %.1f MB", path, float64(archive.Len())/(1<<20))
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), sums.Bytes(), 0o644)
}

// contents holds the manifests and the skill too, so an unpacked archive is a plugin.
func contents(version, goos, goarch string) ([]file, error) {
	scratch, err := os.MkdirTemp("", "pitwall-dist-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	name := "pitwall"
	if goos == "windows" {
		name += ".exe"
	}
	env := append(os.Environ(), "GOOS="+goos, "GOARCH="+goarch, "CGO_ENABLED=0")
	if _, err := goTool(env, "build", "-ldflags=-s -w -X main.release="+version, "-o", filepath.Join(scratch, name), "./cmd/pitwall"); err != nil {
		return nil, err
	}
	program, err := os.ReadFile(filepath.Join(scratch, name))
	if err != nil {
		return nil, err
	}
	notices, err := licences(env)
	if err != nil {
		return nil, err
	}
	files := []file{{name, 0o755, program}, {"THIRD_PARTY_LICENSES", 0o644, notices}}
	for _, root := range []string{"LICENSE", "README.md", "docs", ".claude-plugin", ".cursor-plugin", ".agents"} {
		err := filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
			if err != nil || d.IsDir() {
				return err
			}
			data, err := os.ReadFile(path)
			files = append(files, file{name: filepath.ToSlash(path), mode: 0o644, data: data})
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

// licences gathers the terms of all that is linked in, which ask to travel with it.
func licences(env []string) ([]byte, error) {
	modules, err := goTool(env, "list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}", "./cmd/pitwall")
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(modules))) {
		module, dir, _ := strings.Cut(strings.TrimSpace(line), " ")
		names, _ := fs.Glob(os.DirFS(dir), "[LlN][IiO][CcT]*") // LICENSE, License.txt, NOTICE
		if len(names) == 0 {
			return nil, fmt.Errorf("%s has no licence file", module)
		}
		for _, name := range names {
			text, err := os.ReadFile(filepath.Join(dir, name))
			if err != nil {
				return nil, err
			}
			fmt.Fprintf(&out, "== %s\n\n%s\n\n", module, bytes.TrimSpace(text))
		}
	}
	fmt.Fprintf(&out, "== Go's standard library (%s)\n\nIts terms are those of golang.org/x/sys, above.\n", runtime.Version())
	return out.Bytes(), nil
}

func goTool(env []string, args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Env = env
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	return string(out), err
}
