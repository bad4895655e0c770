package extension

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coder/websocket"
)

func listen(t *testing.T) (*Relay, Pairing) {
	p, err := Write(t.TempDir(), false)
	if err != nil {
		t.Fatal(err)
	}
	r, err := Listen(p)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.Close() })
	return r, p
}

func TestRelayAdmitsOnlyThePairedExtension(t *testing.T) {
	_, p := listen(t)
	for _, c := range []struct {
		name, origin, host, token string
		want                      int
	}{
		{"a wrong token", origin, "", "wrong", 401},
		{"no token", origin, "", "", 401},
		{"a web page", "http://" + p.address(), "", p.Token, 403},
		{"another extension", "chrome-extension://" + strings.Repeat("a", 32), "", p.Token, 403},
		{"no origin", "", "", p.Token, 403},
		{"a foreign host name", origin, "example.test", p.Token, 403},
		{"the extension", origin, "", p.Token, 101},
		{"a second browser", origin, "", p.Token, 409},
	} {
		//nolint:bodyclose // the library owns the body
		ws, response, err := websocket.Dial(t.Context(), "ws://"+p.address()+"/cdp", &websocket.DialOptions{
			HTTPHeader: http.Header{"Origin": {c.origin}}, Host: c.host, Subprotocols: []string{c.token},
		})
		if response == nil || response.StatusCode != c.want {
			t.Errorf("%s: got %v, want %d", c.name, err, c.want)
		}
		if ws != nil {
			_ = ws.CloseNow()
		}
	}
	if _, err := Listen(p); err == nil || !strings.Contains(err.Error(), "another workbench") {
		t.Errorf("a second relay gave %v", err)
	}
}

func TestOutdatedExtensionIsNamed(t *testing.T) {
	r, p := listen(t)
	req, _ := http.NewRequest(http.MethodPost, "http://"+p.address()+"/probe?protocol=0", nil)
	req.Header.Set("Origin", origin)
	response, err := http.DefaultClient.Do(req)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := r.Accept(ctx); err == nil || !strings.Contains(err.Error(), "reload it") {
		t.Errorf("got %v", err)
	}
}

func TestPairingLastsUntilRenewed(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, pairingFile)
	_ = os.WriteFile(path, []byte(`{"version":1,"port":20001,"token":"SAMPLESAMPLESAMPLE"}`), 0o600)
	if p, err := Write(dir, false); p != (Pairing{1, 20001, "SAMPLESAMPLESAMPLE"}) {
		t.Errorf("got %v, %v", p, err)
	}
	for file, want := range map[string]string{`{"version":1,"port":20001}`: "damaged", `{"version":2}`: "newer"} {
		_ = os.WriteFile(path, []byte(file), 0o600)
		if _, err := Write(dir, false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v", file, err)
		}
	}
	p, err := Write(dir, true)
	if info, _ := os.Stat(path); err != nil || p.Token == "" || info.Mode().Perm() != 0o600 {
		t.Errorf("renewed to %v with mode %v, %v", p, info.Mode(), err)
	}
}

func TestIDFollowsFromTheManifestKey(t *testing.T) {
	var manifest struct{ Key string }
	data, _ := files.ReadFile("files/manifest.json")
	_ = json.Unmarshal(data, &manifest)
	key, _ := base64.StdEncoding.DecodeString(manifest.Key)
	sum := sha256.Sum256(key)
	var id []byte
	for _, b := range sum[:16] {
		id = append(id, 'a'+b>>4, 'a'+b&15)
	}
	if string(id) != ID {
		t.Errorf("the key gives %s", id)
	}
}
