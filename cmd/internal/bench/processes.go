package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// instanceVariable marks an instance's processes, since daemons leave the process tree.
const instanceVariable = "BENCH_INSTANCE"

type process struct {
	pid, parent int
	marked      bool
	browser     bool
}

type processes []process

// procFile is empty for a process that has gone or is not ours to read.
func procFile(pid int, name string) []byte {
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, name))
	return data
}

// parentOf reads /proc/PID/stat, and is false for a process that has ended.
func parentOf(stat []byte) (parent int, alive bool) {
	var state string
	// The name may hold anything, parentheses too.
	_, err := fmt.Sscan(string(stat[bytes.LastIndexByte(stat, ')')+1:]), &state, &parent)
	return parent, err == nil && state != "Z"
}

// processes are those that the instance started, and their descendants.
func (s *instance) processes() processes {
	entries, _ := os.ReadDir("/proc") // measure has checked for Linux
	var all processes
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		if parent, alive := parentOf(procFile(pid, "stat")); alive {
			all = append(all, process{
				pid:    pid,
				parent: parent,
				marked: bytes.Contains(procFile(pid, "environ"), []byte(instanceVariable+"="+s.dir+"\x00")),
			})
		}
	}
	family := all.family()
	for i, p := range family {
		line := string(procFile(p.pid, "cmdline"))
		family[i].browser = slices.ContainsFunc([]string{"--user-data-dir=", "--type=", "crashpad"},
			func(sign string) bool { return strings.Contains(line, sign) })
	}
	return family
}

// family is the marked processes and all below them. Chrome's overwrite their
// environment, so they cannot be found by the mark.
func (all processes) family() processes {
	family := slices.DeleteFunc(slices.Clone(all), func(p process) bool { return !p.marked })
	for i := 0; i < len(family); i++ {
		for _, p := range all {
			if !p.marked && p.parent == family[i].pid {
				family = append(family, p)
			}
		}
	}
	return family
}

func (all processes) withoutBrowser() processes {
	return slices.DeleteFunc(slices.Clone(all), func(p process) bool { return p.browser })
}

// megabytes is the proportional set size, which counts a shared page once.
func (all processes) megabytes() float64 {
	var total float64
	for _, p := range all {
		var kilobytes float64
		_, after, _ := strings.Cut(string(procFile(p.pid, "smaps_rollup")), "\nPss:")
		_, _ = fmt.Sscan(after, &kilobytes) // nothing, if it has gone
		total += kilobytes * 1024 / 1e6
	}
	return total
}

// cpu is the time that the living threads have run. Unlike the ticks in
// /proc/PID/stat, it is exact enough for a process that is nearly idle.
func (all processes) cpu() time.Duration {
	var total time.Duration
	for _, p := range all {
		threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", p.pid)) // none, if it has gone
		for _, thread := range threads {
			var ran time.Duration
			_, _ = fmt.Sscan(string(procFile(p.pid, filepath.Join("task", thread.Name(), "schedstat"))), &ran)
			total += ran
		}
	}
	return total
}

// kill returns once they have gone.
func (all processes) kill() {
	for _, p := range all {
		if found, err := os.FindProcess(p.pid); err == nil {
			_ = found.Kill()
			_ = found.Release()
		}
	}
	eventually(context.Background(), func() bool {
		return !slices.ContainsFunc(all, func(p process) bool {
			_, alive := parentOf(procFile(p.pid, "stat"))
			return alive
		})
	})
}

// machineIsBusy looks at the processors for a moment, while no contestant works.
func machineIsBusy(ctx context.Context) bool {
	ticks := func() (busy, idle float64) {
		stat, _ := os.ReadFile("/proc/stat") // unreadable counts as idle
		var user, nice, system float64
		_, _ = fmt.Sscanf(string(stat), "cpu %g %g %g %g", &user, &nice, &system, &idle)
		return user + nice + system, idle
	}
	busyBefore, idleBefore := ticks()
	pause(ctx, 300*time.Millisecond)
	busy, idle := ticks()
	return busy-busyBefore > (idle-idleBefore)/2
}
