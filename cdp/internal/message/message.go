// Package message reads CDP messages in bounded memory. A page decides how large
// some of them are: a request's body and a logged string are sent whole.
package message

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
)

// Limit is the size of the largest message that is read whole.
const Limit = 128 << 20

var answerID = regexp.MustCompile(`^\{"id":\d+`)

// Read reads one message to its end. An answer over the limit becomes a refusal,
// and an event over the limit is abridged: somebody may be waiting for either.
func Read(r io.Reader, limit int) ([]byte, error) {
	start, err := io.ReadAll(io.LimitReader(r, int64(limit)+1))
	if err != nil || len(start) <= limit {
		return start, err
	}
	id := answerID.Find(start)
	if id == nil {
		return abridge(bufio.NewReader(io.MultiReader(bytes.NewReader(start), r)), limit)
	}
	_, err = io.Copy(io.Discard, r)
	const refusal = `%s,"error":{"message":"too_large: The browser's answer is over %d MiB. Ask for less at a time."}}`
	return fmt.Appendf(nil, refusal, id, limit>>20), err
}

// ReadDelimited is Read for a stream in which each message ends with a zero byte.
func ReadDelimited(r *bufio.Reader, limit int) ([]byte, error) {
	first, err := r.ReadSlice(0)
	switch {
	case err == nil:
		return bytes.Clone(first[:len(first)-1]), nil
	case errors.Is(err, bufio.ErrBufferFull):
		return Read(&delimited{from: r, rest: first}, limit)
	}
	return nil, err
}

// delimited reads up to the next zero byte.
type delimited struct {
	from  *bufio.Reader
	rest  []byte
	ended bool
}

func (d *delimited) Read(p []byte) (int, error) {
	for len(d.rest) == 0 {
		if d.ended {
			return 0, io.EOF
		}
		part, err := d.from.ReadSlice(0)
		switch {
		case err == nil:
			d.rest = part[:len(part)-1]
			d.ended = true
		case errors.Is(err, bufio.ErrBufferFull):
			d.rest = part
		case errors.Is(err, io.EOF):
			return 0, io.ErrUnexpectedEOF
		default:
			return 0, err
		}
	}
	n := copy(p, d.rest)
	d.rest = d.rest[n:]
	return n, nil
}
