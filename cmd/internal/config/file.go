package config

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/pelletier/go-toml/v2"

	"github.com/pitwall-dev/pitwall/cmd/internal/textfile"
)

const fileName = "config.toml"

// fileVersion is the format of config.toml that this release reads.
const fileVersion = 1

func (c *Config) readFile() error {
	path := c.Dirs.File()
	content, err := textfile.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return checkAbsent(path)
	} else if err != nil {
		return err
	}
	var table map[string]any
	if err := toml.Unmarshal([]byte(content), &table); err != nil {
		return syntaxError(path, content, err)
	}
	// A newer file is bound to have unknown keys, so report its version instead.
	if v, ok := table["version"].(int64); ok && v > fileVersion {
		return fmt.Errorf("%s has version %d, and this Pitwall reads version %d: upgrade Pitwall", path, v, fileVersion)
	}
	if len(table) > 0 {
		c.fileDigest = fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, table)))
	}
	// Values that a flag or variable overrides are checked all the same.
	c.overridden = New()
	c.overridden.Dirs = c.Dirs
	seen := map[string]string{}
	var first error
	for _, key := range slices.Sorted(maps.Keys(table)) {
		name, err := c.keyName(key)
		switch {
		case err != nil:
		case seen[name] != "":
			err = fmt.Errorf("%s sets the same thing; keep one of them", seen[name])
		case c.Given(name):
			err = c.overridden.setKey(name, table[key])
		default:
			err = c.setKey(name, table[key])
		}
		if err != nil && first == nil {
			first = fmt.Errorf("%s:%d: %s: %w", path, lineOf(content, key, err), key, err)
		}
		seen[name] = key
	}
	return first
}

// checkAbsent makes sure that no file was meant, since the defaults have no gate.
func checkAbsent(path string) error {
	if target, err := os.Readlink(path); err == nil {
		return fmt.Errorf("%s is a link to %s, which is not there", path, target)
	}
	if _, err := os.Stat(path + ".txt"); err == nil {
		return fmt.Errorf("%s.txt is not read: take the .txt off its name", path)
	}
	return nil
}

func syntaxError(path, content string, err error) error {
	syntax, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return fmt.Errorf("%s: %w", path, err)
	}
	row, _ := syntax.Position()
	hint := `write key = "text", key = true or key = ["a", "b"]`
	lines := strings.Split(content, "\n")
	switch {
	case row > len(lines):
	case strings.ContainsAny(lines[row-1], "\u00a0“”‘’"):
		hint = textfile.Pasted
	case strings.Contains(lines[row-1], `\`):
		hint = `put text with backslashes in single quotes: 'C:\Users'`
	}
	return fmt.Errorf("%s:%d: %s; %s", path, row, strings.TrimPrefix(err.Error(), "toml: "), hint)
}

// keyName finds the setting for a key, whatever its case and separators. A
// repeatable setting may be plural.
func (c *Config) keyName(key string) (string, error) {
	fold := strings.NewReplacer("_", "", "-", "", " ", "").Replace
	names := map[string]string{"version": "version", "secret_origins": "secret-origins"}
	for _, s := range c.settings() {
		names[s.key()] = s.name
		if _, repeatable := s.value.(list); repeatable {
			names[s.key()+"s"] = s.name
		}
	}
	want := fold(strings.ToLower(key))
	nearest := ""
	least := len(key)/3 + 2
	for _, known := range slices.Sorted(maps.Keys(names)) {
		if d := levenshtein.ComputeDistance(want, fold(known)); d < least {
			nearest = known
			least = d
		}
	}
	switch {
	case least == 0:
		return names[nearest], nil
	case nearest != "":
		return "", fmt.Errorf("unknown key; did you mean %s?", nearest)
	}
	return "", errors.New("unknown key; the keys are the flags of `pitwall serve --help`, outside any [section]")
}

func (c *Config) setKey(name string, given any) error {
	switch name {
	case "version":
		if fmt.Sprint(given) != fmt.Sprint(fileVersion) {
			return fmt.Errorf("this Pitwall reads version %d, not %v", fileVersion, given)
		}
		return nil
	case "secret-origins":
		return c.setSecretOrigins(given)
	}
	all := c.settings()
	s := all[slices.IndexFunc(all, func(s setting) bool { return s.name == name })]
	items, err := scalars(given)
	if err != nil {
		return err
	}
	if _, repeatable := s.value.(list); !repeatable && len(items) != 1 {
		return errors.New("it takes one value, not a list")
	}
	for _, item := range items {
		if err := s.value.set(item, c.Dirs.Config); err != nil {
			return itemError{item: item, error: err}
		}
	}
	c.sources[name] = FromFile
	return nil
}

// scalars turns a TOML value or array into text, as a flag would give it.
func scalars(given any) ([]string, error) {
	values, ok := given.([]any)
	if !ok {
		values = []any{given}
	}
	var items []string
	for _, v := range values {
		switch v.(type) {
		case string, bool, int64, float64:
			items = append(items, fmt.Sprint(v))
		default:
			return nil, errors.New(`write it as key = "text" or key = ["a", "b"], not as a table`)
		}
	}
	return items, nil
}

// itemError is about one item of a list or table, which may have its own line.
type itemError struct {
	item string
	error
}

// lineOf finds the line of a key, or of the item under it that err is about.
func lineOf(content, key string, err error) int {
	find := func(name string, from int) []int {
		return regexp.MustCompile(`(?m)^[ \t\["']*` + regexp.QuoteMeta(name) + `["' \t]*[=.\]]`).FindStringIndex(content[from:])
	}
	at := find(key, 0)
	if at == nil {
		return 1
	}
	offset := at[0]
	if about, ok := errors.AsType[itemError](err); ok {
		spellings := regexp.QuoteMeta(strconv.Quote(about.item)) + "|'" + regexp.QuoteMeta(about.item) + "'"
		if at := regexp.MustCompile(`(?m)^[^#\n]*?(?:` + spellings + `)`).FindStringIndex(content[offset:]); at != nil {
			offset += at[0]
		} else if at := find(about.item, offset); at != nil {
			offset += at[0]
		}
	}
	return textfile.LineAt(content, offset)
}
