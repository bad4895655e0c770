package flow

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Parse reads a flow file. Its error joins a Mistake for each fault that it finds.
func Parse(path string, data []byte) (*File, error) {
	source, err := decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	r := &reader{path: path}
	root, err := r.document(source)
	if err != nil {
		return nil, err
	}
	file := r.file(root)
	return file, errors.Join(r.mistakes...)
}

func decode(data []byte) ([]byte, error) {
	source, _, err := transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), data)
	return source, err
}

// reader turns YAML nodes into a File, and goes on after a mistake to find the next.
type reader struct {
	path     string
	mistakes []error
	// values counts the nodes read, which aliases can make far more than the file has.
	values int
}

const mostValues = 200_000

func (r *reader) at(node *yaml.Node) Position {
	return Position{File: r.path, Line: node.Line, Column: node.Column}
}

func (r *reader) fail(node *yaml.Node, format string, args ...any) {
	r.mistakes = append(r.mistakes, r.at(node).Errorf(format, args...))
}

func (r *reader) document(source []byte) (*yaml.Node, error) {
	start := Position{File: r.path, Line: 1, Column: 1}
	if err := checkCharacters(r.path, source); err != nil {
		return nil, err
	}
	decoder := yaml.NewDecoder(bytes.NewReader(source))
	var documents []*yaml.Node
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, syntaxMistake(start, source, err)
		}
		if len(document.Content) > 0 && !isEmpty(document.Content[0]) {
			documents = append(documents, document.Content[0])
		}
	}
	switch len(documents) {
	case 0:
		return nil, start.Errorf("the file is empty; a flow has version and steps")
	case 1:
		return documents[0], nil
	}
	return nil, r.at(documents[1]).Errorf("a file holds one flow, and a second document begins here")
}

func isEmpty(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && node.Value == "" && node.Style == 0
}

// entry is one key of a mapping with its value.
type entry struct {
	name  string
	key   *yaml.Node
	value *yaml.Node
}

