package reply

import (
	"fmt"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
)

// Place says where a tab is.
type Place struct{ Title, URL, Tab string }

// Words implements Fact.
func (p Place) Words() string {
	words := URL(p.URL) + " · " + p.Tab
	if title := ax.Title(p.Title); title != "" {
		return title + " · " + words
	}
	return words
}

// Line is a line of a view, with its element's ref if it has one.
type Line struct {
	Node ax.Node
	// Context is the row or landmark that it is in.
	Context string
	Ref     string
}

// View is as much of a page as fits in one reply.
type View struct {
	Place  Place
	Filter ax.Filter
	Query  string
	Lines  []Line
	// Rest is nil if Lines are all that there is to show.
	Rest *Rest
	// Repeated counts the lines of menus that were left out, since the last page had them too.
	Repeated int
	// Blank is set if what was read has no lines under any filter.
	Blank ax.Blank
	// HasText is true if there are no Lines, and the text filter would give some.
	HasText bool
	// OnScreen is true of a view of the viewport alone.
	OnScreen bool
	// PDFs are the addresses of those that the page shows.
	PDFs []string
	// Passed are messages that came and went before the page was read.
	Passed Diff
}

// Nodes are the view's lines.
func (v View) Nodes() ax.Tree {
	nodes := make(ax.Tree, len(v.Lines))
	for i, line := range v.Lines {
		nodes[i] = line.Node
	}
	return nodes
}

// Rest is the part of a view that was cut.
type Rest struct {
	Cursor string
	// Lines counts what was read and not shown.
	Lines int
	// Unread is true if the page has more than was read. Controls and Rows then size it.
	Unread   bool
	Controls int
	Rows     int
}

// Words implements Fact.
func (v View) Words() string {
	lines := []string{v.Place.Words()}
	for _, line := range v.Lines {
		lines = append(lines, line.Node.Print(v.Filter, line.Ref))
	}
	if v.Repeated > 0 {
		lines = append(lines, fmt.Sprintf("… the last page's menus again (%d lines): target them by role and name.", v.Repeated))
	}
	for _, address := range v.PDFs {
		lines = append(lines, "A PDF is shown in Chrome's viewer, whose text is not in the page. "+
			"To read it, save it with download url="+URL(address)+", or look with capture_image.")
	}
	if v.Rest != nil {
		lines = append(lines, "… not shown: "+v.Rest.size()+". Use query, or view_page cursor="+v.Rest.Cursor)
	} else if len(v.Lines) == 0 && len(v.PDFs) == 0 {
		lines = append(lines, v.whyEmpty())
	}
	return strings.Join(append(lines, Words([]Fact{v.Passed})...), "\n")
}

func (r Rest) size() string {
	if !r.Unread {
		return fmt.Sprintf("%d more lines", r.Lines)
	}
	text := fmt.Sprintf("the rest of the page, with %d more controls", r.Controls)
	if r.Rows > 20 {
		text += fmt.Sprintf(" (%d table rows in all)", r.Rows)
	}
	return text
}

func (v View) whyEmpty() string {
	switch {
	case v.Query != "":
		return "No line matches " + ax.Quote(ax.Clip(v.Query, 100)) + "."
	case v.Blank.Reason != "":
		return "Nothing to show: " + whyBlank(v.Blank)
	case v.HasText && v.Filter == ax.Interactive:
		return "No controls. filter=text shows the text."
	case v.OnScreen:
		return "Nothing to show: no text or control is on screen. scroll, or leave out viewport."
	}
	return "Nothing to show: there is no text and no control. filter=all shows named pictures, and capture_image the rest."
}

func whyBlank(blank ax.Blank) string {
	detail := ax.Plain(blank.Detail)
	switch blank.Reason {
	case "loading":
		return "the page is still loading. Use wait_for."
	case "hidden":
		return "the content is hidden (" + detail + ")."
	case "pictures":
		return "there are only pictures without names. Use capture_image."
	case "unrendered":
		if detail != "" {
			detail = " (" + detail + " is empty)"
		}
		return "the page's scripts have drawn nothing" + detail + ". Use wait_for, or look for an error with console_logs."
	}
	return "it is empty."
}
