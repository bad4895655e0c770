package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/pitwall-dev/pitwall/core"
)

// schema is what a tool says of its arguments, or of one of them.
type schema struct {
	Type, Description string
	Enum, Required    []string
	Items             *schema
	Properties        map[string]schema
}

func findTool(name string) (tool core.Tool, s schema) {
	for _, t := range core.Tools(core.Grants{AllowCDP: true}) {
		if t.Name == name && json.Unmarshal(t.Schema, &s) == nil {
			return t, s
		}
	}
	return tool, s
}

func (s schema) keys() []string { return slices.Sorted(maps.Keys(s.Properties)) }

// shape is how a value is written.
func (s schema) shape() string {
	switch {
	case s.Items != nil:
		return "[" + s.Items.shape() + "]"
	case len(s.Properties) > 0:
		return "{" + strings.Join(s.keys(), ", ") + "}"
	}
	return cmp.Or(strings.Join(s.Enum, "|"), s.Type)
}

// helpWithTools makes `call TOOL --help` describe the tool.
func helpWithTools(cmd *cobra.Command) {
	usual := cmd.HelpFunc()
	cmd.SetHelpFunc(func(cmd *cobra.Command, words []string) {
		tool, s := findTool(cmd.Flags().Arg(0))
		if tool.Name == "" {
			usual(cmd, words)
			return
		}
		table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
		fmt.Fprintf(table, "%s\n\n", tool.Description)
		for _, key := range s.keys() {
			about := s.Properties[key].Description
			if slices.Contains(s.Required, key) {
				about = "Required. " + about
			}
			fmt.Fprintf(table, "  %s=%s\t%s\n", key, s.Properties[key].shape(), about)
		}
		fmt.Fprint(table, "\nPage tools also take tab and timeout (ms); actions also take why, until, settle and snapshot.\n")
		_ = table.Flush() // cobra's own help cannot fail either
	})
}
