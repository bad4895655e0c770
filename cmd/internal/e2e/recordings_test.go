package e2e

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/pitwall-dev/pitwall/cmd/internal/shop"
	"github.com/pitwall-dev/pitwall/recordings"
)

// holdsNo checks every file under a folder, inside zips and blobs too, for the
// secrets in any of their encodings. It returns how many it read.
func holdsNo(t *testing.T, files fs.FS, secrets ...string) (read int) {
	t.Helper()
	err := fs.WalkDir(files, ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || !d.Type().IsRegular() {
			return err
		}
		data, err := fs.ReadFile(files, name)
		if err != nil {
			return err
		}
		switch read++; filepath.Ext(name) {
		case ".zip":
			z, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
			if err == nil {
				read += holdsNo(t, z, secrets...)
			}
			return err
		case ".zst":
			dec, _ := zstd.NewReader(bytes.NewReader(data))
			defer dec.Close()
			data, err = io.ReadAll(dec)
		}
		for _, secret := range secrets {
			forms := []string{secret, url.QueryEscape(secret), url.PathEscape(secret)}
			for shift := range 3 {
				encoded := base64.StdEncoding.EncodeToString([]byte(secret[shift:]))
				forms = append(forms, encoded[:len(encoded)-4])
			}
			for _, form := range forms {
				if bytes.Contains(data, []byte(form)) {
					t.Errorf("%s holds %q", name, form)
				}
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return read
}

func TestNoPasswordIsStoredOrExported(t *testing.T) {
	t.Parallel()
	const humans, scripts = "typed by/the+human 7", "kept-in-the-page-9"
	home := NewHome(t)
	site, agent, human := home.Start()
	agent.Calls("navigate", Args{"url": site.URL + "/login"})
	human.Sees("navigate")
	human.Presses(":", CtrlU, `type {"target":"#password","text":"`+humans+`"}`, Enter)
	human.Sees(`type textbox "Password"`)
	agent.Calls("evaluate", Args{"expression": `fetch("/login", {method: "POST", headers: {"X-Echo": btoa("u:" + password.value)},
		body: JSON.stringify({password: "kept-in-" + "the-page-9", note: "was " + password.value})}).then(() => console.log(encodeURIComponent(password.value)))`})
	if body := site.ReceivedOne("POST /login"); !strings.Contains(body, humans) || !strings.Contains(body, scripts) {
		t.Fatalf("the shop received %s", body)
	}
	agent.SignsIn(site)
	agent.Leaves()
	home.Must("stop")

	for _, format := range recordings.Formats() {
		home.Must("export", "last", "-o", "run"+recordings.FileExtension(format))
	}
	for _, dir := range []string{home.Dir, home.WorkDir} {
		if read := holdsNo(t, os.DirFS(dir), shop.Password, humans, scripts); read < 8 {
			t.Errorf("only %d files in %s", read, dir)
		}
	}
}
