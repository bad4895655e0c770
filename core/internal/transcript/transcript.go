// Package transcript finds what a model was asked, and what it said, in the files
// that Claude Code and Codex keep of their conversations. Neither format is documented,
// so whatever is not understood is skipped.
package transcript

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pitwall-dev/pitwall/recordings"
)

const (
	// A client writes its transcript a little after it makes a call.
	firstPause = 100 * time.Millisecond
	patience   = 10 * time.Second
	// A transcript is looked for among the few that were written lately, at their ends.
	recent       = 10 * time.Minute
	mostSearched = 8
	searchedTail = 2 << 20
	// readTail is how far back a long conversation is read at first.
	readTail = 32 << 20
)

// Call is a client's own name for a tool call.
type Call struct {
	ID string `json:"id"`
	// Thread names Codex's conversation. It is empty for Claude Code.
	Thread string `json:"thread,omitempty"`
}

// Homes are the folders in which the clients keep their files.
type Homes struct{ Claude, Codex string }

// UsersHomes returns those of the user that Pitwall runs as.
func UsersHomes() Homes {
	home, _ := os.UserHomeDir() // without one, nothing is found
	return Homes{
		Claude: cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude")),
		Codex:  cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex")),
	}
}

// Follower reads the conversation of one agent as it grows. It is safe for concurrent use.
type Follower struct {
	Homes Homes

	mu      sync.Mutex
	current *file
}

// file is a transcript, as far as it has been read.
type file struct {
	path   string
	offset int64
	conversation
	parse func(*conversation, []byte)
}

// Await returns what led to a call, once the client has written it. It looks one last
// time when ctx ends.
func (f *Follower) Await(ctx context.Context, call Call) (recordings.Thought, bool) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for pause := firstPause; ; pause *= 2 {
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
		turn, found := f.look(call)
		if found && turn.counted || ctx.Err() != nil {
			return turn.Thought, found
		}
	}
}

func (f *Follower) look(call Call) (turn, bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.current != nil {
		f.current.read()
	}
	if f.current == nil || f.current.calls[call.ID] == nil {
		// The call may be a subagent's, or the user may have begun another conversation.
		other := f.find(call)
		if other == nil {
			return turn{}, false
		}
		f.current = other
		other.read()
	}
	found := f.current.calls[call.ID]
	if found == nil {
		return turn{}, false
	}
	return *found, true
}

// find returns the transcript that has a call in it, unless that is the current one.
func (f *Follower) find(call Call) *file {
	home := f.Homes.Claude
	patterns := []string{"projects/*/*.jsonl", "projects/*/*/subagents/*.jsonl"}
	parse := parseClaude
	if call.Thread != "" {
		home = f.Homes.Codex
		patterns = []string{"sessions/*/*/*/*.jsonl"}
		parse = parseCodex
	}
	var paths []string
	for _, pattern := range patterns {
		matches, _ := fs.Glob(os.DirFS(home), pattern) // the patterns are valid
		for _, match := range matches {
			if strings.Contains(match, call.Thread) {
				paths = append(paths, filepath.Join(home, match))
			}
		}
	}
	for _, path := range latest(paths) {
		if !bytes.Contains(tailOf(path), []byte(`"`+call.ID+`"`)) {
			continue
		}
		if f.current != nil && f.current.path == path {
			return nil
		}
		return &file{path: path, parse: parse}
	}
	return nil
}

// latest keeps the few regular files that were written lately, newest first.
func latest(paths []string) []string {
	written := map[string]time.Time{}
	paths = slices.DeleteFunc(paths, func(path string) bool {
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() {
			return true
		}
		written[path] = info.ModTime()
		return time.Since(info.ModTime()) > recent
	})
	slices.SortFunc(paths, func(a, b string) int { return written[b].Compare(written[a]) })
	return paths[:min(len(paths), mostSearched)]
}

// openFrom opens a file at an offset, or where only so many bytes are left if that is later.
func openFrom(path string, offset, mostLeft int64) (opened *os.File, at int64, err error) {
	opened, err = os.Open(path)
	if err != nil {
		return nil, 0, err
	}
	size, err := opened.Seek(0, io.SeekEnd)
	if err == nil {
		at, err = opened.Seek(max(offset, size-mostLeft), io.SeekStart)
	}
	if err != nil {
		opened.Close()
	}
	return opened, at, err
}

func tailOf(path string) []byte {
	opened, _, err := openFrom(path, 0, searchedTail)
	if err != nil {
		return nil
	}
	defer opened.Close()
	tail, _ := io.ReadAll(opened) // what was read will do
	return tail
}

// read takes in the whole lines that have been added.
func (f *file) read() {
	opened, at, err := openFrom(f.path, f.offset, readTail)
	if err != nil {
		return
	}
	defer opened.Close()
	f.offset = at
	for lines := bufio.NewReader(opened); ; {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return
		}
		f.offset += int64(len(line))
		f.parse(&f.conversation, line)
	}
}
