package redact

import (
	"encoding/json"
	"fmt"
	"html"
	"math/rand/v2"
	"net/url"
	"reflect"
	"strings"
	"testing"
)

const (
	sample = "Zk3pQ9vX2mL7rT5wY8bN"
	jwt    = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhZGEifQ." + sample
)

func inJSON(text string) string {
	out, _ := json.Marshal(text)
	return string(out)
}

func TestCredentialsAreFoundInAnySyntax(t *testing.T) {
	t.Parallel()
	for text, name := range map[string]string{
		`GET /a?token=$ 200`:                               "TOKEN",
		`https://a.test/cb?state=1&code=$`:                 "CODE",
		`/cb#access_token=$&x=1`:                           "ACCESS_TOKEN",
		`/maps?key=$`:                                      "KEY",
		`/in?user[password]=$`:                             "PASSWORD",
		`{"baseUrl": "/", "token": "$"}`:                   "TOKEN",
		`{"tokens":["$"]}`:                                 "TOKENS",
		`{"auth":{"value":"$"}}`:                           "AUTH",
		`{"name":"sessionid","value":"$"}`:                 "SESSIONID",
		`window.config = { csrfToken: '$', x: 1 }`:         "CSRF_TOKEN",
		`localStorage.setItem("refresh_token", "$")`:       "REFRESH_TOKEN",
		`document.cookie="csrftoken=$"`:                    "CSRFTOKEN",
		`<input type=hidden name=_csrf value="$">`:         "CSRF",
		`<input name="authenticity_token" id=a value="$">`: "AUTHENTICITY_TOKEN",
		`<meta name="csrf-token" content="$">`:             "CSRF_TOKEN",
		`<body hx-headers='{"x-csrf-token": "$"}'>`:        "CSRF_TOKEN",
		`<ns:SessionId type="x">$</ns:SessionId>`:          "SESSION_ID",
		`SECRET_KEY_BASE=$`:                                "SECRET_KEY_BASE",
		`mutation { connect(apiKey: "$") { ok } }`:         "API_KEY",
		"event: hello\ndata: {\"secret\":\"$\"}\n\n":       "SECRET",
		`textbox "API key" value="$"`:                      "API_KEY",
		`Your access token is $.`:                          "TOKEN",
		`textbox "Client secret:" value="$"`:               "SECRET",
		`textbox "API key (live)" [ref=e3]: $`:             "API_KEY",
		"text \"Access token\"\ntext \"$\"":                "TOKEN",
		`{"X-CSRF-Token-G737DG6":"$"}`:                     "CSRF_TOKEN_G737_DG6",
		`{"token_v2":"$"}`:                                 "TOKEN_V2",
		`API_KEY_PROD=$`:                                   "API_KEY_PROD",
		`<input name="_wpnonce" value="$">`:                "WPNONCE",
		`sent Bearer $ to the server`:                      "BEARER",
		`at https://ada:$@shop.test/`:                      "PASSWORD",
		`hello ` + strings.TrimSuffix(jwt, sample) + `$`:   "JWT",
		`key ghp_0123456789abcdef$`:                        "API_KEY",
	} {
		text = strings.ReplaceAll(text, "$", sample)
		for _, spelt := range []string{text, inJSON(text), inJSON(inJSON(text)), html.EscapeString(text)} {
			var r Redactor
			got := r.Text(spelt)
			if strings.Contains(got, sample) || !strings.Contains(got, standInNamed(name)) {
				t.Errorf("%s became %s, want %s", spelt, got, name)
			}
			if again := r.Text(got); again != got {
				t.Errorf("%s became %s the second time", got, again)
			}
		}
	}
}

func TestOtherSpellingsAreFound(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"/in?next=" + url.QueryEscape("/a?token="+sample+"&b=1"):                                    "/in?next=%2Fa%3Ftoken%3D{{secret:TOKEN}}%26b%3D1",
		"v=" + url.QueryEscape(`{"token":"`+sample+`"}`):                                            "v=%7B%22token%22%3A%22{{secret:TOKEN}}%22%7D",
		`<input value="` + sample + `" type="hidden" name="_token">`:                                `<input value="{{secret:TOKEN}}" type="hidden" name="_token">`,
		`{"token":"a\/b+` + sample + `=="} a%2Fb%2B` + sample + "==":                                `{"token":"{{secret:TOKEN}}"} {{secret:TOKEN}}`,
		sample + " came before token=" + sample:                                                     "{{secret:TOKEN}} came before token={{secret:TOKEN}}",
		"token=" + sample + " and " + sample[:9] + "…":                                              "token={{secret:TOKEN}} and {{secret:TOKEN}}…",
		"token=" + sample[:15] + "…":                                                                "token=[redacted]…",
		`<label>API key</label> <input readonly value="` + sample + `">`:                            `<label>API key</label> <input readonly value="{{secret:API_KEY}}">`,
		`<dt>API key</dt><dd><code>` + sample + `</code>`:                                           `<dt>API key</dt><dd><code>{{secret:API_KEY}}</code>`,
		`{"code":"` + sample + `","redirect_uri":"/"}`:                                              `{"code":"{{secret:CODE}}","redirect_uri":"/"}`,
		"at f (/a?token=" + sample + ":7:60) " + sample:                                             "at f (/a?token={{secret:TOKEN}}:7:60) {{secret:TOKEN}}",
		"token=K7QX-M2ZP-9WVB":                                                                      "token={{secret:TOKEN}}",
		`<password>sunshine</password>`:                                                             `<password>[redacted]</password>`,
		`mutation { login(user: "ada", password: "sunshine") }`:                                     `mutation { login(user: "ada", password: "[redacted]") }`,
		"Basic YWRhOnN1bnNoaW5l":                                                                    "Basic {{secret:BASIC}}",
		"-----BEGIN PRIVATE KEY-----\n" + sample + "\n" + sample + "\n-----END PRIVATE KEY----- ok": "{{secret:PRIVATE_KEY}} ok",
	} {
		var r Redactor
		if got := r.Text(text); got != want {
			t.Errorf("%s became %s", text, got)
		}
	}
}

