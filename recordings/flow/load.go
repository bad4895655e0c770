package flow

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

const (
	// MostSteps is the longest that a flow can be, with those that it calls.
	MostSteps = 2000
	largest   = 1 << 20
)

// Loader reads flows, and those that they call.
type Loader struct {
	// Project is the folder that relative paths and ProjectFolder are in.
	Project string
	// Confined refuses every file outside Project, also by way of a link.
	Confined bool
	// Base, if set, takes the place of the flow's own.
	Base string
	// Vars take the place of defaults. Those that no flow declares are left unused.
	Vars Vars
}

// Program is a flow that is ready to run: other flows' steps stand in the place
// of their calls, and variables have their values.
type Program struct {
	// File is the flow itself.
	File  *File
	Steps []Instruction
	// Declared are the names of the variables of all its files.
	Declared []string
}

// Instruction is a step of a Program.
type Instruction struct {
	// Step has its variables filled in, and Written is as it stands in its file.
	Step
	Written Step
	// Wording has the base and the variables that it runs with.
	Wording Wording
	Ignore  Ignore
}

// Load reads the flow of a name or a path. Its error joins all mistakes.
func (l Loader) Load(ref string) (*Program, error) {
	file, err := l.Open(ref, "")
	if err != nil {
		return nil, err
	}
	x := &expansion{loader: l, program: &Program{File: file}}
	x.file(file, scope{base: cmp.Or(l.Base, file.Base), home: file.Base})
	return x.program, errors.Join(x.mistakes...)
}

// Open reads one file. A name is looked for beside the calling flow, if there is
// one, and then in the project's folder of flows.
func (l Loader) Open(ref, caller string) (*File, error) {
	candidates := l.candidates(ref, caller)
	for _, path := range candidates {
		data, err := l.read(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, err
		}
		return Parse(path, data)
	}
	unusual := func(path string) bool { return !IsPath(ref) && !strings.HasSuffix(path, Extension) }
	return nil, &NotFoundError{Ref: ref, Tried: slices.DeleteFunc(candidates, unusual)}
}

// NotFoundError says that there is no flow of a name or path.
type NotFoundError struct {
	Ref   string
	Tried []string
}

func (e *NotFoundError) Error() string {
	return fmt.Sprintf("there is no flow %q: looked for %s", e.Ref, strings.Join(e.Tried, " and "))
}

// ErrOutside is the refusal of a confined Loader.
var ErrOutside = errors.New("it is outside the project")

