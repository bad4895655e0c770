package cdp

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/chromedp/cdproto/extensions"
)

// loadsByCommand is true where Chrome can be told to load an extension, which is over the
// pipe. Only that says why one is refused, and branded Chrome ignores the switch.
func loadsByCommand(o Options) bool { return o.Transport != "port" && runtime.GOOS != "windows" }

func unpackedArgs(o Options) []string {
	switch {
	case len(o.Unpacked) == 0:
		return nil
	case loadsByCommand(o):
		return []string{"--enable-unsafe-extension-debugging"}
	}
	return []string{"--load-extension=" + strings.Join(o.Unpacked, ",")}
}

// loadUnpacked loads the user's extensions into a browser that has just started.
func (b *Browser) loadUnpacked(ctx context.Context, o Options) error {
	for _, dir := range o.Unpacked {
		if _, err := os.Stat(filepath.Join(dir, "manifest.json")); err != nil {
			return fmt.Errorf("--load-extension needs the folder of an unpacked extension: %w", err)
		}
		if !loadsByCommand(o) {
			b.note("Over a port, Chrome does not say whether it loaded the extension in %s. Google Chrome does not; Chromium does.", dir)
			continue
		}
		var loaded extensions.LoadUnpackedResult
		// Isolated agents and replays work in what Chrome takes for incognito windows.
		params := extensions.LoadUnpackedParams{Path: dir, EnableInIncognito: new(true)}
		if err := b.Call(ctx, "", extensions.LoadUnpacked.Method, params, &loaded); err != nil {
			return fmt.Errorf("the extension in %s was not loaded: %w", dir, err)
		}
		b.note("Loaded the extension in %s as chrome-extension://%s/.", dir, loaded.ID)
	}
	return nil
}
