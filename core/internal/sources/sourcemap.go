package sources

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/go-sourcemap/sourcemap"
)

// sourceMap is a map that has been read. Its mappings are decoded when first needed.
type sourceMap struct {
	sections []section
	// contents has each original file by its name. That is empty if the map leaves it out.
	contents map[string]string
	// ignored are the files that the bundler marked as not the app's own.
	ignored map[string]bool
}

// section is one part of an index map, or the whole of any other.
type section struct {
	offset
	consumer func() (*sourcemap.Consumer, error)
}

// offset is where a section begins in the script, counted from zero.
type offset struct {
	Line   int `json:"line"`
	Column int `json:"column"`
}

// mapFile is a map as it is served.
type mapFile struct {
	Version  int            `json:"version"`
	Root     string         `json:"sourceRoot"`
	Sources  []string       `json:"sources"`
	Contents []string       `json:"sourcesContent"`
	Names    jsontext.Value `json:"names"`
	Mappings string         `json:"mappings"`
	Ignore   []int          `json:"ignoreList"`
	Older    []int          `json:"x_google_ignoreList"`
	Sections []struct {
		Offset offset  `json:"offset"`
		Map    mapFile `json:"map"`
	} `json:"sections"`
}

// parseMap gives the library one section at a time. It would refuse a whole map for
// one empty section, and it tells neither the list of sources nor the list to ignore.
func parseMap(data []byte) (*sourceMap, error) {
	var file mapFile
	if err := json.Unmarshal(data, &file, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)); err != nil {
		return nil, err
	}
	m := &sourceMap{contents: map[string]string{}, ignored: map[string]bool{}}
	if len(file.Sections) == 0 {
		m.add(offset{}, file)
	}
	for _, part := range file.Sections {
		m.add(part.Offset, part.Map)
	}
	return m, nil
}

func (m *sourceMap) add(at offset, file mapFile) {
	for i, source := range file.Sources {
		if file.Root != "" && !absolutePath.MatchString(source) && !strings.Contains(source, "://") {
			source = strings.TrimSuffix(file.Root, "/") + "/" + source
			file.Sources[i] = source
		}
		content := ""
		if i < len(file.Contents) {
			content = file.Contents[i]
		}
		m.contents[source] = cmp.Or(m.contents[source], content)
	}
	for _, i := range slices.Concat(file.Ignore, file.Older) {
		if i >= 0 && i < len(file.Sources) {
			m.ignored[file.Sources[i]] = true
		}
	}
	m.sections = append(m.sections, section{offset: at, consumer: sync.OnceValues(file.decode)})
}

// decode leaves out the original files. They are most of a map, and the library is slow to read them.
func (f mapFile) decode() (*sourcemap.Consumer, error) {
	data, err := json.Marshal(mapFile{Version: f.Version, Sources: f.Sources, Names: f.Names, Mappings: f.Mappings})
	if err != nil {
		return nil, err
	}
	return sourcemap.Parse("", data)
}

// mapping is a place in an original file, and the name that stands there.
type mapping struct {
	source, name string
	line, column int
}

var errUnmapped = errors.New("the map has nothing for that place")

// find maps a line and a column, both counted from one.
func (m *sourceMap) find(line, column int) (mapping, error) {
	for _, s := range slices.Backward(m.sections) {
		switch {
		case line-1 > s.Line:
			return s.find(line-s.Line, column)
		case line-1 == s.Line && column > s.Column:
			return s.find(1, column-s.Column)
		}
	}
	return mapping{}, errUnmapped
}

func (s section) find(line, column int) (found mapping, err error) {
	// The library trusts the indexes in a map.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the source map is broken: %v", cause)
		}
	}()
	consumer, err := s.consumer()
	if err != nil {
		return mapping{}, err
	}
	found = nearest(consumer, line, column-1)
	// Where a line has no mapping, the library answers with that of an earlier line.
	if found.source == "" || found == nearest(consumer, line-1, math.MaxInt32) {
		return mapping{}, errUnmapped
	}
	return found, nil
}

func nearest(in *sourcemap.Consumer, line, column int) mapping {
	source, name, line, column, ok := in.Source(line, column)
	if !ok {
		return mapping{}
	}
	return mapping{source: source, name: name, line: line, column: column + 1}
}

// functionName returns the first of the names that the original file has, which
// tells a real name from one that a minifier made up.
func (m *sourceMap) functionName(source string, names ...string) string {
	content := m.contents[source]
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
