package realapps

import (
	"net/http"
	"regexp"
	"sync"
	"time"
)

// longPolls stay open until something happens.
var longPolls = regexp.MustCompile(`^/(rest|user)/events`)

// traffic follows the requests that pass the proxy.
type traffic struct {
	mu    sync.Mutex
	open  int
	ended time.Time
}

// follow notes a request, and returns what to call when it has been answered.
func (t *traffic) follow(r *http.Request) (done func()) {
	if longPolls.MatchString(r.URL.Path) {
		return func() {}
	}
	t.count(1)
	return func() { t.count(-1) }
}

func (t *traffic) count(change int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.open += change
	t.ended = time.Now()
}

func (t *traffic) quietFor() time.Duration {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.open > 0 {
		return 0
	}
	return time.Since(t.ended)
}

// AwaitQuiet returns once the application has had nothing to do for a moment, or
// after a minute. It stands for the time that a model takes between two calls.
func (a *App) AwaitQuiet() {
	const moment = 400 * time.Millisecond
	tick := time.NewTicker(moment / 10)
	defer tick.Stop()
	for start := time.Now(); a.traffic.quietFor() < moment && time.Since(start) < time.Minute; {
		<-tick.C
	}
}
