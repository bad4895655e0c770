package cdp

import (
	"os"
	"slices"
	"strings"
)

// chromeArgs is the command line, less the profile and the transport.
func chromeArgs(o Options, headless, root bool) []string {
	args := []string{
		// With remote debugging this also keeps Chrome alive after its last tab.
		"--no-startup-window",
		"--window-size=1280,800",

		// Nothing pops up over the page.
		"--no-first-run", "--no-default-browser-check", "--disable-search-engine-choice-screen",
		"--hide-crash-restore-bubble", "--disable-hang-monitor", "--disable-prompt-on-repost",

		// The only traffic is the page's.
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic",
		"--disable-default-apps", "--disable-domain-reliability", "--disable-client-side-phishing-detection",
		"--disable-component-extensions-with-background-pages", "--disable-breakpad", "--metrics-recording-only",
		// These two calls have no off switch, so they get an address that leads nowhere.
		"--component-updater=url-source=about:blank", `--gaia-config-contents={"urls":{"list_accounts_url":{"url":"about:blank"}}}`,

		// Agents work in tabs that nobody is looking at.
		"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows",
		"--disable-renderer-backgrounding", "--disable-ipc-flooding-protection", "--allow-pre-commit-input",

		// Going back loads a document, like every other navigation.
		"--disable-back-forward-cache",

		// From an elevated Windows terminal, Chrome and Edge would start another process and exit.
		"--do-not-de-elevate", "--edge-skip-compat-layer-relaunch",
	}
	// Chrome reads only the last of a repeated switch, so these lists are merged.
	lists := map[string][]string{"--disable-features": {
		"Translate", "MediaRouter", "DialMediaRouteProvider", "GlobalMediaControls", "OptimizationHints",
		"AutofillServerCommunication", "NetworkTimeServiceQuerying", "PasswordLeakDetection", "LensOverlay",
		"BackForwardCache", "PaintHolding", "HttpsUpgrades", "CalculateNativeWinOcclusion",
		// A new frame and compositor for each document would slow every navigation.
		"RenderDocument",
		// On macOS, a Chrome that is killed would leave a clone of itself on the disk.
		"MacAppCodeSignClone",
		// The address bar's popups would cost every window a renderer.
		"WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "PreloadTopChromeWebUI",
	}}
	if o.NoStealth {
		args = append(args, "--enable-automation")
	} else {
		lists["--disable-blink-features"] = []string{"AutomationControlled"}
	}
	if headless {
		args = append(args, "--headless=new", "--mute-audio", "--screen-info={1920x1080}",
			// A headless Chrome otherwise tells pages that there is no mouse.
			"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4")
	}
	if root {
		args = append(args, "--no-sandbox")
	}
	if o.Profile == "" && o.UserDataDir == "" {
		// A throwaway profile must not ask for the keyring; others need it for their cookies.
		args = append(args, "--password-store=basic", "--use-mock-keychain")
	}
	if o.IgnoreHTTPSErrors {
		args = append(args, "--ignore-certificate-errors")
	}
	args = append(args, unpackedArgs(o)...)
	for _, arg := range o.Args {
		if name, value, _ := strings.Cut(arg, "="); lists[name] != nil {
			lists[name] = append(lists[name], value)
		} else {
			args = append(args, arg)
		}
	}
	for _, name := range []string{"--disable-features", "--disable-blink-features"} {
		if lists[name] != nil {
			args = append(args, name+"="+strings.Join(lists[name], ","))
		}
	}
	return args
}

func hasSwitch(args []string, name string) bool {
	return slices.ContainsFunc(args, func(arg string) bool { return arg == name || strings.HasPrefix(arg, name+"=") })
}

func isRoot() bool { return os.Geteuid() == 0 }
