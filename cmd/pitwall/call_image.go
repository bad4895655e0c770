package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/pitwall-dev/pitwall/cmd/internal/scriptapi"
)

// imageFormat is the format that a file's name asks for, if any.
func imageFormat(file string) string {
	switch ext := strings.ToLower(filepath.Ext(file)); ext {
	case ".png", ".webp", ".jpeg", ".pdf":
		return ext[1:]
	case ".jpg":
		return "jpeg"
	}
	return ""
}

// saveImage moves a reply's image to file. Without a file, or if that cannot be
// written, it goes to a new one in dir.
func saveImage(reply *scriptapi.Reply, file, dir string) (err error) {
	image := reply.Image
	var saved struct{ Path string }
	switch {
	case len(image) > 0:
	case file == "" || !reply.OK:
		return nil
	case imageFormat(file) != "" && json.Unmarshal(reply.Data, &saved) == nil && imageFormat(saved.Path) == imageFormat(file):
		// A PDF, or a picture at full size, is saved by the workbench and not sent.
		image, err = os.ReadFile(saved.Path)
		if err != nil {
			return err
		}
	default:
		return fmt.Errorf("the reply holds no image, so %s was not written", file)
	}
	if file != "" {
		err = os.WriteFile(file, image, 0o666)
		if err == nil {
			reply.Image = nil
			reply.ImageFile = file
			return nil
		}
	}
	if len(reply.Image) > 0 {
		err = errors.Join(err, saveInNewFile(reply, dir))
	}
	if err != nil {
		return fmt.Errorf("saving the image: %w", err)
	}
	return nil
}

func saveInNewFile(reply *scriptapi.Reply, dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	f, err := os.CreateTemp(dir, "image-*."+path.Base(reply.ImageType))
	if err != nil {
		return err
	}
	_, err = f.Write(reply.Image)
	err = errors.Join(err, f.Close())
	if err == nil {
		reply.Image = nil
		reply.ImageFile = f.Name()
	}
	return err
}
