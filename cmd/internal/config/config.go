// Package config gathers a workbench's settings. A flag beats a PITWALL_
// variable, which beats config.toml.
package config

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/recordings"
)

// Source is where a setting's value came from.
type Source int

// The sources, weakest first.
const (
	FromDefault Source = iota
	FromFile
	FromVariable
	FromFlag
)

// Config is the settings of one command.
type Config struct {
	Dirs     Dirs
	Name     string
	Port     int
	Verbose  bool
	Isolated bool
	Linger   time.Duration
	Idle     time.Duration
	// Retention says which recordings are kept.
	Retention recordings.Retention

	options       core.Options
	noRecord      bool
	headers       []string
	secretsFile   string
	secretOrigins map[string][]string
	sources       map[string]Source
	// fileDigest changes with what config.toml says, but not with its layout.
	fileDigest string
	// overridden holds the file's values that a flag or variable replaced.
	overridden *Config
}

// New returns the defaults. Bind its flags, parse them, then call Load.
func New() *Config {
	c := &Config{Name: "default", Port: 9223, Linger: time.Minute, Idle: 30 * time.Minute, sources: map[string]Source{}}
	c.Retention = recordings.Retention{MaxAge: recordings.DefaultMaxAge, MaxSize: recordings.DefaultMaxSize}
	c.options.Ask = "none"
	c.options.Hold = 50 * time.Second
	c.options.DownloadNaming = "suggested"
	c.options.Browser.Transport = "pipe"
	c.options.Grants.Tools = "all"
	return c
}

// Bind adds the named settings to a command's flags, or all without names.
func (c *Config) Bind(flags *pflag.FlagSet, names ...string) {
	flags.SortFlags = false
	for _, s := range c.settings() {
		if len(names) > 0 && !slices.Contains(names, s.name) {
			continue
		}
		f := flags.VarPF(flagValue{config: c, setting: s}, s.name, "", s.help)
		if _, ok := s.value.(toggle); ok {
			f.NoOptDefVal = "true"
		}
	}
}

type flagValue struct {
	config  *Config
	setting setting
}

func (f flagValue) String() string { return f.setting.value.String() }

func (f flagValue) Set(s string) error {
	f.config.sources[f.setting.name] = FromFlag
	return f.setting.value.set(s, "")
}

func (f flagValue) Type() string {
	if _, ok := f.setting.value.(toggle); ok {
		return "bool"
	}
	return "value"
}

// Load fills in what no flag has set, from variables and the file, and reads
// the secrets. It returns the first fault and reads on past it, so that even a
// broken config names its workbench. Name is left empty if it is at fault itself.
func (c *Config) Load() (err error) {
	c.Dirs, err = FindDirs()
	if err != nil {
		return err
	}
	return cmp.Or(c.readVariables(), c.readFile(), c.readSecrets())
}

func (c *Config) readVariables() error {
	for _, s := range c.settings() {
		variable := s.variable()
		l, repeatable := s.value.(list)
		switch {
		case repeatable && os.Getenv(variable) != "" && os.Getenv(variable+"S") != "":
			return fmt.Errorf("%s and %[1]sS set the same thing; keep one of them", variable)
		case os.Getenv(variable) != "":
		case repeatable:
			variable += "S"
		case s.name == "chrome":
			variable = "CHROME_PATH"
		}
		given := os.Getenv(variable)
		if given == "" || c.sources[s.name] > FromVariable {
			continue
		}
		c.sources[s.name] = FromVariable
		items := []string{given}
		if repeatable {
			items = l.items(given)
		}
		for _, item := range items {
			if err := s.value.set(item, ""); err != nil {
				return fmt.Errorf("%s: %w", variable, err)
			}
		}
	}
	return nil
}

// CheckBrowser reports browser settings that are malformed or contradict each other.
func (c *Config) CheckBrowser() error { return c.options.Browser.Validate() }

// Source says where the setting with this flag name came from.
func (c *Config) Source(name string) Source { return c.sources[name] }

// Given reports whether a flag or a variable set the setting for this very
// command, as opposed to the file that all commands share.
func (c *Config) Given(name string) bool { return c.sources[name] >= FromVariable }

// Options are the settings of a workbench that this process hosts.
func (c *Config) Options(version string) core.Options {
	o := c.options
	o.Version = version
	o.CortexDir = c.Dirs.Cortex()
	o.Browser.StateDir = c.Dirs.State
	if !c.noRecord {
		o.RecordingsDir = c.Dirs.Recordings()
	}
	if o.OutputDir == "" {
		o.OutputDir = c.Dirs.Output()
	}
	if len(c.headers) > 0 {
		o.Browser.Headers = map[string]string{}
	}
	for _, h := range c.headers {
		name, value, _ := strings.Cut(h, ": ")
		o.Browser.Headers[name] = value
	}
	return o
}

// Agent is the settings that an agent brings to a workbench hosted elsewhere.
// What the file says of the gate and the tools is left to the workbench.
func (c *Config) Agent() core.AgentOptions {
	a := core.AgentOptions{Isolated: c.Isolated, Grants: c.options.Grants}
	if !c.Given("tools") {
		a.Grants.Tools = ""
	}
	if c.Given("ask") {
		a.Ask = c.options.Ask
	}
	if c.Given("hold") {
		a.Hold = c.options.Hold
	}
	return a
}