func TestATokenThatIsShownOnceIsFound(t *testing.T) {
	t.Parallel()
	const commit = "\n<code>5d1e7c0b93a84f26b7e1c4d09a3f8e62</code>"
	for _, text := range []string{
		"<p>Your new token has been made. It will not be shown again.</p></div><div class=\"info\">\n\t<p>$</p>",
		"text \"Copy your key. You won't be able to see it again.\"\ntext \"$\"",
		"This secret is displayed only once:\n  $",
		`Keep this key. We cannot show it to you again. <input readonly value="$">`,
	} {
		text += commit
		var r Redactor
		got := r.Text(strings.ReplaceAll(text, "$", sample))
		if got != strings.ReplaceAll(text, "$", "{{secret:TOKEN}}") || r.Text(got) != got {
			t.Errorf("%s became %s, and then %s", text, got, r.Text(got))
		}
	}
	for _, text := range []string{"Your token has expired. Try again." + commit, "This tip will not be shown again." + commit} {
		var r Redactor
		if got := r.Text(text); got != text {
			t.Errorf("%s became %s", text, got)
		}
	}
}

func TestAStandInIsNotTakenForASecret(t *testing.T) {
	t.Parallel()
	var r Redactor
	for _, text := range []string{
		"{{secret:CSRF_TOKEN_2}}",
		`{"text":"{{secret:AWS_S3_KEY_2024}}"}`,
		"/in?v=" + url.QueryEscape("{{secret:XSRF_TOKEN_12}}"),
	} {
		if got := r.Text(text); got != text {
			t.Errorf("%s became %s", text, got)
		}
	}
}

func TestOrdinaryValuesSurvive(t *testing.T) {
	t.Parallel()
	var r Redactor
	for _, text := range []string{
		"/swap?token=ETH&session=keynote&pageToken=abc&code=SUMMER2024SALE&key=customer_name",
		"/talks?session=opening-keynote-2024&token=wrapped-bitcoin&auth=authenticatorApplication",
		`{"passwordMinLength":12,"showPassword":true,"max_tokens":4096,"token_type":"Bearer","pin":"map"}`,
		`{"password":"Enter your password","code":"A1B2C3D4E5F6G7","session":"2024-05-01T10:00:00Z"}`,
		`{"signature":"Best regards, Ada","tokens":["internationalization"],"auth":"https://id.test/a1b2c3d4"}`,
		`{"id":"5d1e7c0b93a84f26b7e1c4d09a3f8e62","session":"ada.lovelace@example.com"}`,
		`e.type=t?"password":"text";token=this.props.accessToken;secret=a1.b2.c3.d4.e5(x)`,
		"Bearer authentication is described in the task-list-for-the-new-developer-portal. Basic information",
		"/list?pageToken=CiAKGjBpNDd2Nmp2Zml2&continuation-token=1ueGcxLPRx1Tr&token=0xC02aaA39b223FE8D0A0e5C4F27eAD9083C756Cc2",
		"/p?code=SKU-2024-XL-BLK-001&key=project_k8s_v1beta1_cfg&session=2024-spring-q3-b2b&token=WETH-USDC-v3-0.05&pass=2",
		`{"pass":12,"password":{"minLength":"eight"},"errors":{"password":["This field is required."]},"forgotPassword":"/help"}`,
		`{"api_key_id":"5d1e7c0b93a84f26b7e1","nextPageToken":"CiAKGjBpNDd2Nmp2Zml2"}`,
		"<th>Token</th></tr><tr><td>5d1e7c0b93a84f26b7e1</td> id,token\n5d1e7c0b93a84f26b7e1,ETH",
		`cookie CSRF-Token-G737DG6="short" and session msal.5d1e7c0b93a84f26="short"`,
		"commit 5d1e7c0b93a84f26b7e1c4d09a3f8e62 at http://localhost:3000/@ada",
	} {
		if got := string(r.Body("", []byte(text))); got != text {
			t.Errorf("%s became %s", text, got)
		}
		if got := r.URL(text); got != text {
			t.Errorf("as a URL, %s became %s", text, got)
		}
	}
}

