package wrap

import (
	"bufio"
	"bytes"
	"io"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// The codes of JSON-RPC.
const (
	invalidRequest = -32600
	invalidParams  = -32602
)

type raw = jsontext.Value

// message is a request, a response or a notification.
type message struct {
	Version string `json:"jsonrpc"`
	ID      raw    `json:"id,omitzero"`
	Method  string `json:"method,omitzero"`
	Params  raw    `json:"params,omitzero"`
	Result  raw    `json:"result,omitzero"`
	Error   raw    `json:"error,omitzero"`
}

// decode refuses a name that is there twice, so the server reads what the gate has read.
func decode(data []byte, into any) error {
	return json.Unmarshal(data, into, jsontext.AllowInvalidUTF8(true))
}

func encode(value any) raw {
	data, _ := json.Marshal(value, jsontext.AllowInvalidUTF8(true), json.Deterministic(true)) // it was read from JSON
	return data
}

func readMessage(line []byte) (m message, err error) {
	err = decode(line, &m)
	return m, err
}

func failure(id raw, code int, text string) message {
	if id == nil {
		id = raw("null")
	}
	return message{ID: id, Error: encode(map[string]any{"code": code, "message": text})}
}

// lines writes whole messages, for any number of writers.
type lines struct {
	mu sync.Mutex
	to io.Writer
}

func (l *lines) send(m message) {
	m.Version = "2.0"
	l.write(encode(m))
}

func (l *lines) write(line []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	_, _ = l.to.Write(append(line, '\n')) // the reader of the other direction notices an end
}

// eachLine reads lines of any length until the input ends.
func eachLine(in io.Reader, take func(line []byte)) {
	reader := bufio.NewReader(in)
	for {
		line, err := reader.ReadBytes('\n')
		if line = bytes.TrimSpace(line); len(line) > 0 {
			take(line)
		}
		if err != nil {
			return
		}
	}
}
