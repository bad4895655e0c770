package plan

import (
	"math"
	"reflect"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/vm"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

const (
	maxCondition = 1000
	// These names keep a plan's variables apart from the library's own, such as
	// $env, and cannot be written in a condition.
	envPrefix   = "var "
	fieldFunc   = "func field"
	truthyFunc  = "func truthy"
	writeItLike = "Write it like $title == 'Orders' && $count > 0, or $text contains 'Saved'."
)

var (
	// foreignSyntax finds what models bring from JavaScript and from args, outside strings.
	foreignSyntax = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[=!]==|\$?[A-Za-z_]\w*(?:\.\w+)+`)
	dottedNth     = regexp.MustCompile(`\.(\d+)\b`)
)

// condition is the if of a step.
type condition struct {
	program     *vm.Program
	names       []string
	callsMethod bool
}

// Visit collects and renames the variables while the library compiles, and
// makes fields and truth mean what they do elsewhere in a plan.
func (c *condition) Visit(node *ast.Node) {
	call := func(name string, args ...ast.Node) ast.Node {
		return &ast.CallNode{Callee: &ast.IdentifierNode{Value: name}, Arguments: args}
	}
	switch n := (*node).(type) {
	case *ast.IdentifierNode:
		if n.Value == "null" || n.Value == "undefined" {
			ast.Patch(node, &ast.NilNode{})
			break
		}
		name := strings.TrimPrefix(n.Value, "$")
		c.names = append(c.names, name)
		ast.Patch(node, &ast.IdentifierNode{Value: envPrefix + name})
	case *ast.MemberNode:
		c.callsMethod = c.callsMethod || n.Method
		ast.Patch(node, call(fieldFunc, n.Node, n.Property))
	case *ast.UnaryNode:
		if n.Operator == "!" || n.Operator == "not" {
			n.Node = call(truthyFunc, n.Node)
		}
	case *ast.BinaryNode:
		switch n.Operator {
		case "&&", "and", "||", "or":
			n.Left = call(truthyFunc, n.Left)
			n.Right = call(truthyFunc, n.Right)
		}
	}
}

func parseCondition(source string, known *values) (*condition, error) {
	if len(source) > maxCondition {
		return nil, fault.New(fault.TooLarge, "if is longer than %d bytes.", maxCondition)
	}
	source = foreignSyntax.ReplaceAllStringFunc(source, func(token string) string {
		switch token[0] {
		case '"', '\'':
			return token
		case '=', '!':
			return token[:2]
		}
		return dottedNth.ReplaceAllString(token, "[$1]")
	})
	c := &condition{}
	var err error
	c.program, err = expr.Compile(source, expr.Patch(c),
		expr.Function(fieldFunc, func(args ...any) (any, error) { return field(args[0], args[1]), nil }),
		expr.Function(truthyFunc, func(args ...any) (any, error) { return truthy(args[0]), nil }))
	switch {
	case c.callsMethod:
		return nil, invalid("if is not JavaScript, and values have no methods. %s", writeItLike)
	case err != nil:
		return nil, invalid("if cannot be read: %s. %s", firstLine(err.Error()), writeItLike)
	}
	for _, name := range c.names {
		if _, ok := known.get(name); !ok {
			return nil, invalid("if uses $%s, which is not in vars and which no earlier step saves. "+
				"It cannot see the page: save what it needs first.", ax.Clip(name, 40))
		}
	}
	return c, nil
}

// holds evaluates the condition. A variable whose step was skipped or failed is null.
func (c *condition) holds(v *values) (bool, error) {
	if c == nil {
		return true, nil
	}
	env := map[string]any{}
	for _, name := range c.names {
		value, _ := v.get(name)
		env[envPrefix+name] = intIfWhole(value)
	}
	result, err := expr.Run(c.program, env)
	if err != nil {
		return false, invalid("if could not be evaluated: %s.", ax.Clip(firstLine(err.Error()), 200))
	}
	return truthy(result), nil
}

func truthy(value any) bool {
	switch value {
	case false, nil, 0, 0.0, "":
		return false
	}
	return true
}

// field is a member, an item or the length of a value, or null if it has none such.
func field(of, key any) any {
	switch of := of.(type) {
	case map[string]any:
		return intIfWhole(of[asText(key)])
	case string:
		if key == "length" {
			return utf8.RuneCountInString(of)
		}
	}
	// The library's functions return slices of several types.
	if list := reflect.ValueOf(of); list.Kind() == reflect.Slice {
		if key == "length" {
			return list.Len()
		}
		if i, ok := key.(int); ok && -list.Len() <= i && i < list.Len() {
			return intIfWhole(list.Index((i + list.Len()) % list.Len()).Interface())
		}
	}
	return nil
}

// intIfWhole turns a JSON number with no fraction into the int that % and indexes need.
func intIfWhole(value any) any {
	if n, ok := value.(float64); ok && n == math.Trunc(n) && math.Abs(n) <= math.MaxInt32 {
		return int(n)
	}
	return value
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}
