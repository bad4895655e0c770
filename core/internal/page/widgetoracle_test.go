//go:build full

package page_test

import "testing"

func TestWidgetSnapshotsAgreeWithChrome(t *testing.T) {
	t.Parallel()
	var controls, lacking, glyphs int
	for _, p := range []struct{ page, ready, open string }{
		{"react.html", "Entry", ""},
		{"quill.html", "An old draft", ".ql-color .ql-picker-label"},
		{"monaco.html", "Editor ready", ""},
		{"sortable.html", "Fuel", ""},
		{"shoelace.html", "Components ready", `combobox "Tyres"`},
		{"ag-grid.html", "Car 003", ""},
		{"swagger.html", "Read a lap", "text=Read a lap"},
		{adminLTE + "forms/general.html", "Quick Example", ""},
		{adminLTE + "tables/simple.html", "Bordered Table", ""},
		{adminLTE + "UI/general.html", "Accordion", ""},
		{adminLTE + "widgets/cards.html", "Expandable", ""},
	} {
		t.Run(p.page, func(t *testing.T) {
			_, agent := openWidget(t, p.page, p.ready)
			if p.open != "" {
				agent.Click(p.open)
			}
			got := agent.Oracle()
			controls, lacking, glyphs = controls+got.Controls, lacking+len(got.Missing), glyphs+got.Glyphs
		})
	}
	t.Logf("the snapshots have %d of Chrome's %d controls; %d names were compared without icon glyphs", controls-lacking, controls, glyphs)
	if controls < 300 || lacking*1000 > controls*5 {
		t.Error("want 99.5% of at least 300")
	}
}
