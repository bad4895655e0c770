package config

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"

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
	for name, v := range table {
		origins, err := scalars(v)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		// A setting written below the table's header lands in the table, where it
		// would silently do nothing.
		if _, err := c.keyName(name); err == nil && name == strings.ToLower(name) {
			return fmt.Errorf("%s is a setting: move it above [secret_origins], or write a secret's name in capitals", name)
		}
		if len(origins) == 0 {
			return fmt.Errorf("%s lists no origin", name)
		}
		c.secretOrigins[strings.ToUpper(name)] = origins
	}
	return nil
}

func (c *Config) readSecrets() error {
	values := map[string]string{}
	if c.secretsFile != "" {
		content, err := readText(c.secretsFile)
		if err != nil {
			return fmt.Errorf("secrets: %w", err)
		}
		if values, err = parseSecrets(content); err != nil {
			return fmt.Errorf("%s:%w", c.secretsFile, err)
		}
	}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		name, ok := strings.CutPrefix(name, secretPrefix)
		if _, inFile := values[name]; ok && value != "" && (!inFile || c.Source("secrets") != FromFlag) {
			values[name] = value
		}
	}
	if len(values) == 0 {
		return nil
	}
	secrets := map[string]core.Secret{}
	for name, value := range values {
		secrets[name] = core.Secret{Value: value, Origins: c.secretOrigins[strings.ToUpper(name)]}
	}
	c.options.Grants.Secrets = secrets
	return nil
}

var (
	assignment = regexp.MustCompile(`^(?i:export\s+|set\s+|\$env:)?([\pL_][\pL\pN_.-]*)\s*=\s*(.*)$`)
	quoted     = regexp.MustCompile(`^(?:"((?:[^"\\]|\\.)*)"|'([^']*)')\s*(?:#.*)?$`)
	comment    = regexp.MustCompile(`\s+#.*$`)
)

// parseSecrets reads NAME=value lines. Nothing is expanded, as passwords hold
// dollar signs, and no error repeats a line, as it may be a password.
func parseSecrets(content string) (map[string]string, error) {
	values := map[string]string{}
	unescape := strings.NewReplacer(`\"`, `"`, `\\`, `\`, `\$`, `$`, `\n`, "\n")
	for i, line := range strings.Split(content, "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		m := assignment.FindStringSubmatch(line)
		if m == nil {
			return nil, fmt.Errorf("%d: expected NAME=value", i+1)
		}
		name, value := strings.TrimPrefix(m[1], secretPrefix), m[2]
		switch q := quoted.FindStringSubmatch(value); {
		case q != nil:
			value = unescape.Replace(q[1]) + q[2]
		case strings.IndexAny(value, `"'“‘`) == 0:
			return nil, fmt.Errorf("%d: the value of %s must be closed on the same line by the straight quote that opens it", i+1, name)
		default:
			value = comment.ReplaceAllString(value, "")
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
