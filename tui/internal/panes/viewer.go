package panes

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"os/exec"
	"runtime"

	"github.com/pitwall-dev/pitwall/tui/internal/loop"
)

// openPicture saves the picture that the Screen pane shows or would show, and
// opens it in the system's viewer where there is a desktop.
func (d *Deck) openPicture() {
	chosen := Find[*Screen](d).shot()
	if !chosen.exists() {
		d.Flash.Note("There is no picture yet.")
		return
	}
	feed := d.Session.Feed
	program := viewerProgram(d.Getenv)
	d.Loop.Go(func(ctx context.Context) loop.Result {
		data, _, err := chosen.read(ctx, feed)
		var path string
		if err == nil {
			path, err = savePicture(data)
		}
		if err != nil {
			return func() { d.Flash.Error(fmt.Errorf("the picture was not saved: %w", err)) }
		}
		if program == "" || !launch(program, path) {
			return func() { d.Flash.Lasting("Saved " + path) }
		}
		return func() { d.Flash.Lasting("Saved " + path + ", and handed it to " + program) }
	})
}

// savePicture refuses anything else, since a recording may come from anyone and the file is opened.
func savePicture(data []byte) (string, error) {
	_, format, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return "", err
	}
	file, err := os.CreateTemp("", "pitwall-*."+format)
	if err != nil {
		return "", err
	}
	_, err = file.Write(data)
	return file.Name(), errors.Join(err, file.Close())
}

// viewerProgram is empty where the user would not see a window.
func viewerProgram(getenv func(string) string) string {
	switch {
	case getenv("DISPLAY") != "" && runtime.GOOS != "darwin", getenv("WAYLAND_DISPLAY") != "":
		return "xdg-open"
	case getenv("SSH_CONNECTION") != "":
		return ""
	case runtime.GOOS == "darwin":
		return "open"
	case runtime.GOOS == "windows":
		return "explorer"
	}
	return ""
}

// launch does not wait, as a viewer may outlast the screen.
func launch(program, path string) bool {
	cmd := exec.Command(program, path)
	if cmd.Start() != nil {
		return false
	}
	go func() { _ = cmd.Wait() }()
	return true
}
