package redact

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"maps"
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"
	"unicode/utf16"
)

func TestSecretIsScrubbedInEveryEncoding(t *testing.T) {
	t.Parallel()
	inJSON := func(s string) string { q, _ := json.Marshal(s); return string(q[1 : len(q)-1]) }
	encodings := map[string]func(string) string{
		"plain": func(s string) string { return s },
		"query": url.QueryEscape, "path": url.PathEscape, "json": inJSON, "html": html.EscapeString,
		"query twice": func(s string) string { return url.QueryEscape(url.QueryEscape(s)) },
		"json twice":  func(s string) string { return inJSON(inJSON(s)) },
		"all escaped": func(s string) (out string) {
			for _, unit := range utf16.Encode([]rune(s)) {
				out += fmt.Sprintf(`\u%04X`, unit)
			}
			return out
		},
	}
	alphabet := []rune(`abcXYZ0125 %&+\/"'<>=?;#é密🔑`)
	rng := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		value := "7"
		for range 7 + rng.IntN(20) {
			value = string(alphabet[rng.IntN(len(alphabet))]) + value
		}
		var r Redactor
		r.Learn("PW", value)
		for name, encode := range encodings {
			if got := r.Text("(" + encode(value) + ")"); got != "({{secret:PW}})" {
				t.Fatalf("%q as %s: %s", value, name, got)
			}
		}
		for shift := range 6 {
			for _, enc := range []*base64.Encoding{base64.StdEncoding, base64.RawURLEncoding} {
				text := enc.EncodeToString([]byte("user: "[:shift] + value + "!"))
				got := r.Text(url.QueryEscape(text))
				if left := unescape(strings.Replace(got, "{{secret:PW}}", "", 1)); len(left) > 14 || left == text {
					t.Fatalf("%q in base64 at %d: %s", value, shift, got)
				}
			}
		}
	}
}

func TestShortAndPlainValuesAreHiddenOnlyAsParameters(t *testing.T) {
	t.Parallel()
	var r Redactor
	r.Learn("A", "admin", "Field7")
	r.Learn("B", "Sunshine")
	r.Learn("CARD", "4242424242424242")
	r.Learn("LONG", "correcthorsebattery")
	for text, want := range map[string]string{
		"admin likes Sunshine at /admin":       "admin likes Sunshine at /admin",
		"GET /in?x=admin&y=admins#top 200":     "GET /in?x={{secret:A}}&y=admins#top 200",
		"/in?field7=other&w=Sunshine":          "/in?field7={{secret:A}}&w={{secret:B}}",
		"4242 4242 4242 4242":                  "{{secret:CARD}}",
		"correcthorsebattery, {{secret:LONG}}": "{{secret:LONG}}, {{secret:LONG}}",
	} {
		if got := r.Text(text); got != want {
			t.Errorf("Text(%q) = %q", text, got)
		}
	}
}

func TestATypedSecretLeavesOtherValuesOfItsFieldsNameAlone(t *testing.T) {
	t.Parallel()
	var r Redactor
	r.LearnTyped("code", "482913", "code")
	r.LearnTyped("api_key", "plain-words-for-a-key", "token", "value")
	r.LearnTyped("code", "1", "box1")
	for text, want := range map[string]string{
		"token=ETH&code=404&value=tyre&page=1": "token=ETH&code=404&value=tyre&page=1",
		"code=482913&box1=1":                   "code={{secret:CODE}}&box1={{secret:CODE_2}}",
		"token=" + sample + "&copy=" + sample:  "token={{secret:TOKEN}}&copy={{secret:TOKEN}}",
	} {
		if got := r.Body("", []byte(text)); string(got) != want {
			t.Errorf("%s became %s", text, got)
		}
	}
}

func TestTwoPasswordsThatWereHiddenAsTheyWereTypedGetTwoNames(t *testing.T) {
	t.Parallel()
	var r Redactor
	for _, password := range []string{"old hunter2", "new hunter3"} {
		r.Learn("", password)
		if got := r.Text(password); got != Hidden {
			t.Error(got)
		}
		r.LearnTyped("password", password)
	}
	if got := r.Text("old hunter2, new hunter3"); got != "{{secret:PASSWORD}}, {{secret:PASSWORD_2}}" {
		t.Error(got)
	}
}

func TestACompressedBodyIsRedacted(t *testing.T) {
	t.Parallel()
	var r Redactor
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write([]byte(`{"token":"` + sample + `"}`))
	_ = writer.Close()
	if plain, _ := gunzip(r.Body("", packed.Bytes())); string(plain) != `{"token":"{{secret:TOKEN}}"}` {
		t.Errorf("%q", plain)
	}
}

