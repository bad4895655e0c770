package recordings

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
)

type object = map[string]any

// har writes HAR 1.2, with a page for each step that loaded a document.
func (x *export) har() error {
	creator := object{"name": "Pitwall", "version": cmp.Or(x.from.Run().Pitwall, "unknown")}
	fmt.Fprintf(x.out, "{\"log\": {\n\"version\": \"1.2\",\n\"creator\": %s,\n\"entries\": [", marshal(creator))
	pages, pageOf, comma := []object{}, map[string]string{}, ""
	for _, s := range x.steps {
		if s.Reply != nil && slices.ContainsFunc(s.Requests, func(r *Request) bool { return r.Type == "Document" }) {
			pageOf[s.Tab] = fmt.Sprintf("step_%d", s.N)
			pages = append(pages, object{"id": pageOf[s.Tab], "startedDateTime": harTime(s.Time),
				"title": cmp.Or(s.Reply.Title, s.Reply.URL), "pageTimings": object{"onContentLoad": -1, "onLoad": -1}})
		}
		for _, r := range s.Requests {
			entry := x.harEntry(r)
			entry["comment"] = fmt.Sprintf("step %d: %s", s.N, s)
			if page := pageOf[s.Tab]; page != "" {
				entry["pageref"] = page
			}
			fmt.Fprintf(x.out, "%s\n%s", comma, marshal(entry))
			comma = ","
		}
	}
	_, err := fmt.Fprintf(x.out, "\n],\n\"pages\": %s\n}}\n", marshal(pages))
	return err
}

func harTime(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

func (x *export) harEntry(r *Request) object {
	address, _, _ := strings.Cut(r.URL, "#")
	query := []object{}
	if _, pairs, ok := strings.Cut(address, "?"); ok {
		for pair := range strings.SplitSeq(pairs, "&") {
			name, value, _ := strings.Cut(pair, "=")
			query = append(query, object{"name": unescape(name), "value": unescape(value)})
		}
	}
	request := object{"method": r.Method, "url": strictURL(address), "httpVersion": "", "cookies": []object{},
		"headers": harHeaders(r.RequestHeaders), "queryString": query, "headersSize": -1, "bodySize": 0}
	if body := x.blob(r.RequestBody); body != nil {
		request["bodySize"] = len(body)
		request["postData"] = object{"mimeType": header(r.RequestHeaders, "Content-Type"), "text": string(body)}
	}
	content := object{"size": r.Size, "mimeType": cmp.Or(header(r.ResponseHeaders, "Content-Type"), r.MIME, "x-unknown")}
	if body := x.blob(r.ResponseBody); body != nil {
		content["size"], content["text"] = len(body), string(body)
		if !utf8.Valid(body) {
			content["text"], content["encoding"] = base64.StdEncoding.EncodeToString(body), "base64"
		}
	}
	response := object{"status": r.Status, "statusText": http.StatusText(r.Status), "httpVersion": "", "cookies": []object{},
		"headers": harHeaders(r.ResponseHeaders), "content": content, "redirectURL": header(r.ResponseHeaders, "Location"),
		"headersSize": -1, "bodySize": -1}
	if r.Failure != "" {
		response["_error"] = r.Failure
	}
	ms := float64(max(r.Duration, 0).Microseconds()) / 1000
	return object{"startedDateTime": harTime(r.Started), "time": ms, "request": request, "response": response,
		"cache": object{}, "timings": object{"send": 0, "wait": ms, "receive": 0}, "_resourceType": strings.ToLower(r.Type)}
}

// strictURL escapes what browsers and redaction leave in a URL but RFC 3986
// does not allow.
func strictURL(address string) string {
	var out strings.Builder
	if u, err := url.Parse(address); err == nil && u.Host != "" {
		origin := u.Scheme + "://" + u.Host
		if rest, ok := strings.CutPrefix(address, origin); ok {
			out.WriteString(origin)
			address = rest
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

func harHeaders(headers map[string]string) []object {
	list := []object{}
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		for value := range strings.SplitSeq(headers[name], "\n") { // Chrome joins repeated headers so
			list = append(list, object{"name": name, "value": value})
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
