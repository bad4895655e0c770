package page

// ahead is a read that came with the end of settling, which saves a round trip.
// Its lines are in the document already; the next read takes the rest.
type ahead struct {
	lines
	allowance int
	// current is true until Pitwall has waited for something else, or the action has ended.
	current bool
}

// askAhead is the request for such a read. An allowance starts afresh, as for View.
func (d *Document) askAhead(allowance int) Params {
	d.tab.reading.Lock()
	defer d.tab.reading.Unlock()
	return Params{"since": d.version, "allowance": allowance}
}

func (d *Document) keepAhead(l lines, allowance int) {
	d.tab.reading.Lock()
	defer d.tab.reading.Unlock()
	if d.ahead != nil {
		l.follow(d.ahead.lines)
	}
	// A call that only watches the tab may have read it since.
	current := l.Version > d.version
	if current {
		d.remember(l)
	}
	d.ahead = &ahead{l, allowance, current}
}

// outdateAhead has the next read ask the page.
func (t *Tab) outdateAhead() {
	t.reading.Lock()
	defer t.reading.Unlock()
	for _, d := range t.liveDocuments() {
		if d.ahead != nil {
			d.ahead.current = false
		}
	}
}

// takeAhead returns what was read ahead, and whether that answers the request.
// It runs under the tab's reading lock.
func (d *Document) takeAhead(request Params) (l lines, answers bool) {
	a := d.ahead
	if a == nil {
		return l, false
	}
	d.ahead = nil
	allowance, _ := request["allowance"].(int)
	return a.lines, a.current && a.allowance == allowance && request["adopt"] != true && request["textCounts"] != true
}
