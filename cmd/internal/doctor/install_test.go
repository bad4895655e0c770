package doctor

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestInstallCommands(t *testing.T) {
	has := func(programs ...string) func(string) bool {
		return func(p string) bool { return slices.Contains(programs, p) }
	}
	for want, m := range map[string]machine{
		"[apt-get update env DEBIAN":     {os: "linux", root: true, has: has("apt-get", "sudo")},
		"[sudo dnf install -y chromium]": {os: "linux", has: has("dnf", "sudo")},
		"[sudo snap install chromium]":   {os: "linux", ubuntu: true, has: has("apt-get", "snap", "sudo")},
		"As root, run: apk add chromium": {os: "linux", has: has("apk")},
		"[brew install":                  {os: "darwin", has: has("brew")},
		"no package manager":             {os: "windows", has: has()},
	} {
		if got := fmt.Sprint(m.installCommands()); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
