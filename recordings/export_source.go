package recordings

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/recordings/internal/digest"
	"github.com/pitwall-dev/pitwall/recordings/internal/disk"
	"github.com/pitwall-dev/pitwall/recordings/internal/export"
	"github.com/pitwall-dev/pitwall/recordings/internal/redact"
)

// exportSource is what an exporter gets to see of a recording. It leaves out
// what the options say, and keeps count of what redaction did and could not do.
type exportSource struct {
	ctx    context.Context
	from   *Recording
	format export.Format
	opts   ExportOptions
	events []Event
	// steps are those that were chosen, out of all.
	steps []Step
	all   []Step

	// standIns has the names of the secrets seen, and "" for a value redacted without one.
	standIns map[string]bool
	pictures int
	results  int
	thoughts int
	missing  int
}

func newExportSource(ctx context.Context, from *Recording, format export.Format, opts ExportOptions) *exportSource {
	x := &exportSource{ctx: ctx, from: from, format: format, opts: opts, standIns: map[string]bool{}}
	chosen := chosenCalls(from.Steps(), opts.Choices.Steps)
	raw := map[int64]bool{}
	for _, step := range from.Steps() {
		if step.Intent().RawData && chosen(step.Call) {
			x.results++
			raw[step.Call] = true
			raw[step.Parent] = true // a plan's reply quotes its steps'
		}
	}
	var whole []Event
	for _, e := range from.events {
		if !chosen(e.Call) {
			whole = append(whole, withoutPicture(e))
			continue
		}
		if len(opts.Choices.Steps) > 0 {
			e.Step = 0 // a zip of some steps counts them anew
		}
		if e.Thought != nil {
			x.thoughts++
			if !opts.Transcript {
				continue
			}
		}
		if e.Page != nil {
			e.Page = new(*e.Page)
			e.Page.Picture = x.picture(e.Page.Picture)
			if e.Page.Picture == "" {
				e.Page.Layout = ""
			}
		}
		if e.Reply != nil {
			e.Reply = new(*e.Reply)
			e.Reply.Image = x.picture(e.Reply.Image)
		}
		if e.Reply != nil && opts.NoResults && raw[e.Call] {
			e.Reply.Text = "[left out]"
			e.Reply.Outcome.Result = ""
		}
		x.noteStandIns(marshal(e))
		x.events = append(x.events, e)
		whole = append(whole, e)
	}
	x.all = Steps(whole)
	x.steps = slices.DeleteFunc(slices.Clone(x.all), func(s Step) bool { return !chosen(s.Call) })
	return x
}

// withoutPicture keeps the pictures of the steps that were not chosen from being shown with those that were.
func withoutPicture(e Event) Event {
	if e.Page != nil {
		e.Page = new(*e.Page)
		e.Page.Picture = ""
	}
	return e
}

// chosenCalls tells the calls of the steps with these numbers from the others. With no numbers, all are chosen.
func chosenCalls(steps []Step, numbers []int) func(call int64) bool {
	chosen := map[int64]bool{0: true}
	wanted := map[int]bool{}
	for _, n := range numbers {
		wanted[n] = true
	}
	for _, s := range steps {
		chosen[s.Call] = wanted[s.N] || (s.Parent != 0 && chosen[s.Parent])
	}
	return func(call int64) bool { return len(numbers) == 0 || chosen[call] }
}

// picture counts a picture, and returns it unless pictures are left out.
func (x *exportSource) picture(id BlobID) BlobID {
	if id != "" {
		x.pictures++
	}
	if x.opts.NoPictures {
		return ""
	}
	return id
}

func (x *exportSource) noteStandIns(data []byte) {
	if bytes.Contains(data, []byte("{{secret:")) || bytes.Contains(data, []byte(redact.Hidden)) {
		for _, match := range redact.StandIn.FindAllSubmatch(data, -1) {
			x.standIns[string(match[1])] = true
		}
	}
}

func (x *exportSource) run() export.Run {
	about := x.from.Run()
	totals := total(x.steps)
	run := export.Run{
		ID:          about.ID,
		ReplayOf:    about.ReplayOf,
		Pitwall:     about.Pitwall,
		All:         each(x.all, Step.digest),
		Calls:       totals.Calls,
		Tokens:      totals.Tokens,
		TimeInCalls: totals.Time,
		Problems:    x.problems(),
		Source:      x,
	}
	digest.NameTargets(run.All, x.Tree)
	for _, s := range x.steps {
		run.Steps = append(run.Steps, run.All[s.N-1])
	}
	if len(x.events) > 0 {
		run.Agent = x.events[0].Agent
		run.Began = x.events[0].Time
	}
	for _, e := range x.events {
		if e.State != nil {
			run.Browser = cmp.Or(e.State.Browser, run.Browser)
		}
		if e.Tab != "" && !slices.Contains(run.Tabs, e.Tab) {
			run.Tabs = append(run.Tabs, e.Tab)
		}
	}
	return run
}

