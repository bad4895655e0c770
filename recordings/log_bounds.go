package recordings

import "time"

// PutBody is Put for a body of a request. Of one that the recording leaves out, only
// viewers get the body, for a while, and lasts is false. A body that the recording has
// no room for has the empty id.
//
// Deprecated: This is Pitwall's own wiring. Use Put.
func (l *Log) PutBody(agent string, of *Request, data []byte) (id BlobID, lasts bool) {
	lasts, fits := l.judgeBody(agent, of, len(data))
	if !fits {
		return "", false
	}
	return l.put(agent, data, lasts), lasts
}

func (l *Log) judgeBody(agent string, of *Request, size int) (lasts, fits bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	w := l.writers[agent]
	if w == nil || size == 0 {
		return true, true
	}
	v := w.thinner.judge(of, time.Now())
	return v.kept, !v.kept || w.thinner.affordsBody(v, size)
}

// affordsPicture is false once the agent's recording is full.
func (l *Log) affordsPicture(agent string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	w := l.writers[agent]
	if w == nil || !w.thinner.full {
		return true
	}
	w.thinner.left.Blobs++
	return false
}

// tellLeftOut adds a notice when a recording begins to be thinned, each time that ten
// times as much is left out, and at its end. It needs the lock.
func (l *Log) tellLeftOut(agent string, atEnd bool) {
	w := l.writers[agent]
	if w == nil {
		return
	}
	left := w.thinner.left
	due := atEnd || w.told == 0 || left.total() >= max(10*w.told, 1000)
	if left.total() > w.told && due {
		w.told = left.total()
		l.add(Event{Kind: KindNotice, Agent: agent, Notice: &Notice{Level: "info", Text: left.String(), LeftOut: left}}, agent)
	}
}
