package cdp

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"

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
	return readMessage(l.reader, maxMessage)
}

// maxMessage bounds what a page can make Pitwall hold, with one huge string.
const maxMessage = 128 << 20

// readMessage reads up to a zero byte, and keeps no more than limit.
func readMessage(r *bufio.Reader, limit int) ([]byte, error) {
	var message []byte
	for size := 0; ; {
		part, err := r.ReadSlice(0)
		if size += len(part); size <= limit || message == nil {
			message = append(message, part...)
		}
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
		case err != nil:
			return nil, err
		case size > limit:
			return oversized(message, limit), nil
		default:
			return message[:size-1], nil
		}
	}
}

var answerID = regexp.MustCompile(`^\{"id":\d+`)

// oversized stands in for a message of which only the start was kept: a refusal
// for an answer, and nothing for an event.
func oversized(start []byte, limit int) []byte {
	id := answerID.Find(start)
	if id == nil {
		return nil
	}
	return fmt.Appendf(nil, `%s,"error":{"message":"too_large: The browser's answer is over %d MiB. Ask for less at a time."}}`, id, limit>>20)
}

func (l *pipeLink) Write(message []byte) error {
	_, err := l.out.Write(append(message, 0))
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
	message, err := io.ReadAll(io.LimitReader(r, maxMessage+1))
	if err == nil && len(message) > maxMessage {
		_, err = io.Copy(io.Discard, r)
		message = oversized(message, maxMessage)
	}
	return message, err
}

func (l socketLink) Write(message []byte) error {
	return l.ws.Write(context.Background(), websocket.MessageText, message)
}

func (l socketLink) Close() error { return l.ws.CloseNow() }
