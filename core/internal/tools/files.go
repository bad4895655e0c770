package tools

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

// freshName names a file that the agent did not.
func freshName(stem, extension string) string {
	return stem + time.Now().Format("-20060102-150405-") + strings.ToLower(rand.Text()[:4]) + "." + extension
}

// openOutput opens the output folder and gives a path's place in it. The root
// keeps links from leading out.
func openOutput(c *engine.Call, given string) (root *os.Root, name string, err error) {
	dir, err := c.Engine().OutputDir()
	if err == nil {
		dir, err = filepath.Abs(dir)
	}
	if err != nil {
		return nil, "", fault.New(fault.Unsupported, "The output folder cannot be used: %v.", err)
	}
	name = given
	if filepath.IsAbs(given) {
		name, _ = filepath.Rel(dir, given) // none is not local either
	}
	if !filepath.IsLocal(name) {
		return nil, "", fault.New(fault.Forbidden, "%s is outside the output folder, %s. Give a plain file name.", ax.Quote(given), dir)
	}
	root, err = os.OpenRoot(dir)
	return root, name, err
}

// saveOutput writes a file in the output folder and returns its whole path.
func saveOutput(c *engine.Call, given string, data []byte) (string, error) {
	root, name, err := openOutput(c, given)
	if err != nil {
		return "", err
	}
	defer root.Close()
	if err = root.MkdirAll(filepath.Dir(name), 0o700); err == nil {
		err = root.WriteFile(name, data, 0o600)
	}
	if err != nil {
		return "", fault.New(fault.Forbidden, "%s could not be written in the output folder: %v.", ax.Quote(given), err)
	}
	return filepath.Join(root.Name(), name), nil
}

// readOutput reads a file from the output folder, or else from the upload folders.
func readOutput(c *engine.Call, given string) ([]byte, error) {
	root, name, err := openOutput(c, given)
	if err == nil {
		defer root.Close()
		data, err := root.ReadFile(name)
		if err == nil {
			return data, nil
		}
		if !errors.Is(err, fs.ErrNotExist) {
			return nil, fault.New(fault.Forbidden, "%s could not be read in the output folder: %v.", ax.Quote(given), err)
		}
	}
	path, err := readablePath(c, given)
	if err != nil && root != nil {
		return nil, fault.New(fault.NotFound, "There is no file %s in %s or the upload folders.", ax.Quote(given), root.Name())
	} else if err != nil {
		return nil, err
	}
	return readBounded(path)
}

const maxReadFile = 64 << 20

func readBounded(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > maxReadFile {
		return nil, fault.New(fault.TooLarge, "%s has %d bytes; the limit is %d.", ax.Quote(filepath.Base(path)), info.Size(), maxReadFile)
	}
	return os.ReadFile(path)
}

// readablePath is allowedPath for a regular file.
func readablePath(c *engine.Call, given string) (string, error) {
	path, info, err := allowedPath(c, given)
	if err == nil && !info.Mode().IsRegular() {
		return "", invalid("%s is not a regular file.", ax.Quote(given))
	}
	return path, err
}

// allowedPath resolves a file or folder that an agent names, and refuses one outside
// its upload folders. Links count as where they lead.
func allowedPath(c *engine.Call, given string) (string, fs.FileInfo, error) {
	dirs := c.Agent.Grants.UploadDirs
	dotFiles := true
	if len(dirs) == 0 {
		dirs = c.ProjectFolders()
		dotFiles = false
	}
	if len(dirs) == 0 {
		return "", nil, fault.New(fault.Forbidden, "No folder is open for reading files. Start Pitwall with --upload-dir.")
	}
	missing := false
	for _, dir := range dirs {
		dir, err := filepath.Abs(dir)
		if err != nil {
			continue
		}
		path := given
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		root, _ := filepath.EvalSymlinks(dir) // a folder that is not there holds nothing
		real, err := filepath.EvalSymlinks(path)
		if err != nil {
			// Whether a file exists outside the folders is not the agent's to learn.
			missing = missing || inside(dir, path, dotFiles)
			continue
		}
		if !inside(root, real, dotFiles) {
			continue
		}
		info, err := os.Stat(real)
		return real, info, err
	}
	if missing {
		return "", nil, fault.New(fault.NotFound, "There is no file %s in %s.", ax.Quote(given), strings.Join(dirs, ", "))
	}
	return "", nil, fault.New(fault.Forbidden, "%s is outside the upload folders (%s), or a dot-file of the working folder. "+
		"--upload-dir adds a folder.", ax.Quote(given), strings.Join(dirs, ", "))
}

func inside(dir, path string, dotFiles bool) bool {
	relative, err := filepath.Rel(dir, path)
	hidden := slices.ContainsFunc(strings.Split(relative, string(filepath.Separator)), func(part string) bool {
		return strings.HasPrefix(part, ".")
	})
	return dir != "" && err == nil && filepath.IsLocal(relative) && (dotFiles || !hidden)
}
