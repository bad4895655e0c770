package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestCommittedBundlesAreCurrent(t *testing.T) {
	t.Parallel()
	for _, b := range bundles {
		want, err := b.build(filepath.Join("..", "js"))
		if err != nil {
			t.Fatal(err)
		}
		got, err := os.ReadFile(filepath.Join("..", "bundles", b.file))
		if err != nil {
			t.Fatal(err)
		}
		if !bytes.Equal(got, want) {
			t.Errorf("bundles/%s is out of date: run `go generate ./core/internal/page`", b.file)
		}
	}
}
