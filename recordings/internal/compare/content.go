package compare

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/pitwall-dev/pitwall/recordings/internal/digest"
	"github.com/pitwall-dev/pitwall/recordings/internal/fact"
	"github.com/pitwall-dev/pitwall/recordings/internal/loose"
)

// mostLines is how many differing lines of a page are worth listing.
const mostLines = 5

// Line is a line of a page in the form that holds from run to run.
type Line struct {
	role, name, rest string
	// text is the line as it was.
	text string
}

func (l Line) key() string { return l.role + "\n" + l.name + "\n" + l.rest }

// passingStates depend on where the pointer, the focus and the scroll bars happen to be.
var passingStates = []string{"focused", "scrollable", "guessed", "offscreen", "busy"}

// Lines reads the nodes of a page on the origin home, without those that say nothing lasting.
func Lines(nodes []fact.Node, home string) []Line {
	var lines []Line
	for _, node := range nodes {
		passing := func(state string) bool { return slices.Contains(passingStates, state) }
		states := slices.DeleteFunc(strings.Fields(node.States), passing)
		shown := fact.Node{Role: node.Role, Name: node.Text(), Value: node.Value, States: strings.Join(states, " ")}
		line := Line{
			role: node.Role,
			name: loose.Content(node.Text(), home),
			rest: loose.Content(node.Value, home) + "\n" + loose.Content(shown.States, home),
			text: shown.String(),
		}
		if strings.ContainsFunc(line.name+line.rest, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
			lines = append(lines, line)
		}
	}
	return lines
}

// Content is the lines of the page after step i that must be there again: not
// those that the page changes by itself, nor any of a page that was still loading.
func (p Pair) Content(run Run, i int) []Line {
	step := run.Steps[i]
	if !hasEffects(step) || p.loading(run, i) {
		return nil
	}
	passing := map[string]bool{}
	for _, line := range Lines(run.passing(i), step.Home) {
		passing[line.key()] = true
	}
	nodes := slices.DeleteFunc(slices.Clone(run.tree(i).Nodes), func(node fact.Node) bool {
		return p.A.Ticks(node) || p.B.Ticks(node) || p.ignoresMessage(node.Name) || loose.Progress(node.Name)
	})
	return slices.DeleteFunc(Lines(nodes, step.Home), func(line Line) bool { return passing[line.key()] })
}

// loading is true if step i was answered before something that it had asked for.
func (p Pair) loading(run Run, i int) bool {
	step := run.Steps[i]
	if p.ownEffects(step).unsettled {
		return true
	}
	late := func(r digest.Request) bool {
		return r.Started.Sub(step.Answered()) < autosave && r.Ended().After(step.Answered())
	}
	script := func(r digest.Request) bool { return r.Type == "Script" && !r.Cause.Background && late(r) }
	reloads := func(r digest.Request) bool { return r.Type == "Document" && late(r) }
	return slices.ContainsFunc(step.Requests, script) || slices.ContainsFunc(p.caused(run, i), reloads)
}

// passing returns the lines that went after step i without the next action's doing, as spinners and toasts do.
func (r Run) passing(i int) []fact.Node {
	var nodes []fact.Node
	for _, s := range r.Steps[i+1:] {
		if s.Reply == nil || s.Plan {
			continue
		}
		for _, change := range s.Reply.Changes {
			switch {
			case s.Acts && change.Cause.Call == s.Call && !wasRenamedBefore(s, change):
			case change.Op == "CHANGED":
				nodes = append(nodes, change.Before)
			case change.Op == "REMOVED":
				nodes = append(nodes, change.Node)
			}
		}
		if s.Acts {
			break
		}
	}
	return nodes
}

// wasRenamedBefore is true if a step found its element under the new name already.
// A line that changes twice between two reads has only the later cause.
func wasRenamedBefore(s digest.Step, change digest.Change) bool {
	hadNewName := func(el digest.Element) bool { return el.Role == change.Node.Role && el.Name == change.Node.Name }
	return change.Op == "CHANGED" && change.Before.Name != change.Node.Name && slices.ContainsFunc(s.Elements, hadNewName)
}

// Lacking sets the wanted lines that have lacks beside the lines that have taken their places.
// known are the other lines that the page had when it was as wanted.
func Lacking(wanted, known, have []Line) []Difference {
	gone := missingFrom(wanted, have)
	if len(gone) == 0 {
		return nil
	}
	instead := missingFrom(have, known)
	var found []Difference
	for _, line := range gone {
		d := Difference{What: "page", A: line.text, B: None}
		at := likeliest(line, instead)
		if at >= 0 {
			d.B = instead[at].text
			instead = slices.Delete(instead, at, at+1)
		}
		found = append(found, d)
	}
	return found
}

