package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
)

func serveTotal(t *testing.T, button string, total int) string {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><h1>Basket</h1><input aria-label=Item id=item><input aria-label=Password type=password>
			<button onclick="out.textContent = item.value + ' costs %d'">%s</button><p id=out></p>`, total, button)
	}))
	t.Cleanup(func() { _ = server.Config.Close() })
	return server.URL
}

func (h *Home) file(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(h.WorkDir, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func (h *Home) saves(t *testing.T, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(h.WorkDir, name), []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestRecordSaysAtOnceThatItCouldNotSave(t *testing.T) {
	t.Parallel()
	h := NewHome(t)
	h.exits(t, 2, "record http://127.0.0.1:1", "name the flow to write")
	h.exits(t, 2, "record http://127.0.0.1:1 -o nowhere/a.flow.yaml", "cannot write nowhere/a.flow.yaml")
}
