package cdp

// Options says which browser to use and how to start it. The zero value
// launches the first Chrome found, on a temporary profile, over the pipe.
type Options struct {
	// Chrome is the executable to launch. A script will do.
	Chrome string
	// Args are added to Chrome's command line.
	Args []string
	// Headless hides the window. It is implied when no display can be found.
	Headless bool
	// Transport is "pipe" (the default) or "port".
	Transport string
	// UserDataDir is a profile folder to use and keep. With Attach or Profile it
	// is where to look instead.
	UserDataDir string
	// Profile names one of the user's profiles, of which Chrome gets a copy.
	Profile string
	// NoStealth leaves navigator.webdriver true and "HeadlessChrome" in the user
	// agent.
	NoStealth bool
	// IgnoreHTTPSErrors accepts bad certificates.
	IgnoreHTTPSErrors bool
	// Unpacked are the folders of extensions for a launched browser to load.
	Unpacked []string
	// Env widens Chrome's minimal environment. NAME passes a variable through,
	// PREFIX* passes several and NAME=value sets one.
	Env []string

	// Endpoint attaches to a running browser: an http, ws or wss URL, or a port.
	Endpoint string
	// Headers are sent to Endpoint and WebDriver.
	Headers map[string]string
	// Attach looks for a running Chrome that has remote debugging switched on.
	Attach bool
	// Extension waits for Pitwall's extension to connect from the user's browser.
	Extension bool
	// WebDriver is a W3C WebDriver endpoint to ask for a browser.
	WebDriver string

	// StateDir holds kept profile copies and the extension's token.
	StateDir string
}

// Kind is how a browser was reached.
type Kind string

// The ways to reach a browser.
const (
	Launched  Kind = "launched"
	Attached  Kind = "attached"
	Extension Kind = "extension"
	WebDriver Kind = "webdriver"
)

// Info describes a connected browser.
type Info struct {
	Kind Kind
	// Product is the name and version, such as "Chrome/156.0.8078.73".
	Product string
	// UserAgent is what pages are told, and what to restore after overriding it.
	UserAgent string
	Headless  bool
	// Remote is true for a browser on another machine, which has other files.
	Remote bool
	// PID is zero unless the browser was launched here.
	PID int
	// DownloadDir is set for a browser that cannot write everywhere, as a snap
	// cannot. Downloads have to be saved there, and moved afterwards.
	DownloadDir string
	// Notes tell the user about choices made for them, such as going headless.
	Notes []string
}
