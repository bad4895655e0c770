package core_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestEveryErrorCodeIsExported(t *testing.T) {
	t.Parallel()
	want := stringConstants(t, "internal/fault/fault.go")
	got := map[string]string{}
	for name, value := range stringConstants(t, "codes.go") {
		got[strings.TrimPrefix(name, "Code")] = value
	}
	if want["NotFound"] != `"not_found"` {
		t.Fatalf("the codes were not read: %v", want)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-fault +core:\n%s", diff)
	}
}

// stringConstants returns the string literals that a file gives names to.
func stringConstants(t *testing.T, path string) map[string]string {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	constants := map[string]string{}
	for node := range ast.Preorder(file) {
		spec, ok := node.(*ast.ValueSpec)
		if !ok {
			continue
		}
		for i, value := range spec.Values {
			literal, ok := value.(*ast.BasicLit)
			if ok && literal.Kind == token.STRING {
				constants[spec.Names[i].Name] = literal.Value
			}
		}
	}
	return constants
}
