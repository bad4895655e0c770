package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"
)

type row struct{ key, title string }

// comparedRows are those in which Pitwall stands beside its peers.
func comparedRows() []row {
	return []row{
		{"flow", "The ten-step flow"}, {"plan", "The flow as one plan"}, {"click", "Click"}, {"fill", "Fill six fields"},
		{"evaluate", "Evaluate"}, {"navigate", "Navigate"}, {"react", "A task in a React app"},
		{"script", "The flow as a Playwright script"},
		{"article", "Snapshot, long article"}, {"rows1000", "Snapshot, 1,000 rows"}, {"rows10000", "Snapshot, 10,000 rows"},
		{"search", "Search, 10,000 rows"}, {"miss", "Search without a match, 10,000 rows"},
		{"page", "The page's own work"}, {"page modules", "Of that, 2,000 modules"},
		{"page fetches", "Of that, 1,000 fetches"}, {"page upload", "Of that, a 20 MB POST"},
		{"start", "Start to first page"}, {"agents", "Eight flows at once"},
		{"flow characters", "Replies, the flow"}, {"plan characters", "Replies, the flow as one plan"},
		{"react characters", "Replies, the React task"}, {"article characters", "Snapshot, long article"},
		{"rows1000 characters", "Snapshot, 1,000 rows"}, {"rows10000 characters", "Snapshot, 10,000 rows"},
		{"memory", "Memory after 10,000 rows"}, {"agents memory", "Memory of eight agents, with Chrome"}, {"idle", "Idle CPU"},
	}
}

func unitOf(key string) string {
	for word, unit := range map[string]string{"characters": "characters", "memory": "MB", "idle": "% of a core"} {
		if strings.Contains(key, word) {
			return unit
		}
	}
	return "ms"
}

func (r *results) cell(key, who string) string {
	if value, ok := r.median(key, who); ok {
		return number(value)
	}
	return ""
}

// sideBySide has a column for each contestant of those kinds that has a figure,
// after Pitwall's own.
func (r *results) sideBySide(kinds ...kind) string {
	field := slices.DeleteFunc(contestants(), func(c contestant) bool {
		return !slices.Contains(kinds, c.kind) || !slices.ContainsFunc(comparedRows(), func(w row) bool { return r.cell(w.key, c.name) != "" })
	})
	header := []string{"Median"}
	if !slices.Contains(kinds, ours) {
		header = append(header, "Pitwall")
	}
	for _, c := range field {
		header = append(header, c.title)
	}
	var rows [][]string
	for _, w := range comparedRows() {
		var cells []string
		for _, c := range field {
			cells = append(cells, r.cell(w.key, c.name))
		}
		if strings.Join(cells, "") == "" {
			continue
		}
		if !slices.Contains(kinds, ours) {
			cells = slices.Insert(cells, 0, r.cell(w.key, "pitwall"))
		}
		rows = append(rows, slices.Insert(cells, 0, w.title+", "+unitOf(w.key)))
	}
	return table(header, rows, 1)
}

// losses lists the rows in which any peer, tuned or not, beats Pitwall.
func (r *results) losses() string {
	var rows [][]string
	for _, w := range comparedRows() {
		own, ok := r.median(w.key, "pitwall")
		if !ok {
			continue
		}
		for _, k := range []kind{peer, tunedPeer} {
			who, value, found := r.best(w.key, k)
			visiblyLower := value < own && number(value) != number(own)
			if found && visiblyLower {
				rows = append(rows, []string{w.title + ", " + unitOf(w.key), who.title, number(value), number(own)})
			}
		}
	}
	if rows == nil {
		return "No peer beat Pitwall in any row of this run.\n"
	}
	return table([]string{"Median", "Ahead of Pitwall", "Theirs", "Pitwall's"}, rows, 2)
}

// growth is a table of the rows named "KEY at SIZE".
func (r *results) growth(unit string, sizes []int, lines [][3]string) string {
	header := []string{"Median"}
	for _, size := range sizes {
		header = append(header, strings.TrimSuffix(number(float64(size)), ".0")+" "+unit)
	}
	var rows [][]string
	for _, line := range lines {
		title := line[0]
		key := line[1]
		who := line[2]
		cells := []string{title + ", " + unitOf(key)}
		for _, size := range sizes {
			cells = append(cells, r.cell(fmt.Sprint(key, " at ", size), who))
		}
		if strings.Join(cells[1:], "") != "" {
			rows = append(rows, cells)
		}
	}
	return table(header, rows, 1)
}

