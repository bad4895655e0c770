package sources

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/url"
	"strings"

	"github.com/go-sourcemap/sourcemap"
)

// sourceMap is a parsed map.
type sourceMap struct {
	consumer *sourcemap.Consumer
	// sources are the names that the consumer knows the original files by.
	sources []string
	// ignored are those that the bundler marked as not the app's own.
	ignored map[string]bool
}

func parseMap(data []byte) (m *sourceMap, err error) {
	defer recoverInto(&err)
	// The library offers neither the list of sources nor the list to ignore.
	var lists struct {
		Sources []string `json:"sources"`
		Ignore  []int    `json:"ignoreList"`
		Older   []int    `json:"x_google_ignoreList"`
	}
	if err := json.Unmarshal(data, &lists); err != nil {
		return nil, err
	}
	consumer, err := sourcemap.Parse("", data)
	if err != nil {
		return nil, err
	}
	m = &sourceMap{consumer: consumer, sources: lists.Sources, ignored: map[string]bool{}}
	for _, i := range append(lists.Ignore, lists.Older...) {
		if i >= 0 && i < len(m.sources) {
			m.ignored[m.sources[i]] = true
		}
	}
	return m, nil
}

// recoverInto is for calls of the library, which trusts the indexes in a map.
func recoverInto(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("the source map is broken: %v", cause)
	}
}

// mapping is a place in an original file, and the name that stands there.
type mapping struct {
	source, name string
	line, column int
}

var errUnmapped = errors.New("the map has nothing for that place")

// find maps a line and a column, both counted from one.
func (m *sourceMap) find(line, column int) (found mapping, err error) {
	defer recoverInto(&err)
	found = m.nearest(line, column-1)
	// Where a line has no mapping, the library answers with that of an earlier line.
	if found.source == "" || found == m.nearest(line-1, math.MaxInt32) {
		return mapping{}, errUnmapped
	}
	return found, nil
}

func (m *sourceMap) nearest(line, column int) mapping {
	source, name, line, column, ok := m.consumer.Source(line, column)
	if !ok {
		return mapping{}
	}
	return mapping{source: source, name: name, line: line, column: column + 1}
}

// functionName returns the first of the names that the original file has, which
// tells a real name from one that a minifier made up.
func (m *sourceMap) functionName(source string, names ...string) string {
	content := m.consumer.SourceContent(source)
	for _, name := range names {
		name = name[strings.LastIndexByte(name, '.')+1:]
		if len(name) > 2 && (content == "" || strings.Contains(content, name)) {
			return name
		}
	}
	return ""
}

// inlineMap returns the content of a data: URL.
func inlineMap(address string) ([]byte, error) {
	kind, content, _ := strings.Cut(address, ",")
	if strings.HasSuffix(kind, ";base64") {
		return base64.StdEncoding.DecodeString(content)
	}
	text, err := url.PathUnescape(content)
	return []byte(cmp.Or(text, content)), err
}