// resolve follows an alias. It gives an empty value once too many have been read.
func (r *reader) resolve(node *yaml.Node) *yaml.Node {
	r.values++
	if r.values == mostValues {
		r.fail(node, "the flow is too large, or an alias holds itself")
	}
	if r.values >= mostValues {
		return &yaml.Node{Kind: yaml.ScalarNode, Line: node.Line, Column: node.Column}
	}
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func (r *reader) mapping(node *yaml.Node, what string) []entry {
	if node.Kind != yaml.MappingNode {
		if !isEmpty(node) {
			r.fail(node, "%s takes the form key: value, with a space after the colon", what)
		}
		return nil
	}
	var entries []entry
	for pair := range slices.Chunk(node.Content, 2) {
		e := entry{name: pair[0].Value, key: pair[0], value: r.resolve(pair[1])}
		if slices.ContainsFunc(entries, func(other entry) bool { return other.name == e.name }) {
			r.fail(e.key, "%s is given twice; is a - missing before it?", e.name)
			continue
		}
		r.checkComment(e)
		entries = append(entries, e)
	}
	return entries
}

// checkComment finds a value of which YAML took a part for a comment: click: #save.
func (r *reader) checkComment(e entry) {
	if e.value.Kind != yaml.ScalarNode || e.value.Style != 0 {
		return
	}
	comment := e.value.LineComment + e.key.LineComment
	if cutOff.MatchString(comment) || (e.value.Value == "" && len(comment) > 1 && comment[1] != ' ') {
		r.fail(e.value, "YAML reads %s as a comment; put the whole value in single quotes", comment)
	}
}

// cutOff is a comment that begins as an issue's number or an id does, or holds the end of a name.
var cutOff = regexp.MustCompile(`^#(\d|[\w-]+$|[^\s"][^"]*"[^"]*$)`)

// list takes a lone value for a list of one.
func (r *reader) list(node *yaml.Node) []*yaml.Node {
	if isEmpty(node) {
		return nil
	}
	if node.Kind != yaml.SequenceNode {
		return []*yaml.Node{node}
	}
	var items []*yaml.Node
	for _, item := range node.Content {
		items = append(items, r.resolve(item))
	}
	return items
}

// text is a scalar as it was written, so that 007, 1.10 and no stay what they are.
func (r *reader) text(node *yaml.Node, what string) string {
	secret, isSecret := unquotedSecret(node)
	if isSecret {
		return secret
	}
	if node.Kind != yaml.ScalarNode {
		r.fail(node, "%s takes text; put it in single quotes if it has a colon or begins with a bracket", what)
	}
	return node.Value
}

// unquotedSecret reads {{secret:NAME}}, which to YAML is a mapping in a mapping.
func unquotedSecret(node *yaml.Node) (string, bool) {
	for range 2 {
		if node.Kind != yaml.MappingNode || len(node.Content) != 2 || !isEmpty(node.Content[1]) {
			return "", false
		}
		node = node.Content[0]
	}
	return "{{" + node.Value + "}}", strings.HasPrefix(node.Value, "secret:")
}

var (
	fileKeys = []string{"version", "name", "base", "viewport", "timeout", "vars", "ignore", "steps"}
	// StepKeys are what a step may have beside its tool.
	StepKeys     = []string{"flow", "vars", "why", "may_fail", "timeout", "expect"}
	viewportForm = regexp.MustCompile(`^[1-9]\d{1,3}x[1-9]\d{1,3}$`)
)

func (r *reader) file(root *yaml.Node) *File {
	f := &File{Path: r.path}
	if root.Kind != yaml.MappingNode {
		r.fail(root, "a flow begins with version: %d, and has its steps under steps:", Version)
		return f
	}
	entries := r.mapping(root, "a flow")
	if !r.checkVersion(root, entries) {
		return f
	}
	for _, e := range entries {
		switch e.name {
		case "version":
		case "name":
			f.Name = r.text(e.value, e.name)
		case "base":
			f.Base = r.origin(e.value)
		case "viewport":
			f.Viewport = r.text(e.value, e.name)
			if !viewportForm.MatchString(f.Viewport) {
				r.fail(e.value, "viewport is written as in 1280x720")
			}
		case "timeout":
			f.Timeout = r.duration(e.value)
		case "vars":
			f.Vars = r.vars(e.value)
		case "ignore":
			for _, item := range r.list(e.value) {
				f.Ignore = append(f.Ignore, r.text(item, "a pattern"))
			}
		case "steps":
			for _, item := range r.list(e.value) {
				f.Steps = append(f.Steps, r.step(item))
			}
		default:
			r.fail(e.key, "a flow has no key %q; it takes %s", e.name, strings.Join(fileKeys, ", "))
		}
	}
	if len(f.Steps) == 0 && len(r.mistakes) == 0 {
		r.fail(root, "the flow has no steps")
	}
	return f
}

// checkVersion is false for a format whose keys this release cannot know.
func (r *reader) checkVersion(root *yaml.Node, entries []entry) bool {
	i := slices.IndexFunc(entries, func(e entry) bool { return e.name == "version" })
	if i < 0 && !slices.ContainsFunc(entries, func(e entry) bool { return e.name == "steps" }) {
		r.fail(root, "this is not a flow: it has neither version nor steps")
		return false
	}
	if i < 0 {
		r.fail(root, "version is missing: begin the file with version: %d", Version)
		return true
	}
	node := entries[i].value
	version, err := strconv.ParseFloat(node.Value, 64)
	switch {
	case err == nil && version > Version:
		r.fail(node, "this flow is of version %s, and this Pitwall reads version %d; install a newer one", node.Value, Version)
		return false
	case version != Version:
		r.fail(node, "version must be %d", Version)
	}
	return true
}

func (r *reader) origin(node *yaml.Node) string {
	origin, err := ParseOrigin(r.text(node, "base"))
	if err != nil {
		r.fail(node, "base %v", err)
	}
	return origin
}

// ParseOrigin checks that an address is only a scheme and a host, and returns it as Chrome writes it.
func ParseOrigin(text string) (string, error) {
	u, err := url.Parse(strings.TrimRight(text, "/"))
	if err != nil || u.Host == "" || !slices.Contains([]string{"http", "https"}, u.Scheme) || u.String() != u.Scheme+"://"+u.Host {
		return "", fmt.Errorf("must be an origin such as http://localhost:3000, not %q", text)
	}
	usualPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	return strings.TrimSuffix(strings.ToLower(u.String()), usualPort), nil
}

// LongestTimeout is the most that a step can wait.
const LongestTimeout = 10 * time.Minute

func (r *reader) duration(node *yaml.Node) time.Duration {
	d, err := time.ParseDuration(strings.ReplaceAll(r.text(node, "timeout"), " ", ""))
	if err != nil || d < time.Millisecond || d > LongestTimeout {
		r.fail(node, "timeout needs a unit, as in 30s or 500ms, and is 10m at most")
	}
	return d
}

func (r *reader) vars(node *yaml.Node) []Var {
	var vars []Var
	for _, e := range r.mapping(node, "vars") {
		if err := CheckVarName(e.name); err != nil {
			r.fail(e.key, "%v", err)
		}
		vars = append(vars, Var{At: r.at(e.key), Name: e.name, Value: r.text(e.value, e.name), Required: e.value.ShortTag() == "!!null"})
	}
	return vars
}

func (r *reader) step(node *yaml.Node) Step {
	s := Step{At: r.at(node)}
	before := len(r.mistakes)
	for _, e := range r.mapping(node, "a step") {
		switch e.name {
		case "flow":
			s.Flow = r.text(e.value, e.name)
		case "vars":
			s.Vars = r.vars(e.value)
		case "why":
			s.Why = r.text(e.value, e.name)
		case "may_fail":
			if e.value.Decode(&s.MayFail) != nil {
				r.fail(e.value, "may_fail is true or false")
			}
		case "timeout":
			s.Timeout = r.duration(e.value)
		case "expect":
			s.Expect = r.expectations(e.value)
		default:
			r.call(&s, e)
		}
	}
	switch {
	case len(r.mistakes) > before:
	case s.Flow != "" && s.Tool != "":
		r.fail(node, "a step calls either a flow or a tool, and this has flow and %s", s.Tool)
	case s.Flow == "" && len(s.Vars) > 0:
		r.fail(node, "a step takes vars only with flow")
	case s.Flow == "" && s.Tool == "" && len(s.Expect) == 0:
		r.fail(node, "a step needs a tool such as click, or flow, or expect")
	}
	return s
}

func (r *reader) call(s *Step, e entry) {
	if s.Tool != "" {
		r.fail(e.key, "this step has %s already, so it cannot have %q. "+
			"Beside its tool a step takes why, may_fail, timeout and expect; a new step begins with -", s.Tool, e.name)
		return
	}
	s.Tool = e.name
	s.Args = map[string]any{}
	s.ArgsAt = map[string]Position{"": r.at(e.key)}
	_, isSecret := unquotedSecret(e.value)
	switch {
	case isEmpty(e.value):
	case e.value.Kind == yaml.MappingNode && !isSecret:
		s.Args, _ = r.argument(e.value, "", s.ArgsAt).(map[string]any)
	default:
		// Whether the tool exists is not known here, so the lack of a short form is left to be found later.
		s.Args[ShortForm(e.name)] = r.argument(e.value, ShortForm(e.name), s.ArgsAt)
	}
}

var plainNumber = regexp.MustCompile(`^-?(0|[1-9]\d{0,14})(\.\d*[1-9])?$`)

// argument converts a value to JSON's types, and notes where each part of it is.
func (r *reader) argument(node *yaml.Node, path string, places map[string]Position) any {
	const deepest = 20
	if path != "" {
		places[path] = r.at(node)
	}
	child := func(name string) string { return strings.TrimPrefix(path+"."+name, ".") }
	secret, isSecret := unquotedSecret(node)
	switch {
	case isSecret:
		return secret
	case strings.Count(path, ".") > deepest:
		r.fail(node, "the arguments are nested too deep")
		r.values = mostValues
		return nil
	case node.Kind == yaml.MappingNode:
		object := map[string]any{}
		for _, e := range r.mapping(node, path) {
			object[e.name] = r.argument(e.value, child(e.name), places)
		}
		return object
	case node.Kind == yaml.SequenceNode:
		items := []any{}
		for i, item := range r.list(node) {
			items = append(items, r.argument(item, child(strconv.Itoa(i)), places))
		}
		return items
	case node.Style == 0 && (node.Value == "true" || node.Value == "false"):
		return node.Value == "true"
	case node.Style == 0 && plainNumber.MatchString(node.Value):
		return json.Number(node.Value)
	}
	return node.Value
}

func (r *reader) expectations(node *yaml.Node) []Expectation {
	var all []Expectation
	for _, item := range r.list(node) {
		for _, e := range r.mapping(item, "an expectation") {
			before := len(r.mistakes)
			want := Expectation{At: r.at(e.value), Kind: Kind(e.name), Value: r.text(e.value, e.name)}
			err := want.Check()
			switch {
			case !slices.Contains(Kinds, want.Kind):
				r.fail(e.key, "there is no expectation %q; use %s", e.name, kindNames())
			case err != nil && len(r.mistakes) == before:
				r.fail(e.value, "%v", err)
			}
			all = append(all, want)
		}
	}
	return all
}

func kindNames() string {
	var names []string
	for _, kind := range Kinds {
		names = append(names, string(kind))
	}
	return strings.Join(names, ", ")
}

var addressForm = regexp.MustCompile(`^([/*$]|[a-z-]+:)`)

// Check says what is wrong with an expectation's value.
func (e Expectation) Check() (err error) {
	switch {
	case strings.TrimSpace(e.Value) == "":
		err = fmt.Errorf("%s has no value", e.Kind)
	case e.Kind == Request:
		_, err = ParseRequest(e.Value)
	case e.Kind == Element, e.Kind == NoElement:
		_, err = ParseElement(e.Value)
	case e.Kind == URL && !addressForm.MatchString(e.Value):
		err = fmt.Errorf("url begins with / or http, or with * to match a part, and %q does not", e.Value)
	case e.Kind == Order && len(OrderedTexts(e.Value)) < 2:
		err = errors.New("order is written as in Alpha > Beta > Gamma")
	}
	return err
}