func randomText(rng *rand.Rand, alphabet string, length int) string {
	text := make([]byte, length)
	for i := range text {
		text[i] = alphabet[rng.IntN(len(alphabet))]
	}
	return string(text)
}

const (
	smallLetters = "abcdefghijklmnopqrstuvwxyz"
	base62       = smallLetters + "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
)

func TestRandomValuesLookRandom(t *testing.T) {
	t.Parallel()
	const tries = 10_000
	rng := rand.New(rand.NewPCG(3, 4))
	for _, c := range []struct {
		alphabet           string
		length, mostMissed int
	}{
		{alphabet: "0123456789abcdef", length: 12},
		{alphabet: base62, length: 12, mostMissed: 200},
		{alphabet: base62, length: 20, mostMissed: 30},
		{alphabet: base62 + "+/", length: 32, mostMissed: 3},
		{alphabet: smallLetters + "0123456789", length: 32, mostMissed: 1},
		{alphabet: smallLetters, length: 32, mostMissed: 30},
	} {
		missed := 0
		for range tries {
			if !looksRandom(randomText(rng, c.alphabet, c.length)) {
				missed++
			}
		}
		t.Logf("%d of %s: %d missed", c.length, c.alphabet, missed)
		if missed > c.mostMissed {
			t.Errorf("%d of %d values of %d characters of %s were taken for words", missed, tries, c.length, c.alphabet)
		}
	}
}

func TestHeadersTeachTheirSecrets(t *testing.T) {
	t.Parallel()
	var r Redactor
	got := r.Headers(map[string]string{
		"Set-Cookie":             "cart=A" + sample + "\nlikes=B" + sample + "; HttpOnly",
		"Cookie":                 "theme=dark; csrftoken=C" + sample,
		"Sec-WebSocket-Protocol": "graphql-transport-ws, v12.stomp, D" + sample,
	})
	if want := "graphql-transport-ws, v12.stomp, {{secret:TOKEN}}"; got["Sec-WebSocket-Protocol"] != want {
		t.Error(got)
	}
	later := r.Text("A" + sample + " B" + sample + " C" + sample)
	if want := "A" + sample + " {{secret:LIKES}} {{secret:CSRFTOKEN}}"; later != want {
		t.Error(later)
	}
}

func TestAFloodOfTokensIsHiddenInBoundedMemoryAndKeepsThePassword(t *testing.T) {
	t.Parallel()
	var r Redactor
	r.LearnTyped("password", "hunter2 & co")
	var flood strings.Builder
	for i := range 3 * mostSecrets {
		fmt.Fprintf(&flood, "n%dToken=%s%d\n", i, sample, i)
	}
	if got := r.Text(flood.String()); strings.Contains(got, sample) {
		t.Error("a token was left")
	}
	if len(r.found.byValue) != mostSecrets || len(r.numbers) > mostNames+1 {
		t.Errorf("%d secrets and %d names are kept", len(r.found.byValue), len(r.numbers))
	}
	if got := r.Typed("hunter2 & co"); got != "{{secret:PASSWORD}}" {
		t.Error(got)
	}
}

func TestValueReachesEveryKindOfField(t *testing.T) {
	t.Parallel()
	type inner struct{ Text string }
	type label string
	type event struct {
		inner
		Any    any
		Array  [1]label
		ByName map[label][]*inner
		Bytes  []byte
		Named  string
	}
	with := func(text string) event {
		return event{
			inner:  inner{Text: text},
			Any:    map[string]any{"a": []any{text}},
			Array:  [1]label{label(text)},
			ByName: map[label][]*inner{label(text): {{Text: text}}},
			Bytes:  []byte(text),
			Named:  "token=" + text,
		}
	}
	var r Redactor
	original := with(sample)
	if got := Value(&r, original); !reflect.DeepEqual(got, with("{{secret:TOKEN}}")) {
		t.Errorf("%+v", got)
	}
	if !reflect.DeepEqual(original, with(sample)) {
		t.Error("the original was changed")
	}
}

func BenchmarkScrubScriptWithEverySecretKnown(b *testing.B) {
	var r Redactor
	rng := rand.New(rand.NewPCG(5, 6))
	for range mostSecrets {
		r.remember("token", randomText(rng, base62, 32))
	}
	script := strings.Repeat(`function n(e,t){return e&&t.length+1>e.count?"a\n"+t:new Error("no such item: "+e)}`, 20) + `var a={key:e.key,token:t};`
	script = strings.Repeat(script, 100)
	b.SetBytes(int64(len(script)))
	for b.Loop() {
		r.Text(script)
	}
}
