package sources

import (
	"context"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
)

const (
	// maxComponents is how many of the components around an element are named.
	maxComponents = 6
	// maxSteps is MAX_STEPS in step.js.
	maxSteps = 40
	maxProps = 4
	maxName  = 60
)

// Clues are what a page's frameworks know of an element. pageworld/source.js gathers them.
type Clues struct {
	Markup
	// Steps lead outwards: the first is in the component that wrote the element,
	// and each other in the one that wrote the component before it.
	Steps []Step `json:"steps"`
	// Inherited is true if the steps are those of an ancestor of the element.
	Inherited bool `json:"inherited"`
	// Svelte is true if the page has Svelte, whose builds leave nothing on elements.
	Svelte bool `json:"svelte"`
}

// Step is a component, and the place in it that made the step before. The first of
// Place, Stack and Definition that is set tells that place.
type Step struct {
	Component string `json:"component"`
	Props     []Prop `json:"props"`
	Place     Place  `json:"place"`
	// JSX is true if Place is what React 18 noted for a tag.
	JSX bool `json:"jsx"`
	// Stack is a line of a stack.
	Stack string `json:"stack"`
	// Definition is the component's function, which gives the file alone.
	Definition *definition `json:"-"`
}

// Prop is a short value that a component was given.
type Prop struct {
	Name  string `json:"name"`
	Value any    `json:"value"`
}

// Component is one of the app's own components.
type Component struct {
	Name  string `json:"name"`
	Props []Prop `json:"props,omitempty"`
}

// Origin is where in the project an element comes from.
type Origin struct {
	Source Place `json:"source,omitzero"`
	// Components are innermost first.
	Components []Component `json:"components,omitempty"`
}

// originOf leaves out what depends on a map that is slow to come.
func (s *Scripts) originOf(ctx context.Context, session string, clues Clues) Origin {
	var origin Origin
	if len(clues.Steps) == 0 && !clues.Svelte {
		return origin
	}
	l := s.listingOf(session)
	s.list(ctx, l, nil)
	ctx, cancel := context.WithTimeout(ctx, Patience)
	defer cancel()
	if len(clues.Steps) == 0 {
		origin.Source = findInTemplates(s.originals(ctx, l, ".svelte"), clues.Markup, true)
		return origin
	}
	placed := clues.Inherited
	for i, step := range clues.Steps {
		place := s.placeOfStep(ctx, l, step)
		if place.Library {
			continue
		}
		if !placed {
			placed = true
			origin.Source = s.refined(ctx, l, place, step, clues.Markup, i == 0)
		}
		name := s.ownName(ctx, l, step)
		if name != "" && len(origin.Components) < maxComponents {
			origin.Components = append(origin.Components, Component{Name: name, Props: step.Props})
		}
	}
	return origin
}

// ownName names a step's component, if that is the app's. A library's component owns
// the app's tags when it clones them, or calls a function that makes them.
func (s *Scripts) ownName(ctx context.Context, l *listing, step Step) string {
	if step.Definition == nil {
		return step.Component
	}
	defined := s.fileOf(ctx, l, step.Definition)
	switch {
	case defined.Library:
		return ""
	case step.Component == "" && defined.File != "":
		return strings.TrimSuffix(path.Base(defined.File), path.Ext(defined.File))
	}
	return step.Component
}

func (s *Scripts) placeOfStep(ctx context.Context, l *listing, step Step) Place {
	if step.Place.File != "" {
		_, project := s.snapshot(l)
		place := step.Place
		place.File = project.path(place.File)
		place.Library = isLibrary(place.File)
		return place
	}
	if step.Definition != nil && step.Stack == "" {
		return s.fileOf(ctx, l, step.Definition)
	}
	frame, ok := ParseFrame(step.Stack)
	if !ok || isLibrary(frame.URL) {
		// In development, only what was compiled beforehand leaves no place.
		return Place{Library: true}
	}
	found, _ := s.locate(ctx, l, frame)
	return found.Place
}

// refined checks and completes the place of a step. Only the innermost step wrote the element's own tag.
func (s *Scripts) refined(ctx context.Context, l *listing, place Place, step Step, markup Markup, isInnermost bool) Place {
	if !isInnermost {
		markup = Markup{}
	}
	if step.JSX {
		place = s.checkedJSX(ctx, l, place, markup.Tag)
	}
	if !isInnermost {
		return place
	}
	return s.withLine(ctx, l, place, markup)
}

// withLine adds the line to a file that has just one tag that fits the element.
func (s *Scripts) withLine(ctx context.Context, l *listing, place Place, markup Markup) Place {
	if place.File == "" || place.Line != 0 {
		return place
	}
	found := findInTemplates(s.originals(ctx, l, place.File), markup, false)
	if found.File != place.File {
		return place
	}
	return found
}

// originals returns, by path, the original files in the maps whose paths end in suffix.
func (s *Scripts) originals(ctx context.Context, l *listing, suffix string) map[string]string {
	scripts, project := s.snapshot(l)
	var wanted []*script
	for _, in := range scripts {
		// A development server has a script for each file.
		if !isLibrary(in.path) && (project.base == "" || strings.HasSuffix(in.path, suffix)) {
			wanted = append(wanted, in)
			s.prepare(l, in)
		}
	}
	files := map[string]string{}
	for _, in := range wanted {
		m := s.mapOf(ctx, l, in)
		if m == nil {
			continue
		}
		for source, content := range m.contents {
			file := project.pathOfSource(source, in.path)
			// A source with a query is a part of its file, such as its styles.
			if strings.HasSuffix(file, suffix) && !strings.Contains(source, "?") {
				files[file] = content
			}
		}
	}
	return files
}

// Lines are what a reply says of an origin.
func (o Origin) Lines() []string {
	var lines []string
	if o.Source.File != "" {
		lines = append(lines, "source: "+quotedIfOdd(o.Source.String()))
	}
	var names, props []string
	for _, component := range o.Components {
		name := quotedIfOdd(ax.Clip(component.Name, maxName))
		names = append(names, name)
		if len(component.Props) > 0 {
			props = append(props, "<"+name+component.propsInWords()+">")
		}
	}
	if len(names) > 0 {
		lines = append(lines, "components: "+strings.Join(names, " < "))
	}
	if len(props) > 0 {
		lines = append(lines, "props: "+strings.Join(props, " "))
	}
	return lines
}

func (c Component) propsInWords() string {
	var words strings.Builder
	for _, prop := range c.Props[:min(len(c.Props), maxProps)] {
		words.WriteString(" " + quotedIfOdd(ax.Clip(prop.Name, maxName)) + "=")
		switch value := prop.Value.(type) {
		case string:
			words.WriteString(ax.Quote(ax.Clip(value, maxName)))
		case float64:
			words.WriteString(strconv.FormatFloat(value, 'f', -1, 64))
		case bool:
			words.WriteString(strconv.FormatBool(value))
		default:
			words.WriteString("…")
		}
	}
	return words.String()
}

var plainName = regexp.MustCompile(`^[\pL\pN_$@+./:()\[\]-]+$`)

// quotedIfOdd keeps a name that the page made up from reading like Pitwall's own words.
func quotedIfOdd(name string) string {
	if plainName.MatchString(name) {
		return name
	}
	return ax.Quote(name)
}
