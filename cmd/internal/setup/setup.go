// Package setup adds Pitwall to an MCP client's settings, and takes it out
// again. Every byte outside Pitwall's own entry stays as it was.
package setup

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

const serverName = "pitwall"

// Server is how a client launches Pitwall.
type Server struct {
	// Command is the program, "mcp" and any flags.
	Command []string
	Env     map[string]string
	// Passed names the variables that a client should hand on from its own environment.
	// Entries that the user wrote may be tables.
	Passed []any
	// Approved lets the tools run without the client's own question.
	Approved bool
}

// table is a decoded JSON object or TOML table.
type table = map[string]any

// format edits the text of a settings file in place.
type format interface {
	decode(text string) (table, error)
	// put sets the value at path, making the tables that lead to it.
	put(text string, path []string, value any) (string, error)
	remove(text string, path []string) (string, error)
	// show writes the entry at path by itself.
	show(path []string, entry any) string
	// unreadable names what text has that the client itself cannot read.
	unreadable(text string) string
}

func lookup(value any, path ...string) any {
	for _, key := range path {
		t, _ := value.(table)
		value = t[key]
	}
	return value
}

// Settings is one settings file of a client, as it was read.
type Settings struct {
	// Path is the file, which need not exist.
	Path string

	client Client
	file   file
	values table
	path   []string
}

// Read returns the client's file that has Pitwall's entry, or else the one that
// should get it.
func (c Client) Read() (*Settings, error) {
	var chosen *Settings
	for _, path := range c.Files {
		s, err := c.read(path)
		if err != nil {
			if chosen != nil && chosen.file.exists {
				continue // a leftover that is not needed
			}
			return nil, err
		}
		if s.entry() != nil {
			return s, nil
		}
		if chosen == nil || !chosen.file.exists && s.file.exists {
			chosen = s
		}
	}
	return chosen, nil
}

