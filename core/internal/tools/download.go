package tools

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/address"
	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/downloads"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

const defaultStartWait = 250 * time.Millisecond

type downloadArgs struct {
	engine.Acting `hide:"true"`
	Action        string `json:"action,omitempty" enum:"status,list,start,cancel"`
	URL           string `json:"url,omitempty"`
	ID            string `json:"id,omitempty"`
	StartWait     *int   `json:"start_wait,omitempty" doc:"ms for one to begin (250)"`
}

func (a *downloadArgs) Check() error {
	if a.Action == "" && a.URL != "" {
		a.Action = "start"
	}
	switch {
	case (a.Action == "start") != (a.URL != ""):
		return invalid("action=start needs a url, and no other action takes one.")
	case address.Scheme(a.URL) == "javascript":
		return invalid("A javascript: URL cannot be downloaded.")
	case a.StartWait != nil && (*a.StartWait < 0 || *a.StartWait > engine.MaxWait):
		return invalid("start_wait is in milliseconds, from 0 to %d.", engine.MaxWait)
	}
	return nil
}

func (a *downloadArgs) effect() engine.Effect {
	if a.Action == "start" || a.Action == "cancel" {
		return engine.Acts
	}
	return engine.Reads
}

func (a *downloadArgs) Intent() engine.Intent {
	return engine.Intent{Effect: a.effect(), URLs: []*string{&a.URL}, Once: a.ID != ""}
}

func download() *engine.Tool {
	return engine.Define(engine.Spec{
		Name:     "download",
		Doc:      "Your downloads. status waits for them to finish and gives their paths; start saves a url.",
		Scope:    engine.WatchesTab,
		Recovers: true,
		Timeout:  navigationTimeout,
	}, func(ctx context.Context, c *engine.Call, a *downloadArgs) (engine.Result, error) {
		manager := c.Engine().Downloads
		chosen := func(d downloads.Download) bool { return c.Agent.HasHad(d.Tab) && (a.ID == "" || d.ID == a.ID) }
		if a.ID != "" && len(manager.Find(chosen)) == 0 {
			return engine.Result{}, fault.New(fault.NotFound, "You have no download %s. action=list shows them.", ax.Quote(ax.Clip(a.ID, 40)))
		}
		switch a.Action {
		case "list":
			return downloadReport(manager.List(chosen), "No downloads."), nil
		case "start":
			return startDownload(ctx, c, a.URL)
		case "cancel":
			return cancelDownload(ctx, manager, a.ID, chosen)
		}
		return downloadStatus(ctx, manager, a, chosen)
	})
}

func running(d downloads.Download) bool { return d.State == downloads.Running }

// downloadStatus waits for the downloads that no status has yet seen the end of.
func downloadStatus(ctx context.Context, m *downloads.Manager, a *downloadArgs, chosen func(downloads.Download) bool) (engine.Result, error) {
	fresh := func(d downloads.Download) bool { return chosen(d) && (a.ID != "" || !d.Collected) }
	wait := defaultStartWait
	if a.StartWait != nil {
		wait = time.Duration(*a.StartWait) * time.Millisecond
	}
	starting, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	if m.Await(starting, func(all []downloads.Download) bool { return slices.ContainsFunc(all, fresh) }) != nil {
		text := "No download began in " + wait.String() + "."
		if earlier := m.Find(chosen); len(earlier) > 0 {
			text += " The last one was:\n" + earlier[len(earlier)-1].String()
		}
		return downloadReport(nil, text), context.Cause(ctx)
	}
	return awaitDownloads(ctx, m, fresh)
}

// awaitDownloads reports those that are still running when time runs out as such.
func awaitDownloads(ctx context.Context, m *downloads.Manager, chosen func(downloads.Download) bool) (engine.Result, error) {
	err := m.Await(ctx, func(all []downloads.Download) bool {
		return !slices.ContainsFunc(all, func(d downloads.Download) bool { return chosen(d) && running(d) })
	})
	if fault.CodeOf(err) == fault.Timeout {
		err = nil
	}
	return downloadReport(m.Collect(chosen), "No downloads."), err
}

func startDownload(ctx context.Context, c *engine.Call, link string) (engine.Result, error) {
	m := c.Engine().Downloads
	from := c.Tab
	if address.Scheme(link) != "blob" { // which lives in the page that made it
		scratch, done, err := c.Agent.ScratchTab(ctx, c.ID)
		if err != nil {
			return engine.Result{}, err
		}
		defer done()
		defer m.Transfer(scratch.ID, c.Tab.ID)
		from = scratch
	}
	before := m.Find(func(d downloads.Download) bool { return d.Tab == from.ID })
	begun := func(d downloads.Download) bool {
		return d.Tab == from.ID && !slices.ContainsFunc(before, func(old downloads.Download) bool { return old.ID == d.ID })
	}
	if err := from.Save(ctx, link); err != nil {
		return engine.Result{}, err
	}
	if err := m.Await(ctx, func(all []downloads.Download) bool { return slices.ContainsFunc(all, begun) }); err != nil {
		return engine.Result{}, err
	}
	// A small file is there by the reply; status waits for a large one.
	brief, cancel := context.WithTimeoutCause(ctx, 2*time.Second, fault.New(fault.Timeout, "It is still running."))
	defer cancel()
	result, err := awaitDownloads(brief, m, begun)
	if d := m.Find(begun); err == nil && len(d) > 0 && d[0].State == downloads.Cancelled {
		err = fault.New(fault.NavigationFailed, "The download broke off, and no file was saved.")
	}
	return result, err
}

func cancelDownload(ctx context.Context, m *downloads.Manager, id string, chosen func(downloads.Download) bool) (engine.Result, error) {
	if id == "" {
		open := m.Find(func(d downloads.Download) bool { return chosen(d) && running(d) })
		if len(open) != 1 {
			return downloadReport(open, ""), invalid("%d downloads are running; give the id of one.", len(open))
		}
		id = open[0].ID
	}
	if err := m.Cancel(ctx, id); err != nil {
		return engine.Result{}, err
	}
	ended := m.Collect(func(d downloads.Download) bool { return d.ID == id })
	if len(ended) > 0 && ended[0].State == downloads.Completed {
		return downloadReport(ended, ""), fault.New(fault.NotConfirmed, "It had already finished; the file is kept.")
	}
	return downloadReport(ended, ""), nil
}

func downloadReport(list []downloads.Download, none string) engine.Result {
	var lines []string
	result := engine.Result{Data: append([]downloads.Download{}, list...), Quiet: true}
	for _, d := range list {
		lines = append(lines, d.String())
		result.Subject = d.Name
	}
	result.Text = cmp.Or(strings.Join(lines, "\n"), none)
	return result
}
