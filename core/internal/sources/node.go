package sources

import (
	"context"
	"encoding/json"
	"errors"
	"strconv"
	"strings"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/debugger"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"github.com/pitwall-dev/pitwall/core/internal/wire"
)

// Node is an element of one of the tab's sessions.
type Node struct {
	Session string
	ID      proto.BackendNodeID
}

// Origin asks the page's frameworks where an element comes from. gatherer is the
// function that pageworld/source.js is bundled into. A page that cannot tell, or
// whose answer makes no sense, gives the zero Origin.
func (s *Scripts) Origin(ctx context.Context, node Node, gatherer string) Origin {
	clues, err := gather(ctx, wire.Session{Conn: s.conn, ID: node.Session}, node.ID, gatherer)
	if err != nil {
		return Origin{}
	}
	return s.originOf(ctx, node.Session, clues)
}

func gather(ctx context.Context, session wire.Session, node proto.BackendNodeID, gatherer string) (Clues, error) {
	group := "source of " + strconv.Itoa(int(node))
	defer wire.Send(session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: group})
	element, err := wire.Call(ctx, session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: node, ObjectGroup: group})
	if err != nil {
		return Clues{}, err
	}
	called, err := wire.Call(ctx, session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: gatherer,
		ObjectID:            element.Object.ObjectID,
		Silent:              new(true),
	})
	if err != nil {
		return Clues{}, err
	}
	list, err := propertiesOf(ctx, session, called.Result)
	if err != nil {
		return Clues{}, err
	}
	items := map[string]*runtime.RemoteObject{}
	for _, item := range list.Result {
		items[item.Name] = item.Value
	}
	var text string
	if items["0"] == nil || json.Unmarshal(items["0"].Value, &text) != nil {
		return Clues{}, errors.New("the page gave no clues")
	}
	var clues Clues
	if err := json.Unmarshal([]byte(text), &clues); err != nil {
		return Clues{}, err
	}
	clues.Steps = clues.Steps[:min(len(clues.Steps), maxSteps)]
	for i := range clues.Steps {
		clues.Steps[i].Definition = definitionOf(ctx, session, items[strconv.Itoa(i+1)])
	}
	return clues, nil
}

func propertiesOf(ctx context.Context, session wire.Session, object *runtime.RemoteObject) (runtime.GetPropertiesResult, error) {
	if object == nil || object.ObjectID == "" {
		return runtime.GetPropertiesResult{}, errors.New("it is no object")
	}
	return wire.Call(ctx, session, runtime.GetProperties, runtime.GetPropertiesParams{ObjectID: object.ObjectID, OwnProperties: new(true)})
}

// definitionOf returns where a function begins, or nil if it is none.
func definitionOf(ctx context.Context, session wire.Session, function *runtime.RemoteObject) *definition {
	properties, err := propertiesOf(ctx, session, function)
	if err != nil {
		return nil
	}
	for _, property := range properties.InternalProperties {
		var at debugger.Location
		if property.Name == "[[FunctionLocation]]" && json.Unmarshal(property.Value.Value, &at) == nil && at.ColumnNumber != nil {
			start := Frame{Script: string(at.ScriptID), Line: int(at.LineNumber) + 1, Column: int(*at.ColumnNumber) + 1}
			// V8 counts a function from its parameters.
			code := function.Description[max(0, strings.IndexByte(function.Description, '(')):]
			return &definition{start: start, code: code}
		}
	}
	return nil
}

// definition is a function in a script.
type definition struct {
	start Frame
	code  string
}

// fileOf returns the file of the first mapping within a function. The one at its
// very start may be left over from the module before it in a bundle.
func (s *Scripts) fileOf(ctx context.Context, l *listing, d *definition) Place {
	const searched = 300
	at := d.start
	scripts, _ := s.snapshot(l)
	if in := scriptOf(scripts, at); in != nil && isLibrary(in.path) {
		return Place{Library: true}
	}
	before, _ := s.locate(ctx, l, Frame{Script: at.Script, Line: at.Line, Column: at.Column - 1})
	for _, r := range d.code[:min(len(d.code), searched)] {
		found, ok := s.locate(ctx, l, at)
		if ok && found.mapping != before.mapping {
			return Place{File: found.File, Library: found.Library}
		}
		at.Column++
		if r == '\n' {
			at.Line++
			at.Column = 1
		}
	}
	return Place{}
}
