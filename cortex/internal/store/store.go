// Package store is Cortex's files. Any number of processes may use one folder.
package store

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/pitwall-dev/pitwall/cortex/internal/merkle"
)

const (
	// Version is the format of every file in the store.
	Version = 1
	// Life is how long an entry counts and is kept.
	Life = 30 * 24 * time.Hour
	// MinCalls is the length of the shortest run.
	MinCalls = 2
	// MaxCalls is the length of the longest.
	MaxCalls = 20

	maxEntries = 2000

	patternsFile = "patterns.jsonl"
	headFile     = "tree-head.json"
	// nextHeadFile is the head of a write under way. With it the store is whole at
	// whichever moment the writer dies.
	nextHeadFile = "tree-head.next"
	frictionFile = "friction.json"
	lockFile     = "lock"
	asidePrefix  = "damaged-"
)

// ErrDamaged is the cause when the entries do not match their head.
var ErrDamaged = errors.New("the store is damaged")

// Entry is one run of calls. Pages holds the type of the page after each.
type Entry struct {
	Version int       `json:"v"`
	Time    time.Time `json:"time"`
	Pages   []string  `json:"pages"`
	Tools   []string  `json:"tools"`
	// Hash is equal for runs with the same pages and tools.
	Hash string `json:"hash"`
}

// NewEntry makes the entry of a run that ended now.
func NewEntry(pages, tools []string) Entry {
	return Entry{
		Version: Version,
		Time:    time.Now().UTC().Truncate(time.Second),
		Pages:   pages,
		Tools:   tools,
		Hash:    hashOf(pages, tools),
	}
}

func hashOf(pages, tools []string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(pages, ",")+";"+strings.Join(tools, ","))))
}

// Expired is true of an entry that no longer counts.
func (e Entry) Expired() bool { return time.Since(e.Time) >= Life }

var nameForm = regexp.MustCompile(`^[a-z_]{1,40}$`)

// IsName is true of what may be stored as a page type or tool: never free text.
func IsName(name string) bool { return nameForm.MatchString(name) }

func (e Entry) valid() bool {
	calls := len(e.Tools)
	if calls != len(e.Pages) || calls < MinCalls || calls > MaxCalls {
		return false
	}
	for _, name := range slices.Concat(e.Pages, e.Tools) {
		if !IsName(name) {
			return false
		}
	}
	return e.Version == Version && e.Hash == hashOf(e.Pages, e.Tools)
}

// Head is the root of the Merkle tree whose leaves are the lines of the entries.
type Head struct {
	Version int    `json:"v"`
	Size    int    `json:"size"`
	Root    string `json:"root"`
}

func headOf(lines [][]byte) Head {
	return Head{Version: Version, Size: len(lines), Root: fmt.Sprintf("%x", merkle.Root(lines))}
}

// Store is a folder and what was last read from it. It is for one goroutine.
type Store struct {
	Dir     string
	Entries []Entry
	Head    Head
	lines   [][]byte
}

func (s *Store) path(name string) string { return filepath.Join(s.Dir, name) }

// locked runs work while no other process writes. A reader creates nothing: with
// no lock file, nobody has written yet.
func (s *Store) locked(ctx context.Context, writes bool, work func() error) error {
	if writes {
		if err := os.MkdirAll(s.Dir, 0o700); err != nil {
			return err
		}
	} else if !s.hasLockFile() {
		// The first writer may begin meanwhile, and then the read is made again.
		if err := work(); !s.hasLockFile() {
			return err
		}
	}
	lock := flock.New(s.path(lockFile))
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return fmt.Errorf("locking %s: %w", s.Dir, err)
	}
	defer lock.Close()
	return work()
}

func (s *Store) hasLockFile() bool {
	_, err := os.Stat(s.path(lockFile))
	return err == nil
}

// Load reads and verifies the store, and changes nothing in it.
func (s *Store) Load(ctx context.Context) error { return s.locked(ctx, false, s.load) }

