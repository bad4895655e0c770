package config

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/cmd/internal/textfile"
	"github.com/pitwall-dev/pitwall/core"
)

const secretPrefix = "PITWALL_SECRET_"

func isSecretVariable(entry string) bool { return strings.HasPrefix(entry, secretPrefix) }

func (c *Config) setSecretOrigins(given any) error {
	table, ok := given.(map[string]any)
	if !ok {
		return errors.New(`write [secret_origins], then lines such as PASSWORD = ["https://example.com"]`)
	}
	c.secretOrigins = map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(table)) {
		origins, err := c.originsOf(name, table[name])
		if err != nil {
			return itemError{item: name, error: err}
		}
		c.secretOrigins[strings.ToUpper(name)] = origins
	}
	return nil
}

func (c *Config) originsOf(secret string, given any) ([]string, error) {
	// A setting written below the table's header lands in the table, where it
	// would silently do nothing. In capitals, only the gate's are taken for one.
	if setting, err := c.keyName(secret); err == nil &&
		(secret != strings.ToUpper(secret) || slices.Contains([]string{"ask", "rule", "allow-origin"}, setting)) {
		return nil, fmt.Errorf("%s is a setting: move it above [secret_origins], or write a secret's name in capitals", secret)
	}
	origins, err := scalars(given)
	if err == nil {
		err = core.Options{AllowOrigins: origins}.Validate()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", secret, err)
	}
	if len(origins) == 0 {
		return nil, fmt.Errorf("%s lists no origin", secret)
	}
	return origins, nil
}

func (c *Config) readSecrets() error {
	values := map[string]string{}
	if c.secretsFile != "" {
		content, err := textfile.Read(c.secretsFile)
		if err != nil {
			return fmt.Errorf("secrets: %w", err)
		}
		values, err = parseSecrets(content)
		if err != nil {
			return fmt.Errorf("%s:%w", c.secretsFile, err)
		}
	}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		name, ok := strings.CutPrefix(name, secretPrefix)
		name = strings.ToUpper(name)
		_, inFile := values[name]
		fileWins := inFile && c.Source("secrets") == FromFlag
		if ok && value != "" && !fileWins {
			values[name] = value
		}
	}
	if len(values) == 0 {
		return nil
	}
	secrets := map[string]core.Secret{}
	for name, value := range values {
		secrets[name] = core.Secret{Value: value, Origins: c.secretOrigins[name]}
	}
	c.options.Grants.Secrets = secrets
	return nil
}

var (
	assignment = regexp.MustCompile(`^(?i:export\s+|set\s+|\$env:)?([\pL_][\pL\pN_.-]*)\s*=(.*)$`)
	quoted     = regexp.MustCompile(`^(?:"((?:[^"\\]|\\.)*)"|'([^']*)')\s*(?:#.*)?$`)
	typable    = regexp.MustCompile(`^[\w.-]+$`)
	comment    = regexp.MustCompile(`\s+#.*$`)
)

// parseSecrets reads NAME=value lines, with names in any case. Nothing is
// expanded, as passwords hold dollar signs, and no error repeats a line, as it
// may be a password.
func parseSecrets(content string) (map[string]string, error) {
	values := map[string]string{}
	unescape := strings.NewReplacer(`\"`, `"`, `\\`, `\`, `\$`, `$`, `\n`, "\n")
	for i, line := range strings.Split(content, "\n") {
		// Files that were joined with cat have a byte order mark each.
		line = strings.TrimSpace(strings.TrimPrefix(line, "\ufeff"))
		if line == "" || line[0] == '#' {
			continue
		}
		m := assignment.FindStringSubmatch(line)
		if m == nil {
			return nil, fmt.Errorf("%d: expected NAME=value", i+1)
		}
		name := strings.TrimPrefix(strings.ToUpper(m[1]), secretPrefix)
		value := strings.TrimSpace(m[2])
		if !typable.MatchString(name) {
			return nil, fmt.Errorf("%d: a name takes the letters A to Z, digits, dots, dashes and underscores", i+1)
		}
		q := quoted.FindStringSubmatch(value)
		switch {
		case q != nil:
			value = unescape.Replace(q[1]) + q[2]
		case strings.IndexAny(value, `"'“”„‘’`) == 0:
			return nil, fmt.Errorf("%d: the value of %s must be closed on the same line by the straight quote that opens it", i+1, name)
		default:
			value = strings.TrimSpace(comment.ReplaceAllString(m[2], ""))
		}
		if earlier, ok := values[name]; ok && earlier != value {
			return nil, fmt.Errorf("%d: %s is set twice, to different values", i+1, name)
		}
		if value != "" {
			values[name] = value
		}
	}
	return values, nil
}
