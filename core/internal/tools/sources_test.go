package tools_test

import (
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/core/internal/testkit"
)

const couponSource = `function applyCoupon(cart) {
  console.log("applying");
  return cart.coupon.percent;
}
document.querySelector("button").onclick = () => applyCoupon({});`

func minified(source, name string, loader api.Loader) (code, sourceMap string) {
	built := api.Transform(source, api.TransformOptions{
		Sourcefile:        name,
		Loader:            loader,
		Sourcemap:         api.SourceMapExternal,
		MinifyWhitespace:  true,
		MinifyIdentifiers: true,
		Format:            api.FormatIIFE,
	})
	return string(built.Code), string(built.Map)
}

// servesCoupon serves a page whose script names mapURL as its map, and returns the page's address.
func servesCoupon(site *testkit.Site, name, mapURL string) string {
	code, _ := minified(couponSource, "../src/coupon.js", api.LoaderJS)
	site.Page("/"+name+".js", code+"//# sourceMappingURL="+mapURL)
	return site.Page("/"+name, `<button>Apply</button><script src="/`+name+`.js"></script>`)
}

// seesMapped waits, since on a busy machine a map can take longer than a reply gives it.
func seesMapped(t *testing.T, agent *testkit.Agent) {
	t.Helper()
	testkit.Eventually(t, "the mapped error", func() bool {
		return strings.Contains(agent.Must("console_logs", nil).Text, "(src/coupon.js:3 in applyCoupon)")
	})
	agent.Click("button").Has("(src/coupon.js:3 in applyCoupon)").Lacks(".map")
}

func TestPlacesGoThroughSourceMaps(t *testing.T) {
	t.Parallel()
	agent := testkit.NewAgent(t)
	site := testkit.Serve(t)
	_, sourceMap := minified(couponSource, "../src/coupon.js", api.LoaderJS)
	site.Page("/good.map.json", sourceMap)
	site.Page("/broken.map.json", sourceMap[:40])
	site.HandleFunc("/slow.map.json", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })

	agent.Navigate(servesCoupon(site, "broken", "broken.map.json"))
	agent.Click("button").Has("TypeError", "(broken.js:1)")
	agent.Navigate(servesCoupon(site, "slow", "slow.map.json"))
	agent.Click("button").Has("TypeError", "(slow.js:1)")

	agent.Navigate(servesCoupon(site, "good", "good.map.json"))
	agent.Click("button")
	seesMapped(t, agent)
	agent.Must("console_logs", nil).Has("applying (src/coupon.js:2", "at applyCoupon (src/coupon.js:3:")
	if fetches := slices.DeleteFunc(site.Received(), func(r string) bool { return r != "GET /good.map.json" }); len(fetches) != 1 {
		t.Errorf("the map was fetched %d times", len(fetches))
	}

	css, cssMap := minified("h1 {\n  margin: 0;\n}\n.total {\n  color: red;\n}", "../src/cart.css", api.LoaderCSS)
	site.Page("/cart.css", css+"/*# sourceMappingURL=cart.map.json */")
	site.Page("/cart.map.json", cssMap)
	agent.Navigate(site.Page("/styled", `<link rel=stylesheet href=cart.css><p class=total data-insp-path="src/Cart.jsx:7:3:p">1500</p><h1>Cart</h1>`))
	testkit.Eventually(t, "the mapped rule", func() bool {
		return strings.Contains(agent.Must("inspect_element", `{"target":".total"}`).Has("source: src/Cart.jsx:7:3").Text, ".total (src/cart.css:4)")
	})
	agent.Must("inspect_element", `{"target":"h1"}`).Lacks("source:", "components:")
}

func TestSourceMapsObeyTheAllowlist(t *testing.T) {
	t.Parallel()
	site := testkit.Serve(t)
	elsewhere := testkit.Serve(t)
	agent := testkit.Connect(t, testkit.Open(t, core.Options{AllowOrigins: []string{site.URL}}), core.AgentOptions{})
	_, sourceMap := minified(couponSource, "../src/coupon.js", api.LoaderJS)
	site.HandleFunc("/good.map.json", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, sourceMap) })
	site.Handle("/moved.map.json", http.RedirectHandler(elsewhere.Page("/a.map.json", sourceMap), http.StatusFound))

	for name, mapURL := range map[string]string{"far": elsewhere.URL + "/a.map.json", "moved": "moved.map.json"} {
		agent.Navigate(servesCoupon(site, name, mapURL))
		agent.Click("button").Has("(" + name + ".js:1)").Lacks(".map")
	}
	agent.Navigate(servesCoupon(site, "good", "good.map.json"))
	agent.Click("button")
	seesMapped(t, agent)
	agent.Must("network_monitor", `{"pattern":".js"}`).Has("moved.js").Lacks(".map")
	if got := elsewhere.Received(); len(got) > 0 {
		t.Errorf("a site outside the list received %v", got)
	}
}
