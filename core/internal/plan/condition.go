package plan

import (
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/vm"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

const (
	maxCondition = 1000
	// envPrefix keeps a plan's names apart from the library's own, such as $env.
	envPrefix = "var "
)

// condition is the if of a step.
type condition struct {
	program *vm.Program
	names   []string
}

// Visit collects and renames the variables while the library compiles.
func (c *condition) Visit(node *ast.Node) {
	id, ok := (*node).(*ast.IdentifierNode)
	switch {
	case !ok || strings.HasPrefix(id.Value, envPrefix):
	case id.Value == "null" || id.Value == "undefined":
		ast.Patch(node, &ast.NilNode{})
	default:
		name := strings.TrimPrefix(id.Value, "$")
		c.names = append(c.names, name)
		ast.Patch(node, &ast.IdentifierNode{Value: envPrefix + name})
	}
}

func parseCondition(source string, known *values) (*condition, error) {
	if len(source) > maxCondition {
		return nil, fault.New(fault.TooLarge, "if is longer than %d bytes.", maxCondition)
	}
	c := &condition{}
	var err error
	if c.program, err = expr.Compile(source, expr.Patch(c)); err != nil {
		return nil, invalid("if cannot be read: %s. Write it like $title == 'Orders' && $count > 0.", firstLine(err.Error()))
	}
	for _, name := range c.names {
		if _, ok := known.get(name); !ok {
			return nil, invalid("if uses $%s, which is not in vars and which no earlier step saves. It cannot see the page: save what it needs first.", ax.Clip(name, 40))
		}
	}
	return c, nil
}

// holds is false for false, null, 0 and "". A variable whose step was skipped
// or failed is null.
func (c *condition) holds(v *values) (bool, error) {
	if c == nil {
		return true, nil
	}
	env := map[string]any{}
	for _, name := range c.names {
		env[envPrefix+name], _ = v.get(name)
	}
	result, err := expr.Run(c.program, env)
	if err != nil {
		return false, invalid("if could not be evaluated: %s.", ax.Clip(firstLine(err.Error()), 200))
	}
	switch result {
	case false, nil, 0, 0.0, "":
		return false, nil
	}
	return true, nil
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}
