package realapps

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httputil"
	"regexp"
	"strconv"
	"sync/atomic"
)

// Fault is a regression that the proxy plants in an application's answers.
type Fault struct {
	// Request is a regular expression for the method and address: ^GET /issues$.
	Request string
	// Old is a regular expression for what New replaces in the answer's body.
	Old, New string
	// Status, if set, is answered in place of the application, which never gets the request.
	Status int

	hits atomic.Int64
}

// Hits counts the answers that the fault has changed.
func (f *Fault) Hits() int { return int(f.hits.Load()) }

// Plant makes the application faulty from now on. Nil mends it.
func (a *App) Plant(fault *Fault) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.fault = fault
}

// faultFor returns the fault that applies to a request, or nil.
func (a *App) faultFor(r *http.Request) *Fault {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.fault == nil || !regexp.MustCompile(a.fault.Request).MatchString(r.Method+" "+r.URL.RequestURI()) {
		return nil
	}
	return a.fault
}

func (a *App) proxy() http.Handler {
	forward := &httputil.ReverseProxy{
		Transport: &http.Transport{DisableKeepAlives: true, DisableCompression: true},
		Rewrite: func(r *httputil.ProxyRequest) {
			r.Out.URL.Scheme = "http"
			r.Out.URL.Host = a.address()
			if a.faultFor(r.In) != nil {
				r.Out.Header.Del("Accept-Encoding")
			}
		},
		ModifyResponse: a.alter,
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			http.Error(w, err.Error(), http.StatusBadGateway)
		},
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer a.traffic.follow(r)()
		fault := a.faultFor(r)
		if fault == nil || fault.Status == 0 {
			forward.ServeHTTP(w, r)
			return
		}
		fault.hits.Add(1)
		w.WriteHeader(fault.Status)
	})
}

func (a *App) alter(response *http.Response) error {
	fault := a.faultFor(response.Request)
	if fault == nil {
		return nil
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return err
	}
	altered := regexp.MustCompile(fault.Old).ReplaceAll(body, []byte(fault.New))
	if !bytes.Equal(altered, body) {
		fault.hits.Add(1)
	}
	response.Body = io.NopCloser(bytes.NewReader(altered))
	response.Header.Set("Content-Length", strconv.Itoa(len(altered)))
	return nil
}