func TestURL(t *testing.T) {
	t.Parallel()
	var r Redactor
	for address, want := range map[string]string{
		"https://ann:p@ss@shop.test/a@b?q=1":                    "https://ann:redacted@shop.test/a@b?q=1",
		"http://shop.test:80/?apiKey=k8Zq2Lm9Xw4B&author=x&pw=": "http://shop.test:80/?apiKey={{secret:API_KEY}}&author=x&pw=",
		"/cb#access_token=t8Zq2Lm9Xw4B&state=s":                 "/cb#access_token={{secret:ACCESS_TOKEN}}&state=s",
		"/#/reset?token=u8Zq2Lm9Xw4B":                           "/#/reset?token={{secret:TOKEN}}",
		"/app.js?key=v8Zq2Lm9Xw4B:7:60":                         "/app.js?key={{secret:KEY}}:7:60",
		"/?passenger=1&shipping=2&max_tokens=3":                 "/?passenger=1&shipping=2&max_tokens=3",
	} {
		if got := r.URL(address); got != want {
			t.Errorf("URL(%q) = %q", address, got)
		}
	}
}

func TestHeaders(t *testing.T) {
	t.Parallel()
	var r Redactor
	got := r.Headers(map[string]string{"authorization": "Basic x", "Set-Cookie": "a=b", "X-CSRF-Token": "t", "X-Api-Key": "k",
		"Referer": "/?token=u8Zq2Lm9Xw4B", "Accept": "*/*", "Access-Control-Allow-Credentials": "true"})
	want := map[string]string{"authorization": Hidden, "Set-Cookie": Hidden, "X-CSRF-Token": Hidden, "X-Api-Key": Hidden,
		"Referer": "/?token={{secret:TOKEN}}", "Accept": "*/*", "Access-Control-Allow-Credentials": "true"}
	if !maps.Equal(got, want) {
		t.Error(got)
	}
}

func TestBody(t *testing.T) {
	t.Parallel()
	var r Redactor
	r.Learn("PIN", "4711", "f2")
	part := func(name, value string) string {
		return "--b\r\nContent-Disposition: form-data; name=\"" + name + "\"\r\n\r\n" + value + "\r\n"
	}
	for _, c := range []struct{ contentType, body, want string }{
		{"application/x-www-form-urlencoded", "u=a%40b&user%5Bpassword%5D=x&f2=y&n=4711", "u=a%40b&user%5Bpassword%5D=[redacted]&f2={{secret:PIN}}&n={{secret:PIN}}"},
		{"text/plain", "pwd=x", "pwd=[redacted]"},
		{"", `v={"password":"x"}`, `v={"password":"[redacted]"}`},
		{"application/json", `{"z": 1.50, "newPassword": "x", "n": [4711], "ok": true}`, `{"z": 1.50, "newPassword": "[redacted]", "n": ["{{secret:PIN}}"], "ok": true}`},
		{"text/plain", `{"password":{"old":"x"},"name":"y"}`, `{"password":{"old":"[redacted]"},"name":"y"}`},
		{"application/json", `{"v":"{\"token\":\"x8Zq2Lm9Xw4B\"}"}`, `{"v":"{\"token\":\"{{secret:TOKEN}}\"}"}`},
		{"application/json", `{"a":1,"password":"cut sho`, `{"a":1,"password":"[redacted]"`},
		{"multipart/form-data; boundary=b", part("u", "ann") + part("password", "x") + "--b--", part("u", "ann") + part("password", Hidden) + "--b--"},
		{"text/html", "<p>Order 4711</p>", "<p>Order 4711</p>"},
	} {
		if got := r.Body(c.contentType, []byte(c.body)); string(got) != c.want {
			t.Errorf("Body(%q) = %q", c.body, got)
		}
	}
}

func FuzzRedactedJSONStaysValid(f *testing.F) {
	f.Add("name1234!", `{"a":"\name1234!","name1234!":"\u006eame1234!"}`)
	f.Add("12345678", `[12345678,-0.123456789e3,{"pin":[1]}]`)
	f.Add(`","b":"x`, `{"a":"","b":"x"}`)
	f.Add("\xff\xfe\\\\\\\\\\\\", `"\\\\\\`)
	f.Fuzz(func(t *testing.T, secret, doc string) {
		var r Redactor
		r.Learn("PW", secret, "a")
		outs := [][]byte{r.JSON([]byte(doc)), r.Body("application/json", []byte(doc))}
		r.URL(doc)
		if !json.Valid([]byte(doc)) || !looksLikeJSON(doc) {
			return
		}
		for _, out := range outs {
			if !json.Valid(out) {
				t.Errorf("%s became %s", doc, out)
			}
		}
	})
}

func BenchmarkScrubTree(b *testing.B) {
	var r Redactor
	r.Learn("PW", "hunter2 & co")
	tree := strings.Repeat("+  row \"Beta 12.00\"\n+    [e912] button \"Delete the autumn report\"\n", 2000)
	b.SetBytes(int64(len(tree)))
	for b.Loop() {
		r.Text(tree)
	}
}
