package cdp

import (
	"os"
	"path/filepath"
	"testing"
)

// The stand-ins print their arguments and what their profile holds, which a failed start quotes.
func TestAConfinedBrowserGetsAProfileThatItCanSee(t *testing.T) {
	const tell = `echo "$1"; cat "${1#*=}/Default/Cookies"; exit 1`
	for launcher, shared := range map[string]string{
		`exec /snap/bin/chromium "$@"`: "snap/chromium/common/pitwall",
		`exec /usr/bin/flatpak run --branch=stable --arch=x86_64 org.chromium.Chromium "$@"`: ".var/app/org.chromium.Chromium/pitwall",
	} {
		home := t.TempDir()
		t.Setenv("HOME", home)
		shared = filepath.Join(home, shared)
		source := filepath.Join(t.TempDir(), "Default")
		must(t, os.Mkdir(source, 0o700))
		must(t, os.WriteFile(filepath.Join(source, "Cookies"), []byte("signed in"), 0o600))
		o := Options{Chrome: script(t, "exec >&2; "+tell+"\n"+launcher), Headless: true, Profile: source, StateDir: t.TempDir()}

		_, err := Open(t.Context(), o)
		failsWith(t, err, "--user-data-dir="+shared+"/pitwall-chrome-", "signed in")

		p, err := FindProfile(o)
		must(t, err)
		must(t, p.Keep())
		_, err = Open(t.Context(), o)
		failsWith(t, err, "--user-data-dir="+shared+"/profiles/", "signed in")

		_, err = Open(t.Context(), Options{Chrome: o.Chrome, UserDataDir: "/tmp/pitwall-unseen"})
		failsWith(t, err, "cannot see /tmp/pitwall-unseen", shared)
	}
}

func TestChromeIsKeptFromRelaunchingAndCloningItself(t *testing.T) {
	_, err := Open(t.Context(), Options{Chrome: script(t, `echo "$@" >&2`), Headless: true})
	failsWith(t, err, "--do-not-de-elevate", "--edge-skip-compat-layer-relaunch", "MacAppCodeSignClone")
}

func TestAMissingSandboxIsNamedWithItsCure(t *testing.T) {
	chrome := script(t, `exec >&2; echo "[1:1:FATAL:zygote_host_impl_linux.cc(128)] No usable sandbox!"; seq 20; exit 133`)
	_, err := Open(t.Context(), Options{Chrome: chrome, Headless: true})
	failsWith(t, err, "cannot make its sandbox", "--chrome-arg=--no-sandbox")
}

func TestAnOldChromeIsNamed(t *testing.T) {
	failsWith(t, Info{Product: "HeadlessChrome/134.0.6998.35"}.Outdated(), "134.0", "needs Chrome 135")
	for _, product := range []string{"Chrome/135.0.7049.42", "Edg/156.0.1.2", "Gateway", ""} {
		must(t, Info{Product: product}.Outdated())
	}
}
