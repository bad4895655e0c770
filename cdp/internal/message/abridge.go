package message

import (
	"bufio"
	"errors"
	"io"
)

// shortString is what is kept of a string once the budget is spent. It has room
// for the ids that come late in an event.
const shortString = 256

// abridger copies JSON, and leaves out the ends of long strings and lists.
type abridger struct {
	in  *bufio.Reader
	out []byte
	// budget is how much is copied before lists end and strings become short.
	budget int
	// longString is the most that is kept of any string.
	longString int
	// open holds the brackets and braces that have not been closed.
	open []byte
}

// abridge returns an event of well under limit bytes, with all its fields and
// with "abridged":true.
func abridge(in *bufio.Reader, limit int) ([]byte, error) {
	a := abridger{in: in, budget: limit / 8, longString: limit / 64 / 4 * 4}
	for {
		c, err := in.ReadByte()
		if errors.Is(err, io.EOF) {
			return a.out, nil
		}
		if err == nil {
			err = a.take(c)
		}
		if err != nil {
			return nil, err
		}
	}
}

func (a *abridger) spent() bool { return len(a.out) > a.budget }

func (a *abridger) inList() bool { return len(a.open) > 0 && a.open[len(a.open)-1] == '[' }

func (a *abridger) take(c byte) error {
	if c == ',' && a.inList() && a.spent() {
		if err := a.skipList(); err != nil {
			return err
		}
		c = ']'
	}
	a.out = append(a.out, c)
	switch c {
	case '{', '[':
		if len(a.open) == 0 {
			a.out = append(a.out, `"abridged":true,`...)
		}
		a.open = append(a.open, c)
	case '}', ']':
		a.open = a.open[:max(0, len(a.open)-1)]
	case '"':
		keep := a.longString
		if a.spent() {
			keep = shortString
		}
		err := a.copyString(keep)
		a.out = append(a.out, '"')
		return err
	}
	return nil
}

// copyString reads a string to its closing quote, and copies its first keep
// characters. An escape counts as one, so that base64 is cut between groups.
func (a *abridger) copyString(keep int) error {
	for count := 0; ; count++ {
		c, err := a.in.ReadByte()
		if err != nil || c == '"' {
			return err
		}
		if count < keep {
			a.out = append(a.out, c)
		}
		if c != '\\' {
			continue
		}
		escape, err := a.readEscape()
		if err != nil {
			return err
		}
		if count < keep {
			a.out = append(a.out, escape...)
		}
	}
}

// readEscape returns what follows a backslash. It is valid until the next read.
func (a *abridger) readEscape() ([]byte, error) {
	escape, err := a.in.Peek(1)
	if err == nil && escape[0] == 'u' {
		escape, err = a.in.Peek(len("u0000"))
	}
	if err == nil {
		_, err = a.in.Discard(len(escape))
	}
	return escape, err
}

// skipList reads past the bracket that closes the list that is being read.
func (a *abridger) skipList() error {
	for depth := 1; depth > 0; {
		c, err := a.in.ReadByte()
		switch c {
		case '"':
			err = a.copyString(0)
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		}
		if err != nil {
			return err
		}
	}
	return nil
}
