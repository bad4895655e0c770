package fact

import (
	"bytes"
	"fmt"
	"io"
	"mime/multipart"
	"unicode/utf8"
)

// ReadableBody gives a multipart form as lines of name="value". Anything else stays as
// it is, and so does a form that is cut short.
func ReadableBody(body []byte) []byte {
	firstLine, _, _ := bytes.Cut(body, []byte("\r\n"))
	boundary, isMultipart := bytes.CutPrefix(firstLine, []byte("--"))
	if !isMultipart {
		return body
	}
	var lines []byte
	parts := multipart.NewReader(bytes.NewReader(body), string(boundary))
	for {
		part, err := parts.NextPart()
		// The reader wraps io.EOF if the body ends early.
		if err == io.EOF && lines != nil { //nolint:errorlint
			return lines
		}
		if err != nil || part.FormName() == "" {
			return body
		}
		value, err := io.ReadAll(part)
		switch {
		case err != nil:
			return body
		case part.FileName() != "":
			lines = fmt.Appendf(lines, "%s=file %q\n", part.FormName(), part.FileName())
		case !utf8.Valid(value):
			lines = fmt.Appendf(lines, "%s=%d bytes of binary data\n", part.FormName(), len(value))
		default:
			lines = fmt.Appendf(lines, "%s=%q\n", part.FormName(), value)
		}
	}
}
