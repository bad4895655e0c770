package recordings

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/recordings/internal/export"
)

// This test is not parallel, since it changes the table that other tests read.
func TestAFormatIsOneFunctionAndOneRowOfTheTable(t *testing.T) {
	writeTools := func(job *export.Job) error {
		for _, step := range job.Steps {
			fmt.Fprintln(job.Out, step.N, step.Tool)
		}
		job.Omitted = append(job.Omitted, "Only tools are listed.")
		return nil
	}
	builtIn := export.Formats
	t.Cleanup(func() { export.Formats = builtIn })
	export.Formats = append(slices.Clone(builtIn), export.Format{Name: "tools", Extension: ".txt", Write: writeTools})

	if !slices.Contains(Formats(), "tools") {
		t.Errorf("the formats offered are %q", Formats())
	}
	var text strings.Builder
	notes, err := Export(t.Context(), &text, open(t, sample), ExportOptions{Format: "tools", Choices: &ExportChoices{Steps: []int{1, 3}}})
	if err != nil {
		t.Fatal(err)
	}
	if text.String() != "1 navigate\n3 click\n" {
		t.Errorf("wrote %q", &text)
	}
	if !slices.Contains(notes, "Only tools are listed.") {
		t.Errorf("the notes are %q", notes)
	}
}
