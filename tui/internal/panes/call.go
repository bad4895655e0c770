package panes

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"

	"github.com/pitwall-dev/pitwall/recordings"
	"github.com/pitwall-dev/pitwall/tui/internal/draw"
	"github.com/pitwall-dev/pitwall/tui/internal/fold"
)

// Call shows a call's arguments, and its reply exactly as the model got it.
func Call(r *fold.Row, width int) []draw.Line {
	if r.Notice != nil {
		_, ink := noticeMark(r)
		return append([]draw.Line{heading("Notice", r.Time.Local().Format("15:04:05"), width)}, ink.Paragraphs(r.Notice.Text, width)...)
	}
	who := draw.AgentInk(r.Agent.Number).S(r.Agent.Name)
	if r.Invocation.Human {
		who = draw.Human.S("you")
	}
	rows := []draw.Line{draw.Spread(
		draw.Line{Status(r), draw.Gap(1), draw.Bold.S(r.Invocation.Tool), draw.Gap(1), draw.Text.S(Subject(r))},
		draw.Join(draw.Faint.S(" · "), draw.Line{who}, draw.Line{draw.Dim.S(r.Tab)}, draw.Line{draw.Dim.S(r.Time.Local().Format("15:04:05"))}),
		width)}
	args := arguments(r.Args())
	column := 9
	for _, a := range args {
		column = min(max(column, len(a[0])+2), 16)
	}
	add := func(label string, value ...draw.Span) {
		rows = append(rows, draw.Indent(field(label, column, width-2, value...), 2)...)
	}
	for _, a := range args {
		if a[0] != "why" {
			add(a[0], draw.Info.S(a[1]))
		}
	}
	if r.Invocation.Why != "" {
		add("why", draw.Italic.S(r.Invocation.Why))
	}
	if t := r.Target; t != nil {
		for _, e := range t.Elements {
			hit := Node("[" + e.Ref + "] " + element(e))
			if e.Context != "" {
				hit = hit.Add(draw.Dim.S(" in " + e.Context))
			}
			add("element", hit...)
		}
		if t.Risk != "" {
			add("risk", draw.Warn.S("may be hard to undo"), draw.Dim.S(" ("+t.Risk+")"))
		}
	}
	for _, d := range r.Decisions {
		add("gate", draw.Human.S(verdict(d)))
	}
	for _, d := range r.Downloads {
		add("file", draw.Text.S(cmp.Or(d.Path, d.Name)), draw.Dim.F(" %s, %s", d.State, draw.Bytes(d.Size)))
	}
	switch {
	case r.Reply != nil:
		note := draw.Duration(r.Reply.Duration) + " · ~" + draw.Count(r.Reply.Tokens, "token")
		if r.Reply.Image != "" {
			note += " · with a picture (7)"
		}
		rows = append(rows, heading("Reply", note, width))
		rows = append(rows, replyRows(r.Reply, width)...)
	case r.Hold != nil:
		rows = append(rows, heading("No reply yet", waitsFor(r.Hold.Kind), width))
	case r.Running():
		rows = append(rows, heading("No reply yet", "running", width))
	default:
		rows = append(rows, heading("No reply", "the run ended first", width))
	}
	return rows
}

// arguments lists names and values in the order sent. The items of a list of
// objects, such as fields or steps, get a row each.
func arguments(raw json.RawMessage) [][2]string {
	dec := json.NewDecoder(bytes.NewReader(raw))
	if open, _ := dec.Token(); open != json.Delim('{') {
		return [][2]string{{"args", string(raw)}}
	}
	var out [][2]string
	for dec.More() {
		token, _ := dec.Token()
		name, _ := token.(string)
		var value json.RawMessage
		if dec.Decode(&value) != nil {
			break
		}
		var text string
		var items []json.RawMessage
		switch {
		case json.Unmarshal(value, &text) == nil && text != "":
			out = append(out, [2]string{name, text})
		case json.Unmarshal(value, &items) == nil && len(items) > 0 && items[0][0] == '{':
			for _, item := range items {
				out, name = append(out, [2]string{name, Compact(item)}), ""
			}
		default:
			out = append(out, [2]string{name, Compact(value)})
		}
	}
	return out
}

// Compact is JSON on one line, without the escapes that only HTML needs.
func Compact(raw json.RawMessage) string {
	var b bytes.Buffer
	if json.Compact(&b, raw) != nil {
		return string(raw)
	}
	return strings.NewReplacer(`\\`, `\\`, `\u003c`, "<", `\u003e`, ">", `\u0026`, "&").Replace(b.String())
}

func replyRows(reply *recordings.Reply, width int) (rows []draw.Line) {
	for i, line := range strings.Split(strings.TrimRight(reply.Text, "\n"), "\n") {
		l := replyLine(line)
		if i == 0 && reply.Code != "" && reply.Code != "held" {
			l = l.In(draw.Bad)
		}
		rows = append(rows, l.Wrap(width, 2)...)
	}
	return rows
}

// replyLine colours a line of a reply and changes none of its characters.
func replyLine(line string) draw.Line {
	word, rest, _ := strings.Cut(line, " ")
	if _, ink, ok := changeMark(word); ok && rest != "" {
		return draw.Line{ink.S(word + " ")}.Add(Node(rest)...)
	}
	switch word {
	case "GET", "POST", "PUT", "PATCH", "DELETE":
		if f := strings.Fields(rest); len(f) > 1 && (f[1][0] == '4' || f[1][0] == '5' || strings.HasPrefix(f[1], "fail")) {
			return draw.Line{draw.Bad.S(line)}
		}
	case "console":
		if strings.HasPrefix(rest, "error") {
			return draw.Line{draw.Bad.S(line)}
		}
	case "Cortex", "Cortex:":
		return draw.Line{draw.Human.S(line)}
	}
	if before, after, ok := strings.Cut(line, "[e"); ok {
		return draw.Line{draw.Text.S(before)}.Add(Node("[e" + after)...)
	}
	return draw.Line{draw.Text.S(line)}
}

// Command is a call as a shell command.
func Command(r *fold.Row) string {
	quote := func(s string) string {
		if strings.Trim(s, "abcdefghijklmnopqrstuvwxyz_") == "" {
			return s
		}
		return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
	}
	command := "pitwall call " + quote(r.Invocation.Tool)
	if args := Compact(r.Args()); args != "{}" && args != "null" {
		command += " " + quote(args)
	}
	return command
}