// likeliest is the index of the line of the same role that shares most words with line, or -1.
func likeliest(line Line, others []Line) int {
	words := strings.Fields(line.name + " " + line.rest)
	best := -1
	most := 0
	for i, other := range others {
		shared := 0
		for word := range strings.FieldsSeq(other.name + " " + other.rest) {
			if slices.Contains(words, word) {
				shared++
			}
		}
		onlyOne := len(others) == 1
		if other.role == line.role && (shared > most || onlyOne) {
			best = i
			most = shared
		}
	}
	return best
}

func missingFrom(wanted, have []Line) []Line {
	exact := map[string]bool{}
	for _, line := range have {
		exact[line.key()] = true
	}
	var gone []Line
	for _, line := range wanted {
		if !exact[line.key()] && !slices.ContainsFunc(have, line.sameWhenClipped) {
			exact[line.key()] = true // once is enough
			gone = append(gone, line)
		}
	}
	return gone
}

// sameWhenClipped allows for a long name, which an age of another length has cut at another word.
func (l Line) sameWhenClipped(other Line) bool {
	clipped := strings.HasSuffix(l.name, "…") || strings.HasSuffix(other.name, "…")
	if !clipped || l.role != other.role || l.rest != other.rest {
		return false
	}
	a := strings.Fields(l.name)
	b := strings.Fields(other.name)
	const unsure = 4 // words of a date that was cut too short to be masked
	sure := min(len(a), len(b)) - unsure
	if sure <= 0 || !slices.Equal(a[:sure], b[:sure]) {
		return false
	}
	return strings.Contains(l.name+other.name, loose.Any) || strings.ContainsAny(l.text, ":,")
}

// Result finds a script's result that differs. One that was left out of a recording does not.
func Result(a, b digest.Step) []Difference {
	if a.Reply == nil || b.Reply == nil {
		return nil
	}
	was := a.Reply.Outcome.Result
	now := b.Reply.Outcome.Result
	if was == "" || loose.Content(was, a.Home) == loose.Content(now, b.Home) {
		return nil
	}
	return []Difference{{What: "result", A: clip(was), B: clip(cmp.Or(now, None))}}
}

func clip(text string) string {
	const most = 200
	runes := []rune(text)
	if len(runes) <= most {
		return text
	}
	return string(runes[:most-1]) + "…"
}

// contentDiffers compares the pages and results of two recorded steps.
func (p Pair) contentDiffers(i, j int) []Difference {
	var found []Difference
	if p.B.Steps[j].Reply != nil && p.B.Steps[j].Reply.Outcome.Result != "" {
		found = Result(p.A.Steps[i], p.B.Steps[j])
	}
	wantedA := p.Content(p.A, i)
	wantedB := p.Content(p.B, j)
	if wantedA == nil || wantedB == nil {
		return found
	}
	seenA := p.A.Seen(i)
	seenB := p.B.Seen(j)
	// Only the top of a long page is recorded, and one run may have read further down.
	const longPage = 100
	shorter := min(len(wantedA), len(wantedB))
	if shorter >= longPage {
		wantedA = wantedA[:shorter]
		wantedB = wantedB[:shorter]
	}
	found = append(found, Lacking(wantedA, seenA, seenB)...)
	for _, line := range missingFrom(wantedB, seenA) {
		if !slices.ContainsFunc(found, func(d Difference) bool { return d.B == line.text }) {
			found = append(found, Difference{What: "page", A: None, B: line.text})
		}
	}
	return found
}

// Seen is every line that the page showed in answer to step i, however late or briefly.
func (r Run) Seen(i int) []Line {
	nodes := slices.Clone(r.tree(i).Nodes)
	for _, change := range r.Of(i).Changes {
		if change.Op != "REMOVED" {
			nodes = append(nodes, change.Node)
		}
	}
	return Lines(nodes, r.Steps[i].Home)
}

// Noted keeps a line that stays on the page from being reported at every step.
type Noted map[string]bool

// Fresh returns the differences that have not been noted.
func (n Noted) Fresh(found []Difference) []Difference {
	var fresh []Difference
	for _, d := range found {
		if !n[d.key()] {
			fresh = append(fresh, d)
		}
	}
	return fresh
}

// Few is the first of a page's differences.
func Few(found []Difference) []Difference { return found[:min(len(found), mostLines)] }

// Add notes differences.
func (n Noted) Add(found []Difference) {
	for _, d := range found {
		n[d.key()] = true
	}
}

func (d Difference) key() string {
	if d.A == None {
		return loose.Content(d.B, "")
	}
	return loose.Content(d.A, "")
}
