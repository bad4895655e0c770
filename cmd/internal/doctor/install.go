package doctor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
)

// machine is what decides how Chromium is installed.
type machine struct {
	os     string
	root   bool
	ubuntu bool
	has    func(program string) bool
}

// installCommands returns the commands that install a browser, in order.
func (m machine) installCommands() ([]string, error) {
	var commands []string
	switch {
	case m.os == "darwin" && m.has("brew"):
		// Homebrew's Chromium is unsigned, and macOS refuses to start it.
		return []string{"brew install --cask google-chrome"}, nil
	case m.os == "windows" && m.has("winget"):
		return []string{"winget install --exact --id Google.Chrome"}, nil
	case m.ubuntu && m.has("snap"):
		commands = []string{"snap install chromium"}
	case m.ubuntu:
		return nil, errors.New("on Ubuntu, Chromium comes only as a snap, and snap is not installed. Install Chrome's .deb from https://www.google.com/chrome")
	case m.has("apt-get"):
		commands = []string{"apt-get update", "env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends chromium fonts-liberation"}
	case m.has("dnf"):
		commands = []string{"dnf install -y chromium"}
	case m.has("pacman"):
		commands = []string{"pacman -S --needed --noconfirm chromium"}
	case m.has("zypper"):
		commands = []string{"zypper --non-interactive install chromium"}
	case m.has("apk"):
		commands = []string{"apk add chromium"}
	default:
		return nil, errors.New("found no package manager to install Chromium with. Install Chrome from https://www.google.com/chrome")
	}
	if m.root {
		return commands, nil
	}
	if !m.has("sudo") {
		return nil, fmt.Errorf("installing Chromium needs root, and there is no sudo. As root, run: %s", strings.Join(commands, " && "))
	}
	for i := range commands {
		commands[i] = "sudo " + commands[i]
	}
	return commands, nil
}

func install(ctx context.Context, out io.Writer) error {
	release, _ := os.ReadFile("/etc/os-release") // missing anywhere but on Linux
	commands, err := machine{
		os:     runtime.GOOS,
		root:   os.Geteuid() == 0,
		ubuntu: strings.Contains("\n"+string(release), "\nID=ubuntu"),
		has: func(program string) bool {
			_, err := exec.LookPath(program)
			return err == nil
		},
	}.installCommands()
	if err != nil {
		return err
	}
	for _, command := range commands {
		fmt.Fprintln(out, "$", command)
		words := strings.Fields(command)
		cmd := exec.CommandContext(ctx, words[0], words[1:]...)
		cmd.Stdin = os.Stdin
		cmd.Stdout = out
		cmd.Stderr = out
		// One broken repository fails an update, yet the install may still work.
		if err := cmd.Run(); err != nil && command == commands[len(commands)-1] {
			return fmt.Errorf("`%s` failed (%w). Run it yourself, or install Chrome from https://www.google.com/chrome", command, err)
		}
	}
	return nil
}
