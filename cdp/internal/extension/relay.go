package extension

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
)

const origin = "chrome-extension://" + ID

// Relay waits on loopback for the extension, and takes one connection.
type Relay struct {
	pairing Pairing
	server  *http.Server
	serving sync.WaitGroup
	taken   atomic.Bool
	// outdated is set when an extension of another protocol has called.
	outdated atomic.Bool
	arrived  chan *websocket.Conn
}

// Listen starts a relay. It holds the port until Close.
func Listen(p Pairing) (*Relay, error) {
	listener, err := net.Listen("tcp", p.address())
	if err != nil {
		return nil, fmt.Errorf("the extension's port is taken, probably by another workbench; stop that one, or move with `pitwall extension --renew`: %w", err)
	}
	r := &Relay{pairing: p, arrived: make(chan *websocket.Conn, 1)}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /probe", r.guard(r.probe))
	mux.HandleFunc("GET /cdp", r.guard(r.upgrade))
	r.server = &http.Server{Handler: mux, ReadHeaderTimeout: 5 * time.Second}
	r.serving.Go(func() { _ = r.server.Serve(listener) }) // ends with Close
	return r, nil
}

// Accept returns the extension's connection, which the caller must close.
func (r *Relay) Accept(ctx context.Context) (*Link, error) {
	select {
	case ws := <-r.arrived:
		return &Link{ws: ws}, nil
	case <-ctx.Done():
		if r.outdated.Load() {
			return nil, errors.New("it is of another version; reload it at chrome://extensions")
		}
		return nil, context.Cause(ctx)
	}
}

// Close frees the port.
func (r *Relay) Close() error {
	err := r.server.Close()
	r.serving.Wait()
	select {
	case ws := <-r.arrived:
		_ = ws.CloseNow() // it came just too late
	default:
	}
	return err
}

func (r *Relay) guard(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, req *http.Request) {
		if req.Header.Get("Origin") != origin || req.Host != r.pairing.address() {
			http.Error(w, "only Pitwall's extension may connect", http.StatusForbidden)
			return
		}
		next(w, req)
	}
}

// probe proves that the relay knows the token. Without that, any program that
// took the port would be handed the token, and the user's browser.
func (r *Relay) probe(w http.ResponseWriter, req *http.Request) {
	switch {
	case req.URL.Query().Get("protocol") != strconv.Itoa(protocol):
		r.outdated.Store(true)
		http.Error(w, "reload the extension", http.StatusUpgradeRequired)
	case r.taken.Load():
		http.Error(w, "another browser is connected", http.StatusConflict)
	default:
		mac := hmac.New(sha256.New, []byte(r.pairing.Token))
		mac.Write([]byte(req.URL.Query().Get("nonce")))
		fmt.Fprintf(w, "%x", mac.Sum(nil))
	}
}

func (r *Relay) upgrade(w http.ResponseWriter, req *http.Request) {
	// The subprotocol is the only header that a browser's WebSocket can set.
	token := r.pairing.Token
	if subtle.ConstantTimeCompare([]byte(req.Header.Get("Sec-WebSocket-Protocol")), []byte(token)) != 1 {
		http.Error(w, "wrong token", http.StatusUnauthorized)
		return
	}
	if !r.taken.CompareAndSwap(false, true) {
		http.Error(w, "another browser is connected", http.StatusConflict)
		return
	}
	ws, err := websocket.Accept(w, req, &websocket.AcceptOptions{Subprotocols: []string{token}, OriginPatterns: []string{origin}})
	if err != nil {
		r.taken.Store(false)
		return
	}
	ws.SetReadLimit(-1)
	r.arrived <- ws
}
