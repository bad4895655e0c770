//go:build full

package cdp

import "testing"

func TestVisibleChromeHasNoStrayTabAndOutlivesItsLast(t *testing.T) {
	// Without a socket file, other tests that look for a display do not find this one.
	display := background(t, "Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp", "-nolisten", "unix")
	display.Scan()
	b := open(t, Options{Env: []string{"DISPLAY=:" + display.Text()}})
	if b.Info.Headless {
		t.Fatalf("Chrome is headless: %v", b.Info.Notes)
	}
	url := site(t) + "/"
	for range 2 {
		page := openTab(t, b, url)
		if got := pages(t, b); len(got) != 1 {
			t.Fatalf("tabs are %v, want only %s", got, url)
		}
		call(t, b, "", "Target.closeTarget", object{"targetId": page.id})
		eventually(t, "the tab has closed", func() bool { return len(pages(t, b)) == 0 })
	}
}
