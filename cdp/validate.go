package cdp

import (
	"errors"
	"fmt"
	"strings"
)

// Validate reports options that are malformed or contradict each other. It
// touches neither the disk nor the network.
func (o Options) Validate() error {
	if o.Transport != "" && o.Transport != "pipe" && o.Transport != "port" {
		return fmt.Errorf("--transport is %q; use pipe or port", o.Transport)
	}
	var sources []string
	for _, s := range []struct {
		flag string
		set  bool
	}{
		{"--cdp", o.Endpoint != ""},
		{"--attach", o.Attach},
		{"--extension", o.Extension},
		{"--webdriver", o.WebDriver != ""},
		{"--profile", o.Profile != ""},
		// With --attach or --profile the folder says where to look.
		{"--user-data-dir", o.UserDataDir != "" && !o.Attach && o.Profile == ""},
	} {
		if s.set {
			sources = append(sources, s.flag)
		}
	}
	if len(sources) > 1 {
		return fmt.Errorf("%s each choose a different browser; give only one", strings.Join(sources, " and "))
	}
	launches := o.Endpoint == "" && !o.Attach && !o.Extension && o.WebDriver == ""
	if len(o.Unpacked) > 0 && !launches {
		return fmt.Errorf("--load-extension needs a browser that Pitwall launches, so it cannot go with %s", sources[0])
	}
	if _, err := parseEndpoint(o.Endpoint); o.Endpoint != "" && err != nil {
		return fmt.Errorf("--cdp %w", err)
	}
	if u, err := parseEndpoint(o.WebDriver); o.WebDriver != "" && (err != nil || !strings.HasPrefix(u.Scheme, "http")) {
		return errors.New("--webdriver is not an http or https URL, such as http://localhost:4444")
	}
	for _, arg := range o.Args {
		switch name, _, _ := strings.Cut(arg, "="); name {
		case "--user-data-dir":
			return errors.New("give --user-data-dir to Pitwall itself, not through --chrome-arg")
		case "--remote-debugging-pipe":
			return errors.New("use --transport pipe, not --chrome-arg --remote-debugging-pipe")
		}
	}
	for _, entry := range o.Env {
		if entry == "" || entry[0] == '=' {
			return fmt.Errorf("the Chrome environment entry %q has no name; use NAME, PREFIX* or NAME=value", entry)
		}
	}
	return nil
}