// section is a part of the doc that is written from results.
type section struct{ name, text string }

func (r *results) sections() []section {
	return []section{
		{"figures", r.sideBySide(ours, peer, bareCDP) + r.failures()},
		{"variants", r.sideBySide(oursBare, tunedPeer)},
		{"elements", r.growth("elements", []int{1000, 10_000, 100_000}, [][3]string{
			{"Navigate, with its view", "navigate", "pitwall"}, {"Navigate, bare CDP", "navigate", "floor"},
			{"Default snapshot", "snapshot", "pitwall"}, {"Search of the whole page", "search", "pitwall"},
			{"Search without a match", "miss", "pitwall"}, {"Walk of the whole page, bare CDP", "snapshot", "floor"},
			{"Click, with its diff", "click", "pitwall"}, {"Click, bare CDP", "click", "floor"}})},
		{"calls", r.growth("calls", []int{2, 1000, 10_000}, [][3]string{
			{"All calls so far", "time", "pitwall"}, {"Memory", "memory", "pitwall"},
			{"Key to paint", "key", "pitwall"}, {"Idle CPU", "idle", "pitwall"}})},
		{"goals", table([]string{"Work", "Goal", "Measured", "Holds"}, r.verdicts(), 4)},
	}
}

// tables is what a run prints.
func (r *results) tables() string {
	var all strings.Builder
	for _, s := range r.sections() {
		if s.text != "" {
			all.WriteString("\n" + s.text)
		}
	}
	return all.String() + r.warning()
}

func (r *results) failures() (text string) {
	for _, name := range names(works()) {
		if failed := r.Work[name].Failed; failed != nil {
			text += fmt.Sprintf("\nFailed at `%s`, and so without a figure: %s.\n", name, strings.Join(failed, "; "))
		}
	}
	return text
}

func (r *results) warning() string {
	disturbed := slices.DeleteFunc(names(works()), func(name string) bool { return !r.Work[name].Busy })
	if len(disturbed) == 0 {
		return ""
	}
	return "\n**Other programs were using the processors during " + strings.Join(disturbed, ", ") + ", so those times cannot be trusted.** " +
		"A higher priority does not help, since daemons and browsers that start a session of their own lose it.\n"
}

// table is Markdown that also lines up as text. Columns from firstNumber on are
// set to the right.
func table(header []string, rows [][]string, firstNumber int) string {
	if len(rows) == 0 {
		return ""
	}
	lines := slices.Concat([][]string{header, nil}, rows)
	text := make([]string, len(lines))
	for column := range header {
		width := utf8.RuneCountInString(header[column])
		for _, cells := range rows {
			width = max(width, utf8.RuneCountInString(cells[column]))
		}
		format := "| %-*s "
		end := "-"
		if column >= firstNumber {
			format = "| %*s "
			end = ":"
		}
		for i, cells := range lines {
			if cells == nil {
				text[i] += "|" + strings.Repeat("-", width+1) + end
			} else {
				text[i] += fmt.Sprintf(format, width, cells[column])
			}
		}
	}
	return strings.Join(text, "|\n") + "|\n"
}

// writeDoc refreshes the doc between its markers, and the chart beside it.
func (r *results) writeDoc(path string) error {
	missing := slices.DeleteFunc(names(works()), func(name string) bool { return len(r.Work[name].Samples) > 0 })
	if len(missing) > 0 {
		return fmt.Errorf("the doc needs every work; first run -work %s", strings.Join(missing, ","))
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	doc, err := splice(string(data), append(r.sections(), section{name: "losses", text: r.losses()},
		section{name: "setup", text: fmt.Sprintf("- Hardware: %s.\n- Versions: %s.\n", r.Setup.Hardware, r.Setup.Software) + r.warning()}))
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if err := os.WriteFile(strings.TrimSuffix(path, filepath.Ext(path))+".svg", []byte(r.chart()), 0o644); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(doc), 0o644)
}

// splice puts each section between <!-- bench:NAME --> and the next <!-- /bench -->.
func splice(doc string, sections []section) (string, error) {
	const end = "<!-- /bench -->"
	for _, s := range sections {
		start := "<!-- bench:" + s.name + " -->"
		before, rest, opened := strings.Cut(doc, start)
		old, after, closed := strings.Cut(rest, end)
		if !opened || !closed || strings.Contains(old, "<!-- bench:") {
			return "", fmt.Errorf("there is no %s followed by %s", start, end)
		}
		doc = before + start + "\n\n" + s.text + "\n" + end + after
	}
	return doc, nil
}