func (c Client) read(path string) (*Settings, error) {
	s := &Settings{Path: path, client: c}
	var err error
	s.file, err = readFile(path)
	if err == nil {
		s.values, err = c.format.decode(s.file.text)
		if err != nil && strings.ContainsAny(s.file.text, "\u00a0“”") {
			err = fmt.Errorf("%w (the file has no-break spaces or curly quotes, as text from a web page does)", err)
		}
	}
	if servers := s.values[c.table]; err == nil && servers != nil {
		if _, ok := servers.(table); !ok {
			err = fmt.Errorf("%q must hold servers by name, not a list or a single value", c.table)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	s.path = c.path(s.values)
	return s, nil
}

func (s *Settings) entry() any { return lookup(s.values, s.path...) }

// Server returns Pitwall's entry, if there is one.
func (s *Settings) Server() (_ Server, found bool) {
	return s.client.server(s.entry()), s.entry() != nil
}

// Obstacles names what would keep the client from using a correct entry, each
// with how to fix it.
func (s *Settings) Obstacles() (obstacles []string) {
	if what := s.client.format.unreadable(s.file.text); what != "" {
		obstacles = append(obstacles, fmt.Sprintf("%s has %s, which %s cannot read; correct the file", s.Path, what, s.client.Title))
	}
	if s.file.mark != "" && s.client.noMark {
		obstacles = append(obstacles, fmt.Sprintf("%s starts with a byte order mark, which %s cannot read; save it as UTF-8 without one", s.Path, s.client.Title))
	}
	if lookup(s.entry(), "disabled") == true || lookup(s.entry(), "enabled") == false {
		obstacles = append(obstacles, fmt.Sprintf("Pitwall is switched off in %s; switch it on there, or in %s", s.client.Title, s.Path))
	}
	return obstacles
}

// Advice explains what the client will still keep from Pitwall once server has been added.
func (s *Settings) Advice(server Server) (advice []string) {
	c := s.client
	if c.CanApprove() && !server.Approved && lookup(s.entry(), c.approvalKey) == nil {
		advice = append(advice, fmt.Sprintf("%s asks before every action, and `%s exec`, which cannot ask, refuses them. "+
			"To allow them, run this again with --approve, which writes %s = \"approve\"; add --ask risky to have Pitwall hold the risky ones.",
			c.Title, c.ID, c.approvalKey))
	}
	if c.passKey != "" {
		advice = append(advice, fmt.Sprintf("%s hands on only the PITWALL_SECRET_* variables that %s names, and setup adds those that are set here. "+
			"For others, set them and run this again, or give --secrets FILE.", c.Title, c.passKey))
	}
	return advice
}

// Add plans to make the entry launch server. An entry that is there keeps its
// other keys and variables, and its flags unless server has some.
func (s *Settings) Add(server Server) (*Change, error) {
	old, _ := s.Server()
	if len(server.Command) == 2 && len(old.Command) > 2 && old.Command[1] == "mcp" {
		server.Command = slices.Concat(server.Command, old.Command[2:])
	}
	passed := slices.Clone(old.Passed)
	for _, name := range server.Passed {
		if !slices.Contains(passed, name) {
			passed = append(passed, name)
		}
	}
	server.Passed = passed
	has := s.entry()
	want := s.client.entry(server)
	if lookup(has, "command") == nil {
		has = nil // one that is reached by URL is replaced whole
	}
	return s.change(func(text string) (string, error) { return s.merge(text, s.path, has, want) }, want)
}

// merge writes the parts of want that differ from what the file has.
func (s *Settings) merge(text string, path []string, has, want any) (_ string, err error) {
	wanted, isTable := want.(table)
	if _, wasTable := has.(table); !isTable || !wasTable {
		if reflect.DeepEqual(has, want) {
			return text, nil
		}
		return s.client.format.put(text, path, want)
	}
	for _, key := range orderedKeys(wanted) {
		text, err = s.merge(text, slices.Concat(path, []string{key}), lookup(has, key), wanted[key])
		if err != nil {
			return "", err
		}
	}
	return text, nil
}

// Remove plans to take the entry out.
func (s *Settings) Remove() (*Change, error) {
	return s.change(func(text string) (string, error) {
		if s.entry() == nil {
			return text, nil
		}
		return s.client.format.remove(text, s.path)
	}, nil)
}

// Change is an edit that has been checked and not yet saved.
type Change struct {
	// Diff shows Pitwall's entry alone, because its neighbours may hold keys.
	// It is "" if there is nothing to do.
	Diff string

	file file
	text string
}

// change makes an edit, and reads the result back to be sure that it did what
// was wanted and no more.
func (s *Settings) change(edit func(string) (string, error), want table) (*Change, error) {
	text, err := edit(s.file.text)
	var after table
	if err == nil {
		after, err = s.client.format.decode(text)
	}
	entry := lookup(after, s.path...)
	if err == nil && (!covers(entry, want) || fmt.Sprint(without(after, s.path)) != fmt.Sprint(without(s.values, s.path))) {
		err = errors.New("the edit did not read back as intended")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: cannot edit %q as it is written (%w)", s.Path, s.client.table, err)
	}
	c := &Change{file: s.file, text: text}
	if text != s.file.text {
		c.Diff = diff(s.show(s.entry()), s.show(entry))
	}
	return c, nil
}

// Save writes the change.
func (c *Change) Save() error { return c.file.replace(c.text) }

// covers reports whether has holds all of want, and is nil if want is.
func covers(has any, want table) bool {
	for key, value := range want {
		if inner, ok := value.(table); ok && covers(lookup(has, key), inner) {
			continue
		}
		if !reflect.DeepEqual(lookup(has, key), value) {
			return false
		}
	}
	return (has == nil) == (want == nil)
}

// without leaves out what is at path, and the tables that held nothing else.
func without(t table, path []string) table {
	t = maps.Clone(t)
	if inner, _ := t[path[0]].(table); len(path) > 1 {
		inner = without(inner, path[1:])
		if len(inner) > 0 {
			t[path[0]] = inner
			return t
		}
	}
	delete(t, path[0])
	return t
}

// orderedKeys puts an entry's keys in the order in which people read them.
func orderedKeys(t table) []string {
	reversed := []string{"args", "command", "type"}
	return slices.SortedStableFunc(slices.Values(slices.Sorted(maps.Keys(t))), func(a, b string) int {
		return slices.Index(reversed, b) - slices.Index(reversed, a)
	})
}

// Snippet is a settings file that holds server and nothing else.
func (c Client) Snippet(server Server) string {
	text, _ := c.format.put("", c.path(nil), c.entry(server)) // an empty file takes any entry
	return text
}

func (s *Settings) show(entry any) string {
	if entry == nil {
		return ""
	}
	return s.client.format.show(s.path, entry)
}

func diff(before, after string) string {
	const wholeText = 1000
	d, _ := udiff.ToUnifiedDiff("", "", before, udiff.Lines(before, after), wholeText) // the edits are its own
	marks := map[udiff.OpKind]string{udiff.Delete: "- ", udiff.Insert: "+ ", udiff.Equal: "  "}
	var out strings.Builder
	for _, hunk := range d.Hunks {
		for _, line := range hunk.Lines {
			out.WriteString(marks[line.Kind] + line.Content)
		}
	}
	return out.String()
}
