package main

import (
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

// saveImage moves a reply's image to file, or else to a new file in dir.
func saveImage(reply *scriptapi.Reply, file, dir string) (err error) {
	if len(reply.Image) == 0 {
		if file != "" && reply.OK {
			return fmt.Errorf("the reply holds no image, so %s was not written", file)
		}
		return nil
	}
	var f *os.File
	if file != "" {
		f, err = os.Create(file)
	} else if err = os.MkdirAll(dir, 0o700); err == nil {
		f, err = os.CreateTemp(dir, "image-*."+path.Base(reply.ImageType))
	}
	if err == nil {
		_, err = f.Write(reply.Image)
		err = errors.Join(err, f.Close())
	}
	if err != nil {
		return fmt.Errorf("saving the image: %w", err)
	}
	reply.Image, reply.ImageFile = nil, f.Name()
	return nil
}
