//go:build full

package gate_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"testing"

	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/core/internal/testkit"
)

// It measures what the whole process allocates, so it does not run in parallel.
func TestAGigabyteGoesThroughRulesInBoundedMemory(t *testing.T) {
	const fileSize = 1 << 30
	const bufferSize = 200 << 20
	const mostAllocated = 64 << 20
	folder := t.TempDir()
	file, err := os.Create(filepath.Join(folder, "large.bin"))
	testkit.Succeeds(t, err)
	testkit.Succeeds(t, file.Truncate(fileSize))
	testkit.Succeeds(t, file.Close())

	bench := testkit.Open(t, core.Options{Ask: "risky", Rules: []string{"deny method:DELETE", "allow risk:script,upload"}})
	s := uploading(t, bench, core.AgentOptions{Grants: core.Grants{UploadDirs: []string{folder}}})
	s.agent.Must("file_upload", `{"target":"#file","paths":["large.bin"]}`)
	send := func(body string, size int) {
		t.Helper()
		s.agent.Eval(`void (window.sending = put("/up/large", ` + body + `))`)
		// On a busy machine it takes longer than a test gives one call.
		for range 4 {
			if _, err := s.agent.Call("evaluate", `{"expression":"sending","timeout":50000}`); err == nil {
				break
			}
		}
		s.agent.Must("evaluate", `{"expression":"sending"}`).Has(strconv.Itoa(size))
	}

	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	send("file.files[0]", fileSize)
	send(fmt.Sprintf("new Uint8Array(%d)", bufferSize), bufferSize)
	runtime.ReadMemStats(&after)
	allocated := after.TotalAlloc - before.TotalAlloc
	t.Logf("allocated %d KiB", allocated>>10)
	if allocated > mostAllocated {
		t.Errorf("the uploads made the workbench allocate %d MiB", allocated>>20)
	}
}
