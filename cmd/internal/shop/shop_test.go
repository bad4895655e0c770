package shop_test

import (
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/pitwall-dev/pitwall/cmd/internal/shop"
)

type customer struct {
	t      *testing.T
	shop   *shop.Shop
	client *http.Client
}

func enter(t *testing.T) customer {
	s, err := shop.Start()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	jar, _ := cookiejar.New(nil)
	return customer{t, s, &http.Client{Jar: jar}}
}

// gets sends "METHOD /path", checks the status and a text, and returns the body.
func (c customer) gets(request, body string, status int, text string) string {
	c.t.Helper()
	method, path, _ := strings.Cut(request, " ")
	req, _ := http.NewRequest(method, c.shop.URL+path, strings.NewReader(body))
	req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := c.client.Do(req)
	if err != nil {
		c.t.Fatal(err)
	}
	defer response.Body.Close()
	page, _ := io.ReadAll(response.Body)
	if response.StatusCode != status || !strings.Contains(string(page), text) {
		c.t.Fatalf("%s: want %d with %q, got %d:\n%s", request, status, text, response.StatusCode, page)
	}
	return string(page)
}

func (c customer) signsIn() {
	c.t.Helper()
	c.gets("POST /login", url.Values{"email": {shop.Email}, "password": {shop.Password}}.Encode(), 200, "<h1>Orders")
}

func TestOnlyTheRightPasswordOpensTheShop(t *testing.T) {
	c := enter(t)
	c.gets("GET /orders", "", 200, "<h1>Sign in")
	c.gets("DELETE /api/orders/2", "", 401, "sign in first")
	c.gets("POST /login", "email="+shop.Email+"&password=guess", 401, "Wrong email or password")
	c.signsIn()
	c.gets("GET /logout", "", 200, "<h1>Sign in")
	c.gets("GET /", "", 200, "<h1>Sign in")
}

func TestSaveFailsAndDeleteWorks(t *testing.T) {
	c := enter(t)
	c.signsIn()
	c.gets("POST /api/items", `{"name":"Tyres"}`, 500, `{"error":"title is required"}`)
	c.gets("DELETE /api/orders/2", "", 200, "Beta")
	c.gets("DELETE /api/orders/2", "", 404, "no such order")
	if got := c.shop.Orders(); !slices.Equal(got, []string{"Alpha", "Gamma", "Delta", "Omega"}) {
		t.Errorf("orders left: %v", got)
	}
	if got := c.shop.Received(); !slices.Contains(got, shop.Request{Method: "POST", Path: "/api/items", Body: `{"name":"Tyres"}`}) {
		t.Errorf("received: %v", got)
	}
}

func TestVariations(t *testing.T) {
	c := enter(t)
	c.signsIn()
	c.shop.Reset(shop.Variation{Restyled: true, SaveWorks: true, Fail: "DELETE /api/orders", Gone: "Delete", Doubled: "Save"})
	page := c.gets("GET /orders", "", 200, `id="v2-filter"`)
	if strings.Contains(page, ">Delete<") || strings.Count(page, ">Save<") != 2 {
		t.Errorf("want no Delete and two Saves in:\n%s", page)
	}
	c.gets("POST /api/items", `{"name":"Tyres"}`, 201, "Tyres")
	c.gets("DELETE /api/orders/2", "", 500, "internal error")
}
