// Command cortexpages reads labelled pages of npm templates and real applications in Chromium and
// stores their accessibility trees, which Cortex's classifier is scored on.
//
//	go run ./cmd/internal/cortexpages cortex/testdata/heldout.tsv
//
// Each line of the list is a package at a version, a file in it and a label,
// or the name of a real application, a path and a label.
// The trees are written beside the list, as heldout.json.gz.
package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/cortex"
	"github.com/pitwall-dev/pitwall/recordings"
)

type page struct {
	Title string
	Nodes []cortex.Node
}

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: cortexpages LIST.tsv")
		os.Exit(2)
	}
	if err := run(context.Background(), os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, list string) error {
	lines, err := os.ReadFile(list)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "pitwall-pages-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	w, err := core.Open(ctx, core.Options{Browser: cdp.Options{Headless: true}})
	if err != nil {
		return err
	}
	defer w.Close()
	agent, err := w.Agent(core.AgentOptions{})
	if err != nil {
		return err
	}
	r := reader{agent: agent, control: w.Control()}
	origins := map[string]string{}
	pages := map[string]page{}
	for line := range strings.Lines(string(lines)) {
		fields := strings.Fields(line)
		if len(fields) != 3 || fields[0] == "#" {
			continue
		}
		spec := fields[0]
		file := fields[1]
		if origins[spec] == "" {
			origin, stop, err := openSite(ctx, spec, filepath.Join(dir, strconv.Itoa(len(origins))))
			if err != nil {
				return fmt.Errorf("starting %s: %w", spec, err)
			}
			defer stop()
			origins[spec] = origin
		}
		pages[spec+" "+file], err = r.readListed(ctx, origins[spec], file, fields[2])
		if err != nil {
			return fmt.Errorf("reading %s of %s: %w", file, spec, err)
		}
	}
	var packed bytes.Buffer
	z := gzip.NewWriter(&packed)
	if err := errors.Join(json.NewEncoder(z).Encode(pages), z.Close()); err != nil {
		return err
	}
	return os.WriteFile(strings.TrimSuffix(list, ".tsv")+".json.gz", packed.Bytes(), 0o644)
}

// openSite serves a real application or an npm package.
func openSite(ctx context.Context, spec, dir string) (origin string, stop func(), err error) {
	app, err := openApp(spec)
	if err != nil {
		return "", nil, err
	}
	if app != nil {
		return app.URL, app.Close, nil
	}
	root, err := unpack(ctx, spec, dir)
	if err != nil {
		return "", nil, err
	}
	site := serve(root)
	return site.URL, site.Close, nil
}

// unpack fetches a package without its dependencies, and runs none of its scripts.
func unpack(ctx context.Context, spec, dir string) (root string, err error) {
	if err := os.Mkdir(dir, 0o700); err != nil {
		return "", err
	}
	name, err := exec.CommandContext(ctx, "npm", "pack", "--silent", "--ignore-scripts", "--pack-destination", dir, spec).Output()
	if err != nil {
		return "", err
	}
	archive := filepath.Join(dir, strings.TrimSpace(string(name)))
	return dir, exec.CommandContext(ctx, "tar", "xzf", archive, "-C", dir, "--strip-components=1").Run()
}

// serve keeps the pages from loading anything from elsewhere. A file that is not
// in the package is looked for in its dist, which some builds take for the root.
func serve(root string) *httptest.Server {
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:")
		from := root
		if _, err := os.Stat(filepath.Join(root, filepath.Clean("/"+r.URL.Path))); err != nil {
			from = filepath.Join(root, "dist")
		}
		http.FileServer(http.Dir(from)).ServeHTTP(w, r)
	}))
}

type reader struct {
	agent   *core.Agent
	control *core.Control
	seq     uint64
}

// readListed reads a template's file or an application's path. After an application's
// sign-in page, it signs in.
func (r *reader) readListed(ctx context.Context, origin, file, label string) (page, error) {
	if !strings.HasPrefix(file, "/") {
		if err := checkExists(origin + "/" + file); err != nil {
			return page{}, err
		}
		return r.read(ctx, origin+"/"+file, "network_idle")
	}
	read, err := r.read(ctx, origin+file, "load") // one that polls is never idle
	if err == nil && label == "login" {
		err = r.signIn(ctx)
	}
	return read, err
}

// read returns the tree that a navigate leaves, which is what Cortex is given.
func (r *reader) read(ctx context.Context, url, settle string) (page, error) {
	var err error
	for range 3 { // on a busy machine a heavy page can be taken for hung
		_, err = r.agent.Call(ctx, "navigate", map[string]any{"url": url, "settle": settle, "timeout": 90_000})
		if err == nil {
			break
		}
	}
	if err != nil {
		return page{}, err
	}
	var call int64
	var navigation bool
	for {
		events, err := r.control.Events(ctx, r.seq)
		if err != nil {
			return page{}, err
		}
		for _, e := range events {
			r.seq = e.Seq
			if e.Kind == recordings.KindCall {
				navigation = e.Invocation.Tool == "navigate"
			}
			if navigation && e.Kind == recordings.KindReply && e.Reply.Code == "" {
				call = e.Call
			}
			if e.Kind == recordings.KindPage && e.Call == call && e.Page.Tree+e.Page.Nodes != "" {
				tree, err := recordings.ReadTree(ctx, r.control, *e.Page)
				return page{Title: e.Page.Title, Nodes: cortexNodes(tree)}, err
			}
		}
	}
}

// checkExists keeps the server's own error page from being stored under a label.
func checkExists(url string) error {
	answer, err := http.Head(url)
	if err != nil {
		return err
	}
	defer answer.Body.Close()
	if answer.StatusCode != http.StatusOK {
		return errors.New("there is no such file")
	}
	return nil
}

func cortexNodes(tree recordings.Tree) (nodes []cortex.Node) {
	for _, n := range tree.Nodes {
		nodes = append(nodes, cortex.Node{Depth: n.Depth, Role: n.Role, Name: n.Name, States: n.States})
	}
	return nodes
}
