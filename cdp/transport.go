package cdp

import (
	"bufio"
	"context"
	"errors"
	"os"

	"github.com/coder/websocket"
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

func (l *pipeLink) Read() ([]byte, error) {
	message, err := l.reader.ReadBytes(0)
	if err != nil {
		return nil, err
	}
	return message[:len(message)-1], nil
}

func (l *pipeLink) Write(message []byte) error {
	_, err := l.out.Write(append(message, 0))
	return err
}

func (l *pipeLink) Close() error { return errors.Join(l.in.Close(), l.out.Close()) }

// socketLink is a WebSocket to a debugging port.
type socketLink struct{ ws *websocket.Conn }

func (l socketLink) Read() ([]byte, error) {
	_, message, err := l.ws.Read(context.Background())
	return message, err
}

func (l socketLink) Write(message []byte) error {
	return l.ws.Write(context.Background(), websocket.MessageText, message)
}

func (l socketLink) Close() error { return l.ws.CloseNow() }
