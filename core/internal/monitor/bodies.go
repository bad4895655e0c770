package monitor

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"time"
	"unicode/utf8"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/recordings"
)

// MaxBody is how much of a body an agent can be shown.
const MaxBody = 32 << 10

const (
	maxPostData = 256 << 10
	// The largest bodies that go into a recording.
	maxRecordedBody  = 2 << 20
	maxRecordedImage = 256 << 10
	// maxHeld bounds the bodies and frames that a tab keeps in memory.
	maxHeld     = 4 << 20
	maxExcerpt  = 200
	copyTimeout = 15 * time.Second
)

// content is the bulky part of a request, of which only the latest is kept.
type content struct {
	post       []byte
	body       *Body
	frames     ring[Frame]
	frameCount int
	charged    int
	listed     bool
}

type heldContent struct {
	holders []*request
	bytes   int
}

// charge counts n more bytes against r, and frees the oldest content if need be.
func (h *heldContent) charge(r *request, n int) {
	if !r.content.listed {
		r.content.listed = true
		h.holders = append(h.holders, r)
	}
	r.content.charged += n
	h.bytes += n
	for h.bytes > maxHeld || len(h.holders) > keptEntries {
		oldest := h.holders[0]
		h.holders[0], h.holders = nil, h.holders[1:]
		h.bytes -= oldest.content.charged
		oldest.content = content{frameCount: oldest.content.frameCount}
	}
}

// Body is the redacted start of a request's or a response's body.
type Body struct {
	// Text is at most MaxBody bytes, and empty if the body is binary.
	Text   string `json:"text"`
	Size   int    `json:"size"`
	Binary bool   `json:"binary,omitempty"`
	// Cut is true if Text is not the whole of it.
	Cut bool `json:"cut,omitempty"`
}

func isText(data []byte) bool { return utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 }

// redactBody returns a body as it may be stored, and as it may be shown.
func (h *Hub) redactBody(contentType string, data []byte) ([]byte, *Body) {
	body := &Body{Size: len(data), Binary: !isText(data)}
	data = h.redactor.Body(contentType, data)
	if !body.Binary {
		body.Text = string(bytes.ToValidUTF8(data[:min(len(data), MaxBody)], nil))
		body.Cut = len(data) > MaxBody
	}
	return data, body
}

// recordable says whether a finished request's response goes into the recording.
func (t *Tab) recordable(r *request) bool {
	if r.unfetched || r.Method == "HEAD" || r.Status == 204 {
		return false
	}
	limit := int64(maxRecordedBody)
	switch r.Type {
	case "Document", "Fetch", "XHR", "Script", "Stylesheet":
	case "Image":
		limit = maxRecordedImage
	default:
		return false
	}
	if r.Size > limit || r.failed == 0 && t.out.spent.bytes+r.Size > loggedBytes {
		return false
	}
	t.out.spent.bytes += r.Size
	return true
}

// NewRecording says that the sink now writes to a recording that has none of the
// bodies stored so far.
func (t *Tab) NewRecording() {
	t.mu.Lock()
	defer t.mu.Unlock()
	clear(t.network.assets)
}

// assetKey is equal for two responses that are sure to have the same body.
func assetKey(r *request) string {
	version := r.ResponseHeaders["etag"] + r.ResponseHeaders["last-modified"]
	if r.primary() || r.Status != 200 || version == "" {
		return ""
	}
	return fmt.Sprint(r.URL, " ", version, " ", r.Size)
}

// copyBodies starts storing a finished request's bodies and reports whether it
// did; the request is then logged once they are stored.
func (t *Tab) copyBodies(r *request) bool {
	if !r.logged || t.closed {
		return false
	}
	key := assetKey(r)
	if id, ok := t.network.assets[key]; ok {
		r.ResponseBody = id
		return false
	}
	post, wanted := r.content.post, t.recordable(r)
	if !wanted && post == nil {
		return false
	}
	var asked *cdp.Pending
	if wanted && r.primary() {
		// At once, because the body is lost when the page moves on.
		asked = t.askBody(r.session, r.chromeID)
	}
	r.copying = true
	session, postType, mime, keep := r.session, r.RequestHeaders["content-type"], r.MIME, r.primary()
	t.jobs.Go(func() {
		var postID, bodyID recordings.BlobID
		var body *Body
		if wanted {
			if data, err := t.readBody(asked, session, r.chromeID); err == nil {
				data, body = t.hub.redactBody(mime, data)
				if keep {
					t.keepBody(r, body)
				}
				bodyID = t.sink.Put(data)
			}
		}
		if post != nil {
			postID = t.sink.Put(t.hub.redactor.Body(postType, post))
		}
		t.mu.Lock()
		defer t.mu.Unlock()
		r.RequestBody, r.ResponseBody, r.copying = postID, bodyID, false
		if key != "" && bodyID != "" && len(t.network.assets) < keptEntries {
			t.network.assets[key] = bodyID
		}
		t.logRequest(r)
		t.touch()
	})
	return true
}

func (t *Tab) keepBody(r *request, body *Body) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if r.failed != 0 {
		r.excerpt = excerpt(r.MIME, body.Text)
	}
	r.content.body = body
	t.network.held.charge(r, len(body.Text))
}

// bodySoFar asks Chrome for what has arrived of a response, given a copy of its
// request. It returns nil if Chrome no longer has it.
func (t *Tab) bodySoFar(ctx context.Context, r *request) *Body {
	var data []byte
	err := errors.ErrUnsupported
	if r.Pending {
		var result struct {
			Data []byte `json:"bufferedData"`
		}
		err = t.conn.Call(ctx, r.session, "Network.streamResourceContent", map[string]string{"requestId": r.chromeID}, &result)
		data = result.Data
	}
	if err != nil { // it has finished, perhaps only just
		if data, err = awaitBody(ctx, t.askBody(r.session, r.chromeID)); err != nil {
			return nil
		}
	}
	_, body := t.hub.redactBody(r.MIME, data)
	return body
}

func (t *Tab) askBody(session, id string) *cdp.Pending {
	return t.conn.Send(session, "Network.getResponseBody", map[string]string{"requestId": id})
}

// readBody waits for a body that was asked for, or else for its turn to ask.
func (t *Tab) readBody(asked *cdp.Pending, session, id string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(t.ctx, copyTimeout)
	defer cancel()
	if asked == nil {
		select {
		case t.assetTurn <- struct{}{}:
			defer func() { <-t.assetTurn }()
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		asked = t.askBody(session, id)
	}
	return awaitBody(ctx, asked)
}

func awaitBody(ctx context.Context, asked *cdp.Pending) ([]byte, error) {
	var result struct {
		Body    string `json:"body"`
		Post    string `json:"postData"`
		Encoded bool   `json:"base64Encoded"`
	}
	if err := asked.Wait(ctx, &result); err != nil {
		return nil, err
	}
	if result.Encoded {
		return base64.StdEncoding.DecodeString(result.Body + result.Post)
	}
	return []byte(result.Body + result.Post), nil
}
