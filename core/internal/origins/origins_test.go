package origins

import "testing"

func TestOf(t *testing.T) {
	for url, want := range map[string]string{
		"HTTPS://Shop.Test:443/a?b": "https://shop.test", "http://u:p@shop.test:8080": "http://shop.test:8080",
		"http://[::1]/": "http://[::1]", "blob:https://shop.test/1": "https://shop.test", "wss://shop.test": "https://shop.test",
		"file:///a": "file://", "about:blank": "", "null": "", "data:text/html,http://shop.test": "", "": "",
	} {
		if got := Of(url); got != want {
			t.Errorf("Of(%q) = %q, want %q", url, got, want)
		}
	}
}

func TestAllow(t *testing.T) {
	for _, c := range []struct {
		pattern, url string
		want         bool
	}{
		{"https://shop.test/", "https://shop.test/cart", true},
		{"https://shop.test", "http://shop.test", false},
		{"https://shop.test", "https://shop.test:8443", false},
		{"https://shop.test:*", "https://shop.test:8443", true},
		{"shop.test", "http://shop.test:81", true},
		{"shop.test:80", "http://shop.test:81", false},
		{"shop.test", "https://shop.test.other.test", false},
		{"shop.test", "https://shop.test@other.test", false},
		{"*.shop.test", "https://a.b.shop.test", true},
		{"*.shop.test", "https://shop.test", true},
		{"*.shop.test", "https://myshop.test", false},
		{"bücher.test", "https://xn--bcher-kva.test", true},
		{"*", "about:blank", false},
	} {
		if err := Check(c.pattern); err != nil {
			t.Error(err)
		}
		if Allow([]string{c.pattern}, c.url) != c.want {
			t.Errorf("%q on %q: want %t", c.pattern, c.url, c.want)
		}
	}
	for _, bad := range []string{"", "https://", "shop.test/cart", "sh*p.test", "shop.test:http", "a b"} {
		if Check(bad) == nil {
			t.Errorf("%q passed", bad)
		}
	}
}

func TestLocal(t *testing.T) {
	for url, want := range map[string]bool{
		"http://127.0.0.2:9": true, "http://a.localhost.:9": true, "http://[::ffff:7f00:1]:9": true,
		"http://0.0.0.0:9": true, "http://shop.test:9": false,
	} {
		if Local(url) != want || Port(url) != 9 {
			t.Errorf("%s: local %t, port %d", url, Local(url), Port(url))
		}
	}
}

func TestResolverRules(t *testing.T) {
	want := "MAP shop.test:443 shop.test:443, EXCLUDE *.cdn.test, EXCLUDE cdn.test, EXCLUDE localhost, MAP * ~NOTFOUND"
	if got := ResolverRules([]string{"https://shop.test", "*.cdn.test", "localhost"}); got != want {
		t.Errorf("got %q", got)
	}
	if got := ResolverRules([]string{"shop.test", "https://*"}) + ResolverRules(nil); got != "" {
		t.Errorf("any host is allowed, yet got %q", got)
	}
}
