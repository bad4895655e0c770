package downloads

import (
	"context"
	"fmt"
)

// Report returns reply lines for a tab's downloads that began or ended since
// its last report. It gives those that have just begun a moment to finish.
func (m *Manager) Report(ctx context.Context, tab string) []string {
	news := func(d *entry) bool { return d.Tab == tab && d.reported != d.State }
	m.mu.Lock()
	first := m.find(func(d *entry) bool { return news(d) && d.State == Running })
	m.mu.Unlock()
	if first != nil {
		ctx, cancel := context.WithDeadline(ctx, first.began.Add(finishWait))
		defer cancel()
		// One that takes longer is reported as running.
		_ = m.await(ctx, func() bool { return m.find(func(d *entry) bool { return news(d) && d.State == Running }) == nil })
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	var lines []string
	for _, d := range m.entries {
		if news(d) {
			d.reported = d.State
			lines = append(lines, d.String())
		}
	}
	if more := len(lines) - reportedLines; more > 0 {
		lines = append(lines[:reportedLines], fmt.Sprintf("… %d more (download action=list)", more))
	}
	return lines
}

func (m *Manager) each(keep func(Download) bool, visit func(*entry)) []Download {
	m.mu.Lock()
	defer m.mu.Unlock()
	var list []Download
	for _, d := range m.entries {
		if keep(d.Download) {
			visit(d)
			list = append(list, d.Download)
		}
	}
	return list
}

// Find returns the downloads that keep accepts, oldest first.
func (m *Manager) Find(keep func(Download) bool) []Download { return m.each(keep, func(*entry) {}) }

// List is Find for a reply: Report will not repeat what it returns.
func (m *Manager) List(keep func(Download) bool) []Download {
	return m.each(keep, func(d *entry) { d.reported = d.State })
}

// Collect is List for an agent that has waited for the downloads.
func (m *Manager) Collect(keep func(Download) bool) []Download {
	return m.each(keep, func(d *entry) {
		d.reported = d.State
		d.Collected = d.State != Running
	})
}

// Transfer has one tab's downloads reported with another.
func (m *Manager) Transfer(from, to string) {
	m.each(func(d Download) bool { return d.Tab == from }, func(d *entry) { d.Tab = to })
}

// Await waits until done is content with the downloads, oldest first.
func (m *Manager) Await(ctx context.Context, done func([]Download) bool) error {
	return m.await(ctx, func() bool {
		list := make([]Download, len(m.entries))
		for i, d := range m.entries {
			list[i] = d.Download
		}
		return done(list)
	})
}

// String is the download as a line of a reply.
func (d Download) String() string {
	line := fmt.Sprintf("download %s %q %s", d.ID, d.Name, d.State)
	switch d.State {
	case Running:
		line += fmt.Sprintf(", %d", d.Size)
		if d.Total > 0 {
			line += fmt.Sprintf(" of %d", d.Total)
		}
		line += " bytes"
	case Completed:
		line += fmt.Sprintf(", %d bytes: %s", d.Size, d.Path)
	}
	if d.SHA256 != "" {
		line += " sha256=" + d.SHA256
	}
	if d.Problem != "" {
		line += " (" + d.Problem + ")"
	}
	return line
}
