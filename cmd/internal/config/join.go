package config

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/cdp"
)

// Summary is what a workbench publishes for Compare. Values that can hold
// credentials are digests.
func (c *Config) Summary() map[string]string {
	summary := map[string]string{fileName: c.fileDigest}
	for _, s := range c.settings() {
		v := s.value.String()
		if v != "" && isPrivate(s.name) {
			v = fmt.Sprintf("%x", sha256.Sum256([]byte(v)))
		}
		summary[s.name] = v
	}
	return summary
}

func isPrivate(name string) bool {
	return slices.Contains([]string{"cdp", "cdp-header", "webdriver", "chrome-env", "chrome-arg"}, name)
}

// Joiner is the kind of process that joins a running workbench.
type Joiner int

// An agent keeps its own agent settings; a viewer sets the ask mode and hold
// time; a bystander can set nothing; a visitor only looks and is not compared.
const (
	AsAgent Joiner = iota
	AsViewer
	AsBystander
	AsVisitor
)

// Compare checks these settings against a running workbench's Summary. It
// returns a note for each that cannot be honoured, and an error if they name
// another browser.
func (c *Config) Compare(running map[string]string, as Joiner) (notes []string, err error) {
	mine := c.Summary()
	for _, s := range c.settings() {
		theirs := running[s.name]
		switch {
		case !c.Given(s.name), mine[s.name] == theirs:
		case s.name == "port" && c.Port == 0:
		case s.name == "chrome" && sameBrowser(mine[s.name], theirs):
		case s.scope == ofAgent && as == AsAgent:
		case (s.name == "ask" || s.name == "hold") && as == AsViewer:
		case s.scope == ofBrowser:
			return nil, fmt.Errorf("workbench %q is already running with a different browser (%s). "+
				"Add --name NAME for a workbench of your own, or end this one with: pitwall stop%s",
				c.Name, describe(s, theirs), NameFlag(c.Name))
		default:
			notes = append(notes, fmt.Sprintf("--%s is ignored: workbench %q is already running (%s)", s.name, c.Name, describe(s, theirs)))
		}
	}
	// A rule that was added to the file must not seem to be in force.
	if theirs, ok := running[fileName]; ok && theirs != c.fileDigest {
		notes = append(notes, fmt.Sprintf("%s has changed since workbench %q started; `pitwall stop%s` lets the next start read it",
			fileName, c.Name, NameFlag(c.Name)))
	}
	if as != AsAgent && slices.ContainsFunc(os.Environ(), isSecretVariable) {
		notes = append(notes, fmt.Sprintf("%s variables are ignored: workbench %q is already running", secretPrefix, c.Name))
	}
	return notes, nil
}

// GivesAgentSettings reports whether this very command asks for anything on its
// agent's behalf.
func (c *Config) GivesAgentSettings() bool {
	return slices.ContainsFunc(os.Environ(), isSecretVariable) ||
		slices.ContainsFunc(c.settings(), func(s setting) bool { return s.scope == ofAgent && c.Given(s.name) })
}

func describe(s setting, value string) string {
	switch {
	case value == "" || value == "false":
		return "without --" + s.name
	case value == "true":
		return "with --" + s.name
	case isPrivate(s.name):
		return "with another --" + s.name
	}
	return "with --" + s.name + " " + value
}

// sameBrowser reports whether two --chrome values lead to one program. The
// empty value is the browser that would be found.
func sameBrowser(a, b string) bool {
	resolve := func(name string) string {
		if name == "" {
			name, _ = cdp.Find("")
		}
		path, _ := exec.LookPath(name)
		return cmp.Or(path, name)
	}
	return sameFile(resolve(a), resolve(b))
}

// NameFlag is what to add to a suggested command so that it reaches a workbench.
func NameFlag(name string) string {
	if name == New().Name {
		return ""
	}
	return " --name " + name
}

// undoesFile reports whether an agent setting asks for less than the file does.
// An agent's settings only add, so the workbench itself has to hear of it.
func (c *Config) undoesFile(s setting) bool {
	if s.name == "ask" && c.overridden != nil {
		return slices.Index(AskModes(), c.options.Ask) < slices.Index(AskModes(), c.overridden.options.Ask)
	}
	return s.value.String() == "false"
}

// Environment hands these settings to a background workbench. Variables keep
// them out of the process list. An agent's own settings and secrets are left
// out, or every agent that joins later would get them too.
func (c *Config) Environment(as Joiner) []string {
	env := os.Environ()
	drop := func(variable string) {
		env = slices.DeleteFunc(env, func(entry string) bool { return strings.HasPrefix(entry, variable+"=") })
	}
	for _, s := range c.settings() {
		drop(s.variable())
		if _, repeatable := s.value.(list); repeatable {
			drop(s.variable() + "S")
		}
		staysWithAgent := s.scope == ofAgent && as == AsAgent && !c.undoesFile(s)
		if c.Given(s.name) && !staysWithAgent {
			env = append(env, s.variable()+"="+s.value.String())
		}
	}
	if as == AsAgent {
		env = slices.DeleteFunc(env, isSecretVariable)
	}
	return env
}
