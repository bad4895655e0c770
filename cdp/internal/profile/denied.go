package profile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
)

// Denied returns an error, with its cure, if a user data folder is there and may not be read.
func Denied(dataDir string) error {
	_, err := os.ReadDir(dataDir)
	if !errors.Is(err, fs.ErrPermission) {
		return nil
	}
	return withCure(runtime.GOOS, err)
}

// withCure adds what to do about a profile that cannot be read.
func withCure(goos string, err error) error {
	switch {
	case goos == "windows":
		return fmt.Errorf("%w. Windows locks a running browser's cookies: close it, or use --extension", err)
	case goos == "darwin" && errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("%w. macOS protects this folder: in System Settings, under Privacy & Security, give Full Disk Access "+
			"to the terminal or editor that starts Pitwall and restart it, or use --extension", err)
	}
	return err
}