// problems are found in the whole run, since a step may have caused what a later one saw.
func (x *exportSource) problems() []export.Problem {
	chosen := map[int]bool{}
	for _, s := range x.steps {
		chosen[s.N] = true
	}
	var problems []export.Problem
	for _, found := range narrowed(Problems(x.all, time.Now()), func(at Occurrence) bool { return chosen[at.Step] }) {
		exported := func(at Occurrence) export.Occurrence { return exportedOccurrence(found.Kind, at) }
		problems = append(problems, export.Problem{Occurrences: each(found.Occurrences, exported)})
	}
	return problems
}

func exportedOccurrence(kind ProblemKind, at Occurrence) export.Occurrence {
	exported := export.Occurrence{Text: at.Text, Step: at.Step, SeenStep: at.SeenStep, Background: at.Background || kind == ProblemThirdParty}
	if at.Request != nil {
		exported.Request = new(at.Request.digest())
	}
	if at.Console != nil {
		exported.Console = new(at.Console.digest())
	}
	return exported
}

func (x *exportSource) read(id BlobID) ([]byte, error) {
	if id == "" || x.ctx.Err() != nil {
		return nil, nil
	}
	data, err := x.from.Blob(x.ctx, id)
	if err != nil {
		x.missing++
	}
	x.noteStandIns(data)
	return data, err
}

func (x *exportSource) Blob(id string) []byte {
	data, _ := x.read(BlobID(id)) // the notes count what is missing
	return data
}

func (x *exportSource) Tree(page digest.Page) Tree {
	tree, _ := readTree(Page{Tree: BlobID(page.Tree), Nodes: BlobID(page.Nodes)}, x.read) // likewise
	return tree
}

func (x *exportSource) BlobIDs() []string {
	var ids []BlobID
	for _, e := range x.events {
		if e.Page != nil {
			ids = append(ids, e.Page.Tree, e.Page.Nodes, e.Page.Picture, e.Page.Layout)
		}
		if e.Reply != nil {
			ids = append(ids, e.Reply.Image)
		}
		if e.Request != nil {
			ids = append(ids, e.Request.RequestBody, e.Request.ResponseBody)
		}
	}
	slices.Sort(ids)
	return each(slices.Compact(ids), func(id BlobID) string { return string(id) })
}

func (x *exportSource) Public() (version int, run, totals any, steps []any) {
	return formatVersion, x.from.Run(), total(x.steps), each(x.steps, func(s Step) any { return s })
}

func (x *exportSource) Files() iter.Seq[export.File] {
	return func(yield func(export.File) bool) {
		var log []byte
		for _, e := range x.events {
			log = append(log, marshal(e)...)
			log = append(log, '\n')
		}
		if !yield(export.File{Name: eventsFile, Data: log}) {
			return
		}
		compressor := disk.NewCompressor()
		for _, id := range x.BlobIDs() {
			data := x.Blob(id)
			if data == nil {
				continue
			}
			if !yield(export.File{Name: disk.BlobName(id), Data: compressor.EncodeAll(data, nil), Compressed: true}) {
				return
			}
		}
	}
}

func (x *exportSource) Notes() []string {
	notes := []string{x.redactionNote()}
	if x.format.Pictures && x.pictures > 0 {
		notes = append(notes, uncheckedNote("pictures", x.pictures, x.opts.NoPictures, "--no-pictures"))
	}
	if x.format.Replies && x.results > 0 {
		notes = append(notes, uncheckedNote("evaluate and storage results", x.results, x.opts.NoResults, "--no-results"))
	}
	if x.format.Replies && x.thoughts > 0 && !x.opts.Transcript {
		notes = append(notes, fmt.Sprintf("Left out: what the model was asked and said (%d); --transcript puts it in.", x.thoughts))
	}
	if x.missing > 0 {
		notes = append(notes, fmt.Sprintf("Missing or damaged in the recording: pictures, trees or bodies (%d).", x.missing))
	}
	return notes
}

func (x *exportSource) redactionNote() string {
	var hidden []string
	for _, name := range slices.Sorted(maps.Keys(x.standIns)) {
		if name != "" {
			hidden = append(hidden, "{{secret:"+name+"}}")
		}
	}
	if x.standIns[""] {
		hidden = append(hidden, "cookies, authorization headers and token-like parameters")
	}
	if len(hidden) == 0 {
		return "Redacted: nothing; the run had no secret that Pitwall recognised."
	}
	return "Redacted: " + strings.Join(hidden, ", ") + "."
}

func uncheckedNote(what string, count int, leftOut bool, flag string) string {
	if leftOut {
		return fmt.Sprintf("Left out: %s (%d).", what, count)
	}
	return fmt.Sprintf("Cannot vouch for: %s (%d), which may show secrets; %s leaves them out.", what, count, flag)
}
