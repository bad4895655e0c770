package cdp

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/pitwall-dev/pitwall/cdp/internal/system"
)

// ErrNotFound is the cause when there is no browser to launch.
var ErrNotFound = errors.New("no Chrome found")

// Find returns the executable to launch: explicit, a path or a command name, or
// if that is empty the first of Chrome, Chromium, Edge and Brave installed.
func Find(explicit string) (path string, err error) {
	if explicit == "" {
		for _, product := range system.Products(runtime.GOOS, os.Getenv) {
			if path, ok := product.Installed(); ok {
				return path, nil
			}
		}
		return "", fmt.Errorf("%w: looked for Chrome, Chromium, Edge and Brave. %s", ErrNotFound, howToGetChrome())
	}
	path, err = exec.LookPath(explicit)
	if err == nil {
		return filepath.Abs(path)
	}
	problem := "is not an executable file"
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, exec.ErrNotFound) {
		problem = "does not exist"
	}
	return "", fmt.Errorf("%w: %s %s. %s", ErrNotFound, explicit, problem, howToGetChrome())
}

func howToGetChrome() string {
	return "Install Chromium with `pitwall doctor --fix` or Chrome from https://www.google.com/chrome, or name a browser with --chrome or CHROME_PATH"
}
