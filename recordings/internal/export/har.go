package export

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/chromedp/cdproto/har"

	"github.com/pitwall-dev/pitwall/recordings/internal/digest"
)

// unknown is HAR's value for a size or a time that was not measured.
const unknown = -1

// harEntry adds the fields that Chrome's own files have, and replaces those
// that package har would not write as the format asks.
type harEntry struct {
	har.Entry
	Request      harRequest  `json:"request"`
	Response     harResponse `json:"response"`
	ResourceType string      `json:"_resourceType"`
}

type harRequest struct {
	har.Request
	PostData *harPostData `json:"postData,omitempty"`
}

// harPostData has text, and so may not have params.
type harPostData struct {
	har.PostData
	Params []*har.Param `json:"params,omitempty"`
}

type harResponse struct {
	har.Response
	Content harContent `json:"content"`
	Error   string     `json:"_error,omitempty"`
}

// harContent has its text in base64 only where Encoding says so.
type harContent struct {
	har.Content
	Text string `json:"text,omitempty"`
}

// writeHAR writes HAR 1.2, with a page for each step that loaded a document.
func writeHAR(j *Job) error {
	creator := har.Creator{Name: "Pitwall", Version: cmp.Or(j.Pitwall, "unknown")}
	fmt.Fprintf(j.Out, "{\"log\": {\n\"version\": \"1.2\",\n\"creator\": %s,\n\"entries\": [", digest.Quote(creator))
	entries := lines{out: j.Out}
	pages := []har.Page{}
	pageOfTab := map[string]string{}
	for _, s := range j.Steps {
		if s.Reply != nil && slices.ContainsFunc(s.Requests, isDocument) {
			page := harPageOf(s)
			pages = append(pages, page)
			pageOfTab[s.Tab] = page.ID
		}
		for _, r := range s.Requests {
			entry := harEntryOf(r, j.Blob(r.RequestBody), j.Blob(r.ResponseBody))
			entry.Comment = fmt.Sprintf("step %d: %s", s.N, s.Title)
			entry.Pageref = pageOfTab[s.Tab]
			entries.add(digest.Quote(entry))
		}
	}
	fmt.Fprintf(j.Out, "\n],\n\"pages\": %s\n}}\n", digest.Quote(pages))
	return nil
}

func isDocument(r digest.Request) bool { return r.Type == "Document" }

func harTime(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

func harPageOf(s digest.Step) har.Page {
	return har.Page{
		ID:              fmt.Sprintf("step_%d", s.N),
		StartedDateTime: harTime(s.Time),
		Title:           cmp.Or(s.Reply.Title, s.Reply.URL),
		PageTimings:     &har.PageTimings{OnContentLoad: new(float64(unknown)), OnLoad: new(float64(unknown))},
	}
}

func harEntryOf(r digest.Request, sent, received []byte) harEntry {
	milliseconds := float64(max(r.Duration, 0).Microseconds()) / 1000
	return harEntry{
		Entry: har.Entry{
			StartedDateTime: harTime(r.Started),
			Time:            milliseconds,
			Cache:           &har.Cache{},
			Timings:         &har.Timings{Wait: milliseconds},
		},
		Request:      harRequestOf(r, sent),
		Response:     harResponseOf(r, received),
		ResourceType: strings.ToLower(r.Type),
	}
}

func harRequestOf(r digest.Request, body []byte) harRequest {
	address, _, _ := strings.Cut(r.URL, "#")
	request := harRequest{Request: har.Request{
		Method:      r.Method,
		URL:         strictURL(address),
		Cookies:     []*har.Cookie{},
		Headers:     harHeaders(r.RequestHeaders),
		QueryString: harQuery(address),
		HeadersSize: unknown,
		BodySize:    int64(len(body)),
	}}
	if body != nil {
		data := har.PostData{MimeType: header(r.RequestHeaders, "Content-Type"), Text: string(body)}
		request.PostData = &harPostData{PostData: data}
	}
	return request
}

func harResponseOf(r digest.Request, body []byte) harResponse {
	content := harContent{Text: string(body)}
	content.MimeType = cmp.Or(header(r.ResponseHeaders, "Content-Type"), r.MIME, "x-unknown")
	content.Size = cmp.Or(int64(len(body)), r.Size)
	if !utf8.Valid(body) {
		content.Text = base64.StdEncoding.EncodeToString(body)
		content.Encoding = "base64"
	}
	return harResponse{
		Response: har.Response{
			Status:      int64(r.Status),
			StatusText:  http.StatusText(r.Status),
			Cookies:     []*har.Cookie{},
			Headers:     harHeaders(r.ResponseHeaders),
			RedirectURL: header(r.ResponseHeaders, "Location"),
			HeadersSize: unknown,
			BodySize:    unknown,
		},
		Content: content,
		Error:   r.Failure,
	}
}

// harQuery keeps the parameters' order, and those that are badly escaped.
func harQuery(address string) []*har.NameValuePair {
	query := []*har.NameValuePair{}
	_, pairs, found := strings.Cut(address, "?")
	if !found {
		return query
	}
	for pair := range strings.SplitSeq(pairs, "&") {
		name, value, _ := strings.Cut(pair, "=")
		query = append(query, &har.NameValuePair{Name: unescaped(name), Value: unescaped(value)})
	}
	return query
}

func unescaped(text string) string {
	plain, err := url.QueryUnescape(text)
	if err != nil {
		return text
	}
	return plain
}

// strictURL escapes what browsers and redaction leave in a URL but RFC 3986
// does not allow.
func strictURL(address string) string {
	var out strings.Builder
	u, err := url.Parse(address)
	if err == nil && u.Host != "" {
		// The brackets of an IPv6 host stay.
		origin := u.Scheme + "://" + u.Host
		if strings.HasPrefix(address, origin) {
			out.WriteString(origin)
			address = address[len(origin):]
		}
	}
	for _, c := range []byte(address) {
		if c <= ' ' || c > '~' || strings.IndexByte("\"<>[\\]^`{|}", c) >= 0 {
			fmt.Fprintf(&out, "%%%02X", c)
		} else {
			out.WriteByte(c)
		}
	}
	return out.String()
}

func harHeaders(headers map[string]string) []*har.NameValuePair {
	list := []*har.NameValuePair{}
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		for value := range strings.SplitSeq(headers[name], "\n") { // Chrome joins repeated headers so
			list = append(list, &har.NameValuePair{Name: name, Value: value})
		}
	}
	return list
}

func header(headers map[string]string, name string) string {
	for key, value := range headers {
		if strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}
