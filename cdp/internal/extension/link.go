package extension

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/coder/websocket"

	"github.com/pitwall-dev/pitwall/cdp/internal/message"
)

// Link carries CDP messages to and from the extension. It adds the one thing
// that an extension cannot do: put a download where it was asked for.
type Link struct {
	ws    *websocket.Conn
	moves sync.WaitGroup

	mu          sync.Mutex
	downloadDir string
	closed      bool
}

// Read returns the next CDP message.
func (l *Link) Read() ([]byte, error) {
	for {
		_, r, err := l.ws.Reader(context.Background())
		if err != nil {
			return nil, err
		}
		data, err := message.Read(r, message.Limit)
		if err != nil || !bytes.HasPrefix(data, []byte(`{"method":"Relay.collect"`)) {
			return data, err
		}
		var m struct{ Params struct{ GUID, Path string } }
		if err := json.Unmarshal(data, &m); err != nil {
			return nil, err
		}
		l.mu.Lock()
		if dir := l.downloadDir; !l.closed {
			l.moves.Go(func() { l.collect(m.Params.GUID, m.Params.Path, dir) })
		}
		l.mu.Unlock()
	}
}

// Write sends a CDP command.
func (l *Link) Write(data []byte) error {
	if bytes.Contains(data[:min(len(data), 80)], []byte(`"method":"Browser.setDownloadBehavior"`)) {
		var m struct{ Params struct{ DownloadPath string } }
		if err := json.Unmarshal(data, &m); err != nil {
			return err
		}
		l.mu.Lock()
		l.downloadDir = m.Params.DownloadPath
		l.mu.Unlock()
	}
	return l.ws.Write(context.Background(), websocket.MessageText, data)
}

// Close drops the connection, upon which the extension lets go of every tab.
func (l *Link) Close() error {
	l.mu.Lock()
	l.closed = true
	l.mu.Unlock()
	err := l.ws.CloseNow()
	l.moves.Wait()
	return err
}

func (l *Link) collect(guid, path, dir string) {
	moved := dir != "" && filepath.IsLocal(guid) && !strings.ContainsAny(guid, `/\`) && move(path, filepath.Join(dir, guid)) == nil
	data, _ := json.Marshal(map[string]any{"method": "Relay.collected", "params": map[string]any{"guid": guid, "moved": moved}})
	_ = l.Write(data) // Read reports a lost connection
}

func move(from, to string) error {
	if info, err := os.Lstat(from); err != nil || !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a file", from)
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	if os.Rename(from, to) == nil {
		return nil
	}
	// The two are on different file systems.
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	out, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return errors.Join(err, in.Close())
	}
	_, err = io.Copy(out, in)
	if err = errors.Join(err, in.Close(), out.Close()); err != nil {
		return errors.Join(err, os.Remove(to))
	}
	return os.Remove(from)
}
