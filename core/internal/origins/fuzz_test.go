package origins

import (
	"net/url"
	"strings"
	"testing"
)

// The standard library's parser is the second opinion on where a URL leads.
func FuzzOnlyTheListedHostIsAllowed(f *testing.F) {
	for _, address := range []string{
		"https://shop.test/a", "https://shop.test@other.test/", "https://other.test/?https://shop.test", "https://a.shop.test:443",
		"https://othershop.test", "blob:https://shop.test/1", `https://other.test\@shop.test`, "http://[::1]:80",
	} {
		f.Add(address)
	}
	f.Fuzz(func(t *testing.T, address string) {
		_, _ = Check(address), ResolverRules([]string{address})
		u, err := url.Parse(address)
		if err != nil || u.Host == "" {
			return
		}
		host := strings.TrimSuffix(strings.ToLower(u.Hostname()), ".")
		if Allow([]string{"https://shop.test"}, address) && (host != "shop.test" || u.Scheme != "https" && u.Scheme != "wss") ||
			Allow([]string{"*.shop.test"}, address) && !strings.HasSuffix("."+host, ".shop.test") {
			t.Errorf("%q is allowed, and leads to %s", address, host)
		}
	})
}