func (s *Store) load() error {
	data, err := os.ReadFile(s.path(patternsFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	var lines [][]byte
	for line := range bytes.Lines(data) {
		lines = append(lines, bytes.TrimSuffix(line, []byte("\n")))
	}
	actual := headOf(lines)
	if err := s.checkHead(actual); err != nil || actual == s.Head {
		return err
	}
	entries := make([]Entry, len(lines))
	for i, line := range lines {
		if json.Unmarshal(line, &entries[i]) != nil || !entries[i].valid() {
			return fmt.Errorf("%w: line %d of %s is not an entry", ErrDamaged, i+1, patternsFile)
		}
	}
	s.Entries = entries
	s.Head = actual
	s.lines = lines
	return nil
}

func (s *Store) checkHead(actual Head) error {
	var head, next Head
	found, err := s.readJSON(headFile, &head)
	_, _ = s.readJSON(nextHeadFile, &next) // seldom there
	switch {
	case head.Version > Version:
		return fmt.Errorf("%s has format %d, from a newer Pitwall; this one reads format %d", s.path(headFile), head.Version, Version)
	case err != nil:
		return err
	case head == actual, next == actual, !found && actual.Size == 0:
		return nil
	case !found:
		return fmt.Errorf("%w: %s is missing", ErrDamaged, headFile)
	case head.Size != actual.Size:
		return fmt.Errorf("%w: %s has %d entries and %s says %d", ErrDamaged, patternsFile, actual.Size, headFile, head.Size)
	}
	return fmt.Errorf("%w: the entries in %s do not hash to the root in %s", ErrDamaged, patternsFile, headFile)
}

func (s *Store) readJSON(name string, into any) (found bool, err error) {
	data, err := os.ReadFile(s.path(name))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return false, nil
	case err == nil && json.Unmarshal(data, into) != nil:
		return true, fmt.Errorf("%w: %s cannot be read", ErrDamaged, name)
	}
	return true, err
}

// Add appends entries and drops those that have expired. It first sets a damaged
// store aside, and then returns a warning that says so.
func (s *Store) Add(ctx context.Context, entries []Entry) (warning string, err error) {
	err = s.locked(ctx, true, func() error {
		err := s.load()
		if errors.Is(err, ErrDamaged) {
			warning, err = s.setAside(err)
		}
		if err != nil || len(entries) == 0 {
			return err
		}
		return s.write(entries)
	})
	return warning, err
}

func (s *Store) setAside(cause error) (warning string, err error) {
	aside, err := os.MkdirTemp(s.Dir, asidePrefix+time.Now().UTC().Format("20060102-"))
	if err != nil {
		return "", errors.Join(cause, err)
	}
	for _, name := range []string{patternsFile, headFile, nextHeadFile} {
		if err := os.Rename(s.path(name), filepath.Join(aside, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", errors.Join(cause, err)
		}
	}
	*s = Store{Dir: s.Dir}
	return fmt.Sprintf("%v. It was set aside in %s, and learning starts afresh.", cause, aside), nil
}

func (s *Store) write(added []Entry) error {
	var entries []Entry
	var lines [][]byte
	for i, e := range s.Entries {
		if !e.Expired() {
			entries = append(entries, e)
			lines = append(lines, s.lines[i])
		}
	}
	for _, e := range added {
		entries = append(entries, e)
		lines = append(lines, encode(e))
	}
	extra := max(len(lines)-maxEntries, 0)
	entries = entries[extra:]
	lines = lines[extra:]
	head := headOf(lines)
	// An earlier writer may have died with only its next head matching the entries.
	var unfinished Head
	if found, _ := s.readJSON(nextHeadFile, &unfinished); found && unfinished == s.Head {
		if err := os.Rename(s.path(nextHeadFile), s.path(headFile)); err != nil {
			return err
		}
	}
	if err := s.replace(nextHeadFile, encode(head)); err != nil {
		return err
	}
	if err := s.replace(patternsFile, bytes.Join(lines, []byte("\n"))); err != nil {
		return err
	}
	s.Entries = entries
	s.Head = head
	s.lines = lines
	return os.Rename(s.path(nextHeadFile), s.path(headFile))
}

func (s *Store) replace(name string, data []byte) error {
	temporary := s.path(name + ".tmp")
	if err := os.WriteFile(temporary, append(data, '\n'), 0o600); err != nil {
		return err
	}
	return os.Rename(temporary, s.path(name))
}

func encode(v any) []byte {
	data, _ := json.Marshal(v) // strings, numbers and a time of today
	return data
}

type frictionLog struct {
	Version int            `json:"v"`
	Counts  map[string]int `json:"counts"`
}

// Friction returns the counters of the friction log. They are not under the
// Merkle tree, and start again from zero if they cannot be read.
func (s *Store) Friction() map[string]int {
	var log frictionLog
	if _, err := s.readJSON(frictionFile, &log); err != nil || log.Version != Version || log.Counts == nil {
		return map[string]int{}
	}
	return log.Counts
}

// Count adds one to the counter of each of kinds.
func (s *Store) Count(ctx context.Context, kinds []string) error {
	return s.locked(ctx, true, func() error {
		counts := s.Friction()
		for _, kind := range kinds {
			counts[kind]++
		}
		return s.replace(frictionFile, encode(frictionLog{Version: Version, Counts: counts}))
	})
}

// Reset removes the store's own files, and the stores that were set aside.
func (s *Store) Reset(ctx context.Context) error {
	if _, err := os.Stat(s.Dir); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return s.locked(ctx, true, func() error {
		files, err := os.ReadDir(s.Dir)
		for _, f := range files {
			name := strings.TrimSuffix(f.Name(), ".tmp")
			if strings.HasPrefix(name, asidePrefix) || slices.Contains([]string{patternsFile, headFile, nextHeadFile, frictionFile}, name) {
				err = errors.Join(err, os.RemoveAll(s.path(f.Name())))
			}
		}
		return err
	})
}
