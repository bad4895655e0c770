package monitor

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"unicode/utf8"

	"github.com/pitwall-dev/pitwall/recordings"
)

// MaxBody is how much of a body an agent can be shown.
const MaxBody = 32 << 10

const (
	maxPostData = 256 << 10
	// The largest bodies that go into a recording.
	maxRecordedBody = 2 << 20
	// An application does not start without its bundles.
	maxRecordedAsset = 24 << 20
	maxRecordedImage = 256 << 10
	// maxHeld bounds the bodies and frames that a tab keeps in memory.
	maxHeld    = 4 << 20
	maxExcerpt = 200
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
		h.holders[0] = nil
		h.holders = h.holders[1:]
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

// spendOnBody says whether a finished request's response goes into the recording,
// and if so takes its size from the allowance. The log is locked.
func (a *allowance) spendOnBody(r *request) bool {
	if r.bodiless || r.Method == http.MethodHead || r.Status == http.StatusNoContent {
		return false
	}
	limit := int64(maxRecordedBody)
	switch r.Type {
	case "Document", "Fetch", "XHR":
	case "Script", "Stylesheet":
		limit = maxRecordedAsset
	case "Image":
		limit = maxRecordedImage
	default:
		return false
	}
	affordable := r.failed != 0 || a.bytes+r.Size <= loggedBytes
	if r.Size > limit || !affordable {
		return false
	}
	a.bytes += r.Size
	return true
}

// NewRecording says that the sink now writes to a recording that has none of the
// bodies stored so far.
func (l *requestLog) NewRecording() {
	l.update(func() { clear(l.assets) })
}

// AwaitBodies returns once the bodies that are being copied have reached the sink.
func (m *Monitor) AwaitBodies(ctx context.Context) {
	m.requestLog.bodies.jobs.wait(ctx)
	m.out.flush()
}

// assetKey is equal for two responses that are sure to have the same body.
func assetKey(r *request) string {
	version := r.ResponseHeaders["etag"] + r.ResponseHeaders["last-modified"]
	if r.primary() || r.Status != http.StatusOK || version == "" {
		return ""
	}
	return fmt.Sprint(r.URL, " ", version, " ", r.Size)
}

// copyBodies starts storing a finished request's bodies and reports whether it
// did; the request is then recorded once they are stored. The log is locked.
func (l *requestLog) copyBodies(r *request) bool {
	if !r.logged {
		return false
	}
	key := assetKey(r)
	stored, known := l.assets[key]
	if known {
		r.ResponseBody = stored
		return false
	}
	wanted := l.spent.spendOnBody(r)
	if !wanted && r.content.post == nil {
		return false
	}
	var response func() ([]byte, error)
	if wanted {
		response = l.bodies.order(r.session, r.chromeID, r.primary())
	}
	r.copying = true
	post := r.content.post
	postType := r.RequestHeaders["content-type"]
	l.bodies.jobs.start(func() {
		var sentID, receivedID recordings.BlobID
		var lasts bool
		if wanted {
			receivedID, lasts = l.storeResponse(r, response)
		}
		if post != nil {
			sentID, _ = l.putBody(r, l.hub.redactor.Body(postType, post))
		}
		l.mu.Lock()
		defer l.mu.Unlock()
		r.RequestBody = sentID
		r.ResponseBody = receivedID
		r.copying = false
		if key != "" && receivedID != "" && lasts && len(l.assets) < keptEntries {
			l.assets[key] = receivedID
		}
		l.record(r)
		l.changes.notify()
	})
	return true
}

// storeResponse stores the body of a finished request, whose type is final.
func (l *requestLog) storeResponse(r *request, read func() ([]byte, error)) (id recordings.BlobID, lasts bool) {
	data, err := read()
	if err != nil {
		return "", false
	}
	data, body := l.hub.redactBody(r.MIME, data)
	if r.primary() {
		l.keepBody(r, data, body)
	}
	return l.putBody(r, data)
}

func (l *requestLog) putBody(r *request, data []byte) (id recordings.BlobID, lasts bool) {
	return l.sink.PutBody(new(locked(l, r.snapshot)), data)
}

// keepBody takes a redacted response, whole and as it may be shown.
func (l *requestLog) keepBody(r *request, whole []byte, body *Body) {
	var apiError string
	if r.isAPI {
		apiError = apiErrorIn(whole)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if r.Status >= http.StatusBadRequest {
		r.Excerpt = excerpt(r.MIME, body.Text)
	} else if apiError != "" {
		r.APIError = apiError
		l.fail(r)
	}
	r.content.body = body
	l.held.charge(r, len(body.Text))
}

// bodySoFar returns what has arrived of a response, given a copy of its request,
// or nil if Chrome no longer has it.
func (l *requestLog) bodySoFar(ctx context.Context, r *request) *Body {
	data, err := l.bodies.soFar(ctx, r)
	if err != nil {
		return nil
	}
	_, body := l.hub.redactBody(r.MIME, data)
	return body
}
