package cdp

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/pitwall-dev/pitwall/cdp/internal/extension"
)

// WriteExtension writes Pitwall's extension under stateDir, paired with the
// workbenches that use that folder, and returns the folder to load into Chrome.
// The pairing stays the same unless renew is set.
func WriteExtension(stateDir string, renew bool) (dir string, err error) {
	dir, _, err = writeExtension(stateDir, renew)
	return dir, err
}

func writeExtension(stateDir string, renew bool) (string, extension.Pairing, error) {
	if stateDir == "" {
		return "", extension.Pairing{}, errors.New("the extension needs a state folder to keep its pairing in")
	}
	dir, err := filepath.Abs(filepath.Join(stateDir, "extension"))
	if err != nil {
		return "", extension.Pairing{}, err
	}
	pairing, err := extension.Write(dir, renew)
	if err != nil {
		return "", pairing, fmt.Errorf("could not write the extension: %w", err)
	}
	return dir, pairing, nil
}

func (b *Browser) awaitExtension(ctx context.Context, o Options) error {
	dir, pairing, err := writeExtension(o.StateDir, false)
	if err != nil {
		return err
	}
	relay, err := extension.Listen(pairing)
	if err != nil {
		return err
	}
	b.onClose(relay.Close)
	link, err := relay.Accept(ctx)
	if err != nil {
		return fmt.Errorf("the extension did not connect: %w. Check that the browser is open, has %s loaded "+
			"(`pitwall extension` explains how), and that the extension's popup does not say off", err, dir)
	}
	b.Info.Kind = Extension
	return b.greet(ctx, link)
}
