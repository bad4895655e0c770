package core

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// ErrNotRunning is the cause when Connect finds no workbench.
var ErrNotRunning = errors.New("the workbench is not running")

// ConnectOptions names a workbench that the pitwall command runs.
type ConnectOptions struct {
	// Workbench is its --name. Empty is the default one.
	Workbench string
	// Home is its PITWALL_HOME. Empty is the platform's usual folder: the
	// variable itself is not read.
	Home string
	// Agent is the name shown to the human.
	Agent string
	// Isolated gives the session its own cookies and storage.
	Isolated bool
}

// Session is an agent of a workbench in another process. It is watched, gated
// and recorded there, and is safe for concurrent use.
type Session struct {
	client         *http.Client
	url, token, id string
}

// Connect begins a session with tabs of its own.
func Connect(ctx context.Context, opts ConnectOptions) (*Session, error) {
	// A transport of its own keeps the token away from any proxy.
	s := &Session{client: &http.Client{Transport: &http.Transport{}}}
	err := s.find(ctx, opts)
	if err == nil {
		var reply sessionReply
		reply, err = s.post(ctx, "/session/create", map[string]any{"name": cmp.Or(opts.Agent, "go"), "isolated": opts.Isolated})
		s.id = reply.Session
	}
	if err != nil {
		s.client.CloseIdleConnections()
		return nil, fmt.Errorf("connecting to workbench %q: %w", cmp.Or(opts.Workbench, "default"), err)
	}
	return s, nil
}

func (s *Session) find(ctx context.Context, opts ConnectOptions) error {
	var info struct {
		URL       string `json:"url"`
		TokenFile string `json:"token_file"`
	}
	home := cmp.Or(opts.Home, usualStateDir())
	name := cmp.Or(opts.Workbench, "default")
	data, err := os.ReadFile(filepath.Join(home, "workbenches", name, "workbench.json"))
	if errors.Is(err, os.ErrNotExist) {
		return ErrNotRunning
	}
	if err := cmp.Or(err, json.Unmarshal(data, &info)); err != nil {
		return err
	}
	// After a crash the file is stale, and the port may be another program's.
	probe, err := http.NewRequestWithContext(ctx, http.MethodGet, info.URL+"/health", nil)
	if err != nil {
		return err
	}
	answer, err := s.client.Do(probe)
	if err != nil {
		return cmp.Or(ctx.Err(), ErrNotRunning)
	}
	answer.Body.Close()
	if answer.Header.Get("WWW-Authenticate") != `Bearer realm="pitwall"` {
		return ErrNotRunning
	}
	token, err := os.ReadFile(info.TokenFile)
	s.url = info.URL
	s.token = strings.TrimSpace(string(token))
	return err
}

// usualStateDir is where the pitwall command keeps its state by default.
func usualStateDir() string {
	home, _ := os.UserHomeDir() // without one there is no workbench to find
	switch runtime.GOOS {
	case "darwin":
		return filepath.Join(home, "Library", "Application Support", "pitwall")
	case "windows":
		return filepath.Join(cmp.Or(os.Getenv("LOCALAPPDATA"), filepath.Join(home, "AppData", "Local")), "pitwall")
	}
	return filepath.Join(home, ".local", "state", "pitwall")
}

// Call runs a tool, as Agent.Call does. A call that is lost is never sent again.
func (s *Session) Call(ctx context.Context, tool string, args any) (Result, error) {
	r, err := s.post(ctx, "/tool/"+url.PathEscape(tool), args)
	return Result{Text: r.Text, Image: r.Image, ImageType: r.ImageType, Data: r.Data, Tab: r.Tab}, err
}

// Close ends the session and closes its tabs. The workbench goes on.
func (s *Session) Close() error {
	defer s.client.CloseIdleConnections()
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	reply, err := s.post(ctx, "/session/close", nil)
	if reply.Code == "unknown_session" {
		return nil // it has ended already
	}
	return err
}

type sessionReply struct {
	OK                       bool
	Code, Text, Tab, Session string
	Data                     json.RawMessage
	Image                    []byte
	ImageType                string `json:"image_type"`
}

func (s *Session) post(ctx context.Context, path string, args any) (r sessionReply, err error) {
	body, err := json.Marshal(args)
	if err != nil {
		return r, &Error{Code: CodeInvalidArgs, Text: "invalid_args: " + err.Error()}
	}
	if string(body) == "null" {
		body = nil
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, s.url+path, bytes.NewReader(body))
	if err != nil {
		return r, err
	}
	req.Header = http.Header{"Authorization": {"Bearer " + s.token}, "X-Session": {s.id}, "Content-Type": {"application/json"}}
	answer, err := s.client.Do(req)
	if err == nil {
		defer answer.Body.Close()
		err = json.NewDecoder(answer.Body).Decode(&r)
	}
	if err != nil {
		r.Code = CodeBrowserUnavailable
		if ctx.Err() != nil {
			r.Code = CodeCancelled
		}
		r.Text = fmt.Sprintf("%s: The workbench did not answer (%v). The call may or may not have taken effect.", r.Code, err)
	}
	if !r.OK {
		return r, &Error{Code: r.Code, Text: r.Text}
	}
	return r, nil
}
