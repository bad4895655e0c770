package system

import (
	"slices"
	"strings"
)

// needed is what a browser must have to find its display, fonts, sound, keyring
// and proxy. API keys and the like stay out of a process that runs web pages.
const needed = `PATH HOME USER LOGNAME TMPDIR TZ LANG LANGUAGE LC_*
	DISPLAY XAUTHORITY WAYLAND_DISPLAY XDG_* DBUS_SESSION_BUS_ADDRESS DESKTOP_SESSION KDE_SESSION_VERSION
	FONTCONFIG_* GTK_IM_MODULE XMODIFIERS PULSE_SERVER LD_LIBRARY_PATH CHROME_DEVEL_SANDBOX
	HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY
	SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT TEMP TMP USERNAME USERPROFILE HOMEDRIVE HOMEPATH
	APPDATA LOCALAPPDATA PROGRAMDATA PROGRAMFILES*`

// Environment keeps what a browser needs of environ, and what allow adds: NAME
// and PREFIX* pass variables through, NAME=value sets one.
func Environment(environ, allow []string) []string {
	patterns := strings.Fields(needed)
	var set []string
	for _, entry := range allow {
		if strings.Contains(entry, "=") {
			set = append(set, entry)
		} else {
			patterns = append(patterns, strings.ToUpper(entry))
		}
	}
	env := []string{} // nil would make a child inherit everything
	for _, entry := range environ {
		name, _, _ := strings.Cut(strings.ToUpper(entry), "=")
		if slices.ContainsFunc(patterns, func(pattern string) bool {
			prefix, wild := strings.CutSuffix(pattern, "*")
			return name == pattern || wild && strings.HasPrefix(name, prefix)
		}) {
			env = append(env, entry)
		}
	}
	return append(env, set...)
}

// lookup takes the last value, as a child process does.
func lookup(env []string, name string) string {
	for _, entry := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}
