package cdp

import (
	"bufio"
	"context"
	"errors"
	"os"

	"github.com/coder/websocket"

	"github.com/pitwall-dev/pitwall/cdp/internal/message"
)

// pipeLink is Chrome's --remote-debugging-pipe: messages end with a zero byte.
type pipeLink struct {
	in, out *os.File
	reader  *bufio.Reader
}

// newPipeLink also returns the child's ends, its descriptors 3 and 4.
func newPipeLink() (*pipeLink, []*os.File, error) {
	childIn, out, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	in, childOut, err := os.Pipe()
	if err != nil {
		return nil, nil, errors.Join(err, childIn.Close(), out.Close())
	}
	return &pipeLink{in: in, out: out, reader: bufio.NewReaderSize(in, 1<<16)}, []*os.File{childIn, childOut}, nil
}

func (l *pipeLink) Read() ([]byte, error) { return message.ReadDelimited(l.reader, message.Limit) }

func (l *pipeLink) Write(data []byte) error {
	_, err := l.out.Write(append(data, 0))
	return err
}

func (l *pipeLink) Close() error { return errors.Join(l.in.Close(), l.out.Close()) }

// socketLink is a WebSocket to a debugging port.
type socketLink struct{ ws *websocket.Conn }

func (l socketLink) Read() ([]byte, error) {
	_, r, err := l.ws.Reader(context.Background())
	if err != nil {
		return nil, err
	}
	return message.Read(r, message.Limit)
}

func (l socketLink) Write(data []byte) error {
	return l.ws.Write(context.Background(), websocket.MessageText, data)
}

func (l socketLink) Close() error { return l.ws.CloseNow() }
