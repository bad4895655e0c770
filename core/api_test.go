package core_test

import (
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var updateAPI = flag.Bool("update-api", false, "add new exported names to testdata/api.txt")

// An exported name is a promise, so adding one is a step of its own and no flag
// removes one.
func TestExportedAPI(t *testing.T) {
	t.Parallel()
	const golden = "testdata/api.txt"
	var now []string
	for _, pkg := range []string{"core", "cdp", "cortex", "recordings", "tui"} {
		files, _ := filepath.Glob(filepath.Join("..", pkg, "*.go"))
		for _, path := range slices.DeleteFunc(files, func(f string) bool { return strings.HasSuffix(f, "_test.go") }) {
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
			if err != nil {
				t.Fatal(err)
			}
			for _, line := range exported(file) {
				now = append(now, pkg+": "+line)
			}
		}
	}
	data, err := os.ReadFile(golden)
	if err != nil && !*updateAPI {
		t.Fatal(err)
	}
	promised := strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range promised {
		if !slices.Contains(now, line) {
			t.Errorf("changed or removed: %s", line)
		}
	}
	for _, line := range now {
		if !slices.Contains(promised, line) {
			if promised = append(promised, line); !*updateAPI {
				t.Errorf("new: %s (to promise it: go test ./core -run ExportedAPI -update-api)", line)
			}
		}
	}
	if slices.Sort(promised); *updateAPI {
		if err := os.WriteFile(golden, []byte(strings.Join(promised, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// exported describes each name that a file exports, a line a name.
func exported(file *ast.File) (lines []string) {
	ast.Inspect(file, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.File, *ast.GenDecl:
			return true
		case *ast.FuncDecl:
			receiver := ""
			if n.Recv != nil {
				receiver = types.ExprString(n.Recv.List[0].Type) + "."
			}
			if n.Name.IsExported() && (n.Recv == nil || ast.IsExported(strings.TrimPrefix(receiver, "*"))) {
				lines = append(lines, fmt.Sprintf("%s%s %s", receiver, n.Name, typeOf(n.Type)))
			}
		case *ast.ValueSpec:
			for i, name := range n.Names {
				line := name.Name
				if n.Type != nil {
					line += " " + typeOf(n.Type)
				}
				if i < len(n.Values) {
					if literal, ok := n.Values[i].(*ast.BasicLit); ok {
						line += " = " + literal.Value
					}
				}
				if name.IsExported() {
					lines = append(lines, line)
				}
			}
		case *ast.TypeSpec:
			if n.Name.IsExported() {
				lines = append(lines, members(n)...)
			}
		}
		return false
	})
	return lines
}

func members(spec *ast.TypeSpec) []string {
	kind, fields := typeOf(spec.Type), &ast.FieldList{}
	switch t := spec.Type.(type) {
	case *ast.StructType:
		kind, fields = "struct", t.Fields
	case *ast.InterfaceType:
		kind, fields = "interface", t.Methods
	}
	lines := []string{fmt.Sprintf("%s type %s", spec.Name, kind)}
	for _, field := range fields.List {
		if embedded := typeOf(field.Type); len(field.Names) == 0 {
			lines = append(lines, fmt.Sprintf("%s embeds %s", spec.Name, embedded))
		}
		for _, name := range field.Names {
			if name.IsExported() {
				lines = append(lines, fmt.Sprintf("%s.%s %s", spec.Name, name, typeOf(field.Type)))
			}
		}
	}
	return lines
}

// typeOf leaves out the names of parameters, which promise nothing.
func typeOf(expr ast.Expr) string {
	ast.Inspect(expr, func(node ast.Node) bool {
		if f, ok := node.(*ast.FuncType); ok {
			for _, list := range []*ast.FieldList{f.Params, f.Results} {
				if list == nil {
					continue
				}
				var bare []*ast.Field
				for _, field := range list.List {
					bare = append(bare, slices.Repeat([]*ast.Field{{Type: field.Type}}, max(1, len(field.Names)))...)
				}
				list.List = bare
			}
		}
		return true
	})
	return types.ExprString(expr)
}
