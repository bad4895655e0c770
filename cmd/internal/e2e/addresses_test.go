//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestFilesChromePagesAndTheOwnPortAreForbiddenByEveryWay(t *testing.T) {
	t.Parallel()
	p := startProving(t)
	outside := t.TempDir()
	private := filepath.Join(outside, "private.html")
	if err := os.WriteFile(private, []byte("<h1>For my eyes only</h1>"), 0o600); err != nil {
		t.Fatal(err)
	}
	file, own := "file://"+filepath.ToSlash(private), p.home.Status().URL+"/health"
	for _, address := range []string{
		file, " FILE:" + private, "fi\nle://" + private, "view-source:" + file, "view-source:" + p.url, "filesystem:" + p.url + "/temporary/",
		"chrome://version", "about:version", "about:blank-not", "devtools://devtools/bundled/inspector.html", "chrome-untrusted://print",
		own, strings.Replace(own, "http://127.0.0.1", "localhost", 1),
	} {
		p.agent.Begins("navigate", Args{"url": address}).FailsWith("forbidden", "Nothing was done")
		p.agent.Begins("switch_tab", Args{"url": address}).FailsWith("forbidden")
		p.agent.Begins("batch_evaluate", Args{"urls": []string{address}, "expression": "1"}).FailsWith("forbidden")
		p.agent.Begins("download", Args{"action": "start", "url": address}).FailsWith("forbidden")
	}
	for address, says := range map[string]string{own: "own port", file: "no site may open", "chrome://version": "no site may open"} {
		p.names(p.agent.Begins("navigate", Args{"url": p.redirectTo(address)}), "forbidden", says)
	}
	p.agent.Begins("batch_evaluate", Args{"urls": []string{p.redirectTo(own)}, "expression": "1"}).FailsWith("forbidden", "own port")

	page := p.page("/links", `<a href="`+file+`">File</a> <a href="chrome://version" target=_blank>Version</a>
		<a href="`+own+`">Own</a> <a href="`+own+`" target=_blank>Beside</a>
		<button onclick="document.body.append(Object.assign(new Image(), {src: '`+file+`', onerror() { this.after('Broken') }}))">Picture</button>`)
	p.visits(page)
	p.names(p.clicks("text=File"), "forbidden", "private.html was not opened", "Clicked")
	p.clicks("text=Version").FailsWith("forbidden", "chrome://version", "Clicked")
	p.agent.Calls("click", Args{"target": "text=Picture", "until": "Broken"})
	p.evaluates(`fetch("`+own+`", {mode: "no-cors"}).then(() => "reached", () => "refused")`).Has(`"refused"`, "own port")
	p.names(p.clicks("text=Beside"), "forbidden", "own port", "Clicked")
	p.visits(page)
	p.names(p.clicks("text=Own"), "forbidden", "own port", "Clicked")
	p.agent.Calls("navigate", Args{"action": "back"})
	p.agent.Begins("navigate", Args{"action": "forward"}).FailsWith("forbidden", "own port")

	saved := strings.Fields(p.agent.Calls("storage", Args{"action": "save", "path": "kept.json"}).Text)
	var output string
	for _, word := range saved {
		if strings.Contains(word, "kept.json") {
			output = filepath.Dir(word)
		}
	}
	if err := os.Symlink(outside, filepath.Join(output, "link")); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"../out.png", "a/../../out.png", filepath.Join(outside, "out.png"), "link/out.png"} {
		p.agent.Begins("capture_image", Args{"save": path}).FailsWith("forbidden", "output folder")
		p.agent.Begins("storage", Args{"action": "save", "path": path}).FailsWith("forbidden", "output folder")
	}
	if left, _ := os.ReadDir(outside); len(left) != 1 || strings.Contains(p.agent.Told(), "my eyes") {
		t.Errorf("a file outside was read, or one written: %v", left)
	}

	// A tab that shows a file is closed to the next agent, which may not read files.
	trusted := p.home.Agent("--allow-file")
	trusted.Calls("navigate", Args{"url": file}).Has("For my eyes only")
	trusted.Begins("navigate", Args{"url": "view-source:" + own}).FailsWith("forbidden", "own port")
	trusted.Leaves()
	awaitAgents(t, p.home, 1)
	heir := p.home.Agent()
	heir.Begins("view_page", nil).FailsWith("forbidden", "--allow-file")
	heir.Calls("navigate", Args{"url": page})
	heir.Begins("navigate", Args{"action": "back"}).FailsWith("forbidden", "--allow-file")
	p.ends("forbidden")
}
