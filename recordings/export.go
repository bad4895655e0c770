package recordings

import (
	"archive/zip"
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"
)

// Formats lists what Export can write.
func Formats() []string {
	return []string{"html", "markdown", "json", "har", "playwright", "recorder", "plan", "zip"}
}

// FileExtension is how the name of a file in that format usually ends: ".spec.js".
func FileExtension(format string) string {
	return map[string]string{"html": ".html", "markdown": ".md", "json": ".json", "har": ".har", "playwright": ".spec.js",
		"recorder": ".recorder.json", "plan": ".plan.json", "zip": ".zip"}[format]
}

// ExportOptions says what to export.
type ExportOptions struct {
	// Format is one of Formats.
	Format string
	// NoPictures and NoResults leave out what redaction cannot vouch for: pictures,
	// and the results of evaluate, batch_evaluate, storage and cdp.
	NoPictures, NoResults bool
}

// Export writes a recording in another format. It returns sentences for the
// person who is about to share it: what was redacted, what could not be checked
// and what the format could not hold.
func Export(ctx context.Context, w io.Writer, r *Recording, opts ExportOptions) (notes []string, err error) {
	x := &export{ctx: ctx, from: r, opts: opts, out: bufio.NewWriter(w), standIns: map[string]bool{}}
	write, ok := map[string]func() error{"html": x.html, "markdown": x.markdown, "json": x.json, "har": x.har,
		"playwright": x.playwright, "recorder": x.recorder, "plan": x.plan, "zip": x.zip}[opts.Format]
	if !ok {
		return nil, fmt.Errorf("unknown format %q: use %s", opts.Format, strings.Join(Formats(), ", "))
	}
	x.filter()
	x.steps = Steps(x.events)
	if err := write(); err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return x.notes(), x.out.Flush()
}

// export is one run of Export.
type export struct {
	ctx    context.Context
	from   *Recording
	opts   ExportOptions
	out    *bufio.Writer
	events []Event
	steps  []Step

	standIns                   map[string]bool
	pictures, results, missing int
	omitted                    []string
}

// filter copies the events without what is to be left out.
func (x *export) filter() {
	unchecked := map[int64]bool{}
	for _, e := range x.from.events {
		if e.Invocation != nil && slices.Contains([]string{"evaluate", "batch_evaluate", "storage", "cdp"}, e.Invocation.Tool) {
			unchecked[e.Call], unchecked[e.Parent] = true, true // a plan's reply quotes its steps'
			x.results++
		}
		if e.Page != nil && e.Page.Picture != "" {
			if x.pictures++; x.opts.NoPictures {
				page := *e.Page
				page.Picture, e.Page = "", &page
			}
		}
		if e.Reply != nil {
			reply := *e.Reply
			if reply.Image != "" {
				if x.pictures++; x.opts.NoPictures {
					reply.Image = ""
				}
			}
			if x.opts.NoResults && unchecked[e.Call] {
				reply.Text = "[left out]"
				reply.Outcome.Result = ""
			}
			e.Reply = &reply
		}
		x.notice(marshal(e))
		x.events = append(x.events, e)
	}
}

func (x *export) notice(data []byte) {
	if bytes.Contains(data, []byte("{{secret:")) || bytes.Contains(data, []byte(redacted)) {
		for _, m := range standIn.FindAllSubmatch(data, -1) {
			x.standIns[string(m[1])] = true
		}
	}
}

// blob returns nil for a blob that cannot be read, so that what is left of a
// damaged recording can still be shared.
func (x *export) blob(id BlobID) []byte {
	if id == "" || x.ctx.Err() != nil {
		return nil
	}
	data, err := x.from.Blob(x.ctx, id)
	if err != nil {
		x.missing++
	}
	x.notice(data)
	return data
}

func (x *export) notes() []string {
	var hidden, notes []string
	for _, name := range slices.Sorted(maps.Keys(x.standIns)) {
		if name != "" {
			hidden = append(hidden, "{{secret:"+name+"}}")
		}
	}
	if x.standIns[""] {
		hidden = append(hidden, "cookies, authorization headers and token-like parameters")
	}
	if len(hidden) == 0 {
		notes = append(notes, "Redacted: nothing; the run had no secret that Pitwall recognised.")
	} else {
		notes = append(notes, "Redacted: "+strings.Join(hidden, ", ")+".")
	}
	whole := slices.Contains([]string{"html", "json", "zip"}, x.opts.Format)
	unchecked := func(n int, what string, leftOut bool, flag string) {
		if n > 0 && leftOut {
			notes = append(notes, fmt.Sprintf("Left out: %s (%d).", what, n))
		} else if n > 0 {
			notes = append(notes, fmt.Sprintf("Cannot vouch for: %s (%d), which may show secrets; %s leaves them out.", what, n, flag))
		}
	}
	if whole {
		unchecked(x.pictures, "pictures", x.opts.NoPictures, "--no-pictures")
	}
	if whole || x.opts.Format == "markdown" {
		unchecked(x.results, "evaluate and storage results", x.opts.NoResults, "--no-results")
	}
	if x.missing > 0 {
		notes = append(notes, fmt.Sprintf("Missing or damaged in the recording: pictures, trees or bodies (%d).", x.missing))
	}
	return append(notes, x.omitted...)
}

// blobIDs lists the blobs that the events refer to, once each.
func (x *export) blobIDs() []BlobID {
	var ids []BlobID
	for _, e := range x.events {
		if e.Page != nil {
			ids = append(ids, e.Page.Tree, e.Page.Nodes, e.Page.Picture)
		}
		if e.Reply != nil {
			ids = append(ids, e.Reply.Image)
		}
		if e.Request != nil {
			ids = append(ids, e.Request.RequestBody, e.Request.ResponseBody)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

func (x *export) zip() error {
	z, compressor := zip.NewWriter(x.out), newCompressor()
	add := func(name string, method uint16, data []byte) error {
		header := &zip.FileHeader{Name: name, Method: method}
		if header.SetMode(0o600); len(x.events) > 0 {
			header.Modified = x.events[0].Time
		}
		f, err := z.CreateHeader(header)
		if err == nil {
			_, err = f.Write(data)
		}
		return err
	}
	var log []byte
	for _, e := range x.events {
		log = append(append(log, marshal(e)...), '\n')
	}
	if err := add(eventsFile, zip.Deflate, log); err != nil {
		return err
	}
	for _, id := range x.blobIDs() {
		if data := x.blob(id); data != nil {
			if err := add(blobName(id), zip.Store, compressor.EncodeAll(data, nil)); err != nil {
				return err
			}
		}
	}
	return z.Close()
}

// json writes a step or a blob a line, so that no more than one is in memory.
func (x *export) json() error {
	fmt.Fprintf(x.out, "{\n\"version\": %d,\n\"run\": %s,\n\"totals\": %s,\n\"steps\": [", formatVersion, marshal(x.from.Run()), marshal(total(x.steps)))
	comma := ""
	for _, s := range x.steps {
		fmt.Fprintf(x.out, "%s\n%s", comma, marshal(s))
		comma = ","
	}
	fmt.Fprint(x.out, "\n],\n\"blobs\": {")
	comma = ""
	for _, id := range x.blobIDs() {
		if data := x.blob(id); data != nil {
			var content any = map[string][]byte{"base64": data}
			if utf8.Valid(data) {
				content = map[string]string{"text": string(data)}
			}
			fmt.Fprintf(x.out, "%s\n%s: %s", comma, marshal(id), marshal(content))
			comma = ","
		}
	}
	_, err := fmt.Fprint(x.out, "\n}\n}\n")
	return err
}
