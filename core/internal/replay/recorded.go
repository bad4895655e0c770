package replay

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/pitwall-dev/pitwall/recordings"
)

func managesTabs(intent recordings.Intent) bool {
	return intent.Does(recordings.DoOpenTab, recordings.DoSelectTab, recordings.DoCloseTab, recordings.DoArrangeTab)
}

// treeBefore returns the last tree recorded of step i's tab, or else its own.
func (r *Runner) treeBefore(ctx context.Context, i int) recordings.Tree {
	if r.Blobs == nil {
		return recordings.Tree{}
	}
	all := r.Script.all
	page := all[i].Page
	for _, s := range slices.Backward(all[:i]) {
		if s.Tab == all[i].Tab && (s.Page.Tree != "" || s.Page.Nodes != "") {
			page = s.Page
			break
		}
	}
	tree, _ := recordings.ReadTree(ctx, r.Blobs, page) // without it, twins are not trusted
	return tree
}

// labelOfRef is the role and name that a ref had when step i began.
func (r *Runner) labelOfRef(ctx context.Context, i int, ref string) (string, error) {
	for _, node := range r.treeBefore(ctx, i).Nodes {
		if node.Ref == ref && node.Name != "" {
			return node.Label(), nil
		}
	}
	return "", fmt.Errorf("the recording does not say what %s was", ref)
}

// textArg returns one of a step's arguments, or "" if that is not a string.
func textArg(step recordings.Step, name string) string {
	var args map[string]any
	_ = json.Unmarshal(step.Args, &args) // the pipeline refuses what does not decode
	text, _ := args[name].(string)
	return text
}

// numberArg is the same for a number, with 0 for none.
func numberArg(step recordings.Step, name string) float64 {
	var args map[string]any
	_ = json.Unmarshal(step.Args, &args) // likewise
	number, _ := args[name].(float64)
	return number
}
