// Package realapps runs real web applications for tests, on loopback and with
// the same data each time. Tests that use it belong behind the build tag `full`
// or `apps`; docs/testing.md says what must be installed.
package realapps

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
	"testing"
	"time"
)

// User and Password sign in to every application.
const (
	User     = "alice"
	Password = "Tyre-wall-2718"
)

// Kind is an application that can be started.
type Kind struct {
	Name string
	// install fills the data folder. It may start the application to do so.
	install func(*App) error
	// server returns the command that serves the data folder at the backend address.
	server func(*App) (*exec.Cmd, error)
	// health is a path that answers 200 once it is up.
	health string
}

// Kinds lists them all.
var Kinds = []Kind{Gitea, Django, Syncthing}

// App is a running application, behind a proxy that keeps its address across resets.
type App struct {
	// URL is its origin.
	URL string

	kind    Kind
	dir     string
	front   *httptest.Server
	server  *exec.Cmd
	exited  chan struct{}
	traffic traffic

	mu      sync.Mutex
	backend string
	fault   *Fault
}

// Start runs an application for as long as the test.
func Start(t testing.TB, kind Kind) *App {
	t.Helper()
	app, err := Open(kind)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(app.Close)
	return app
}

// Open runs an application until it is closed.
func Open(kind Kind) (*App, error) {
	dir, err := os.MkdirTemp("", "pitwall-"+kind.Name+"-")
	if err != nil {
		return nil, err
	}
	app := &App{kind: kind, dir: dir}
	app.front = httptest.NewServer(app.proxy())
	app.URL = app.front.URL
	if err := app.install(); err != nil {
		app.Close()
		return nil, fmt.Errorf("%s: %w", kind.Name, err)
	}
	return app, nil
}

func (a *App) install() error {
	if err := errors.Join(os.Mkdir(a.data(), 0o700), handOver(a.dir), handOver(a.data())); err != nil {
		return err
	}
	if err := a.kind.install(a); err != nil {
		return err
	}
	a.stop()
	if err := run(exec.Command("cp", "-Rp", a.data(), a.pristine())); err != nil {
		return err
	}
	return a.start()
}

// Reset restarts the application with the data that it began with, and with no fault.
func (a *App) Reset() error {
	a.Plant(nil)
	a.stop()
	if err := os.RemoveAll(a.data()); err != nil {
		return err
	}
	if err := run(exec.Command("cp", "-Rp", a.pristine(), a.data())); err != nil {
		return err
	}
	return a.start()
}

// Close stops the application and removes its data.
func (a *App) Close() {
	a.stop()
	a.front.CloseClientConnections()
	a.front.Close()
	_ = os.RemoveAll(a.dir) // it is a temporary folder
}

func (a *App) data() string     { return filepath.Join(a.dir, "data") }
func (a *App) pristine() string { return filepath.Join(a.dir, "pristine") }
func (a *App) log() string      { return filepath.Join(a.dir, "server.log") }

// address is where the application itself listens.
func (a *App) address() string {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.backend
}

func (a *App) start() error {
	address, err := freeAddress()
	if err != nil {
		return err
	}
	a.mu.Lock()
	a.backend = address
	a.mu.Unlock()
	server, err := a.kind.server(a)
	if err != nil {
		return err
	}
	log, err := os.Create(a.log())
	if err != nil {
		return err
	}
	defer log.Close()
	server.Stdout = log
	server.Stderr = log
	if err := server.Start(); err != nil {
		return err
	}
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		_ = server.Wait() // its log says why it ended
	}()
	a.server = server
	a.exited = exited
	return a.awaitHealth()
}

func (a *App) awaitHealth() error {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	for !a.healthy(ctx) {
		select {
		case <-time.After(50 * time.Millisecond):
			continue
		case <-a.exited:
		case <-ctx.Done():
		}
		log, _ := os.ReadFile(a.log()) // the error stands without it
		return fmt.Errorf("it did not come up:\n%s", log)
	}
	return nil
}

func (a *App) healthy(ctx context.Context) bool {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, a.URL+a.kind.health, nil)
	if err != nil {
		return false
	}
	response, err := a.front.Client().Do(request)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode == http.StatusOK
}

func (a *App) stop() {
	if a.server == nil {
		return
	}
	_ = a.server.Process.Signal(syscall.SIGTERM) // it may have ended already
	select {
	case <-a.exited:
	case <-time.After(10 * time.Second):
		_ = a.server.Process.Kill() // likewise
		<-a.exited
	}
	a.server = nil
}

// command runs a program in the data folder, with nothing of the user's environment.
func (a *App) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = a.data()
	cmd.Env = []string{"HOME=" + a.data(), "PATH=" + filepath.Dir(program) + ":/usr/bin:/bin", "LANG=C.UTF-8", "TZ=UTC"}
	dropRoot(cmd)
	return cmd
}

// write puts a file in the data folder.
func (a *App) write(name, content string) error {
	path := filepath.Join(a.data(), name)
	return errors.Join(os.WriteFile(path, []byte(content), 0o600), handOver(path))
}

// find returns the real path of a program, beside which are the programs that it needs.
func find(program string) (string, error) {
	path, err := exec.LookPath(program)
	if err != nil {
		return "", fmt.Errorf("%w; docs/testing.md says how to install it", err)
	}
	return filepath.EvalSymlinks(path)
}

func run(cmd *exec.Cmd) error {
	out, err := cmd.CombinedOutput()
	if err != nil {
		return fmt.Errorf("%v: %w\n%s", cmd.Args, err, out)
	}
	return nil
}