func (l Loader) candidates(ref, caller string) []string {
	ref = filepath.FromSlash(strings.ReplaceAll(ref, `\`, "/"))
	var stems []string
	switch {
	case filepath.IsAbs(ref):
		stems = []string{ref}
	case IsPath(ref):
		stems = []string{filepath.Join(filepath.Dir(caller), ref)}
	case caller == "":
		stems = []string{filepath.Join(ProjectFolder, ref)}
	default:
		stems = slices.Compact([]string{filepath.Join(filepath.Dir(caller), ref), filepath.Join(ProjectFolder, ref)})
	}
	if IsPath(ref) {
		return stems
	}
	var paths []string
	for _, stem := range stems {
		paths = append(paths, stem+Extension, stem+".flow.yml", stem+".yaml", stem+".yml")
	}
	return paths
}

// Locate gives the path of a Position or a File as the operating system takes it.
func (l Loader) Locate(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(l.Project, path)
}

func (l Loader) read(path string) ([]byte, error) {
	located := l.Locate(path)
	if l.Confined {
		if err := l.checkInside(located); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	info, err := os.Stat(located)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > largest {
		return nil, fmt.Errorf("%s: a flow is an ordinary file of 1 MB at most", path)
	}
	f, err := os.Open(located)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, largest))
}

// checkInside judges the path as it is written first, so that a refusal does not
// tell which files exist elsewhere.
func (l Loader) checkInside(path string) error {
	project, err := filepath.EvalSymlinks(l.Project)
	if err != nil || l.Project == "" || (!within(l.Project, path) && !within(project, path)) {
		return ErrOutside
	}
	resolved, err := filepath.EvalSymlinks(path)
	if err == nil && !within(project, resolved) {
		return ErrOutside
	}
	return err
}

func within(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

// InFolder lists the flow files in a folder and those below it, sorted. It leaves
// out those whose names start with _, which are only there to be called.
func InFolder(folder string) ([]string, error) {
	var paths []string
	err := fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name := strings.ToLower(entry.Name())
		hidden := path != "." && strings.HasPrefix(name, ".") && name != ".pitwall"
		switch {
		case entry.IsDir() && (hidden || name == "node_modules"):
			return fs.SkipDir
		case !entry.IsDir() && !hidden && !strings.HasPrefix(name, "_") && isFlow(filepath.Join(folder, path)):
			paths = append(paths, filepath.Join(folder, path))
		}
		return nil
	})
	return paths, err
}

var (
	versionKey = regexp.MustCompile(`(?m)^\W*version:`)
	stepsKey   = regexp.MustCompile(`(?m)^steps:`)
)

// isFlow goes by the name or else, since a test that is passed over fails nobody, by the content.
func isFlow(path string) bool {
	if !IsPath(path) {
		return false
	}
	if strings.Contains(strings.ToLower(filepath.Base(path)), ".flow.") {
		return true
	}
	data, err := Loader{}.read(path)
	return err == nil && versionKey.Match(data) && stepsKey.Match(data)
}

// NameOf is what a flow's file is called, less its folder and extension.
func NameOf(path string) string {
	name := filepath.Base(path)
	return strings.TrimSuffix(strings.TrimSuffix(name, filepath.Ext(name)), ".flow")
}

// scope is what a flow gets from the one that calls it.
type scope struct {
	// base is the origin to run on, and home the one that the first flow names.
	base    string
	home    string
	timeout time.Duration
	ignore  Ignore
	given   Vars
	// inherited are the callers' variables, which hold for variables of the same names.
	inherited Vars
	callers   []string
}

// expansion builds a Program.
type expansion struct {
	loader   Loader
	program  *Program
	mistakes []error
	// visited counts steps and calls alike.
	visited int
}

func (x *expansion) fail(at Position, err error) {
	_, placed := errors.AsType[*Mistake](err)
	if !placed {
		err = at.Errorf("%w", err)
	}
	if !slices.ContainsFunc(x.mistakes, func(other error) bool { return other.Error() == err.Error() }) {
		x.mistakes = append(x.mistakes, err)
	}
}

func (x *expansion) file(f *File, in scope) {
	// A flow of another site keeps its own base; any other runs where its caller does.
	if f.Base != "" && f.Base != in.home && (in.home != "" || in.base == "") {
		in.base = f.Base
		in.home = f.Base
	}
	in.timeout = cmp.Or(f.Timeout, in.timeout)
	in.ignore = slices.Concat(in.ignore, f.Ignore)
	in.callers = append(slices.Clone(in.callers), filepath.Clean(x.loader.Locate(f.Path)))
	wording := Wording{Base: in.base, Vars: x.values(f, in)}
	for _, step := range f.Steps {
		x.visited++
		if x.visited == MostSteps+1 {
			x.fail(step.At, fmt.Errorf("a flow takes %d steps at most, with those that it calls", MostSteps))
		}
		if x.visited > MostSteps {
			return
		}
		if step.Flow != "" {
			x.call(f, step, wording.Vars, in)
		}
		if step.Flow == "" || len(step.Expect) > 0 {
			filled := x.filled(step, wording)
			filled.Timeout = cmp.Or(step.Timeout, in.timeout)
			x.program.Steps = append(x.program.Steps, Instruction{Step: filled, Written: step, Wording: wording, Ignore: in.ignore})
		}
	}
}

func (x *expansion) values(f *File, in scope) Vars {
	values := Vars{}
	for _, v := range f.Vars {
		x.program.Declared = append(x.program.Declared, v.Name)
		values[v.Name] = v.Value
		isSet := !v.Required
		for _, source := range []Vars{in.inherited, x.loader.Vars, in.given} {
			value, has := source[v.Name]
			if has {
				values[v.Name] = value
				isSet = true
			}
		}
		if !isSet {
			x.fail(v.At, fmt.Errorf("%s has no default, and was given no value", v.Name))
		}
	}
	return values
}

func (x *expansion) call(caller *File, step Step, vars Vars, in scope) {
	called, err := x.loader.Open(step.Flow, caller.Path)
	if err != nil {
		x.fail(step.At, err)
		return
	}
	if slices.Contains(in.callers, filepath.Clean(x.loader.Locate(called.Path))) {
		x.fail(step.At, fmt.Errorf("%s is called while it runs: flows cannot call each other in a circle", called.Path))
		return
	}
	in.timeout = cmp.Or(step.Timeout, in.timeout)
	inherited := Vars{}
	maps.Copy(inherited, in.inherited)
	maps.Copy(inherited, vars)
	in.inherited = inherited
	in.given = Vars{}
	for _, v := range step.Vars {
		if !slices.ContainsFunc(called.Vars, func(own Var) bool { return own.Name == v.Name }) {
			x.fail(v.At, fmt.Errorf("%s has no variable %s", called.Path, v.Name))
		}
		in.given[v.Name], err = vars.fill(v.Value, asItIs)
		if err != nil {
			x.fail(v.At, err)
		}
	}
	x.file(called, in)
}

func (x *expansion) filled(step Step, wording Wording) Step {
	if step.Args != nil {
		step.Args = mapTexts(step.Args, "", func(path, text string) string {
			filled, err := wording.Vars.fill(text, spellingOfArg(path))
			if err != nil {
				x.fail(cmp.Or(step.ArgsAt[path], step.At), err)
			}
			return filled
		}).(map[string]any)
	}
	written := step.Expect
	step.Expect = nil
	for _, e := range written {
		filled, err := wording.Filled(e)
		if err := cmp.Or(err, filled.Check()); err != nil {
			x.fail(e.At, err)
		}
		step.Expect = append(step.Expect, filled)
	}
	return step
}
