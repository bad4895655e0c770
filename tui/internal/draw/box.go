package draw

// Box is a frame with text set into its top and bottom edges.
type Box struct {
	Ink Ink
	// Title and Note are at the left and right of the top edge.
	Title, Note Line
	// Keys and Foot are at the left and right of the bottom edge.
	Keys, Foot Line
	// Top and Len place a scroll thumb when Len rows do not fit.
	Top, Len int
}

// Draw frames rows in exactly width by height cells. A row has width-2 columns.
func (b Box) Draw(rows []Line, width, height int) []Line {
	if width < 6 || height < 2 {
		return Block(nil, width, height)
	}
	inner := height - 2
	from, to := 0, 0
	if b.Len > inner && inner > 1 {
		size := max(inner*inner/b.Len, 1)
		from = min((b.Top*(inner-size)+b.Len-inner-1)/(b.Len-inner), inner-size)
		to = from + size
	}
	side, thumb := b.Ink.Rule("│", 1), b.Ink.Rule("┃", 1)
	out := append(make([]Line, 0, height), b.edge("╭", "╮", b.Title, b.Note, width))
	for i, row := range Block(rows, width-2, inner) {
		right := side
		if i >= from && i < to {
			right = thumb
		}
		out = append(out, append(append(Line{side}, row...), right))
	}
	return append(out, b.edge("╰", "╯", b.Keys, b.Foot, width))
}

func (b Box) edge(open, shut string, left, right Line, width int) Line {
	pad := func(l Line, room int) Line {
		if l.Width() == 0 || room < 3 {
			return nil
		}
		return Line{Gap(1)}.Add(l.Clip(room - 2)...).Add(Gap(1))
	}
	left = pad(left, width-2)
	if room := width - 3 - left.Width(); room >= min(right.Width()+2, 16) {
		right = pad(right, room)
	} else {
		right = nil
	}
	return Line{b.Ink.Rule(open, 1)}.Add(left...).
		Add(b.Ink.Rule("─", width-2-left.Width()-right.Width())).Add(right...).Add(b.Ink.Rule(shut, 1))
}

// Block fits rows to exactly width by height cells.
func Block(rows []Line, width, height int) []Line {
	out := make([]Line, max(height, 0))
	for i := range out {
		if i < len(rows) {
			out[i] = rows[i]
		}
		out[i] = out[i].Fit(width)
	}
	return out
}

// Indent moves rows n columns to the right.
func Indent(rows []Line, n int) []Line {
	out := make([]Line, len(rows))
	for i, row := range rows {
		out[i] = append(Line{Gap(n)}, row...)
	}
	return out
}

// Message centres a few quiet words in width by height cells.
func Message(text string, width, height int) []Line {
	rows := Dim.Paragraphs(text, width-2)
	out := make([]Line, max((height-len(rows))/2, 0))
	for _, row := range rows {
		out = append(out, row.Centre(width))
	}
	return out
}
