package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/pitwall-dev/pitwall/cmd/internal/shop"
)

// Start opens a shop, a workbench with those flags in a terminal, and an agent
// that is connected through `pitwall mcp`.
func Start(t testing.TB, flags ...string) (*Shop, *Agent, *Human) {
	t.Helper()
	return NewHome(t).Start(flags...)
}

// Start is the function Start, in this home.
func (h *Home) Start(flags ...string) (*Shop, *Agent, *Human) {
	h.t.Helper()
	site := OpenShop(h.t)
	human := h.Human(flags...)
	human.Sees("pitwall")
	h.Status()
	return site, h.Agent(), human
}

// Shop is the demo's shop, with checks on what it received.
type Shop struct {
	*shop.Shop
	t testing.TB
}

// OpenShop starts a shop that lives as long as the test.
func OpenShop(t testing.TB) *Shop {
	t.Helper()
	s, err := shop.Start()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return &Shop{Shop: s, t: t}
}

func (s *Shop) matching(request string) []shop.Request {
	return slices.DeleteFunc(s.Received(), func(r shop.Request) bool { return r.String() != request })
}

// ReceivedOne waits for a request such as "POST /api/items", checks that it came
// only once, and returns its body.
func (s *Shop) ReceivedOne(request string) string {
	s.t.Helper()
	patiently(func() bool { return len(s.matching(request)) > 0 })
	got := s.matching(request)
	if len(got) != 1 {
		s.t.Fatalf("the shop should have received %s once: %v", request, s.Received())
	}
	return got[0].Body
}

// ReceivedNo checks that no such request has come.
func (s *Shop) ReceivedNo(request string) {
	s.t.Helper()
	if len(s.matching(request)) > 0 {
		s.t.Errorf("the shop should not have received %s: %v", request, s.Received())
	}
}

// DeleteButton is the target of an order's Delete. Beta is order 2.
func DeleteButton(order int) string { return fmt.Sprintf(`[data-order="%d"] button`, order) }

// SignsIn takes the agent to the shop's orders, in three calls.
func (a *Agent) SignsIn(s *Shop) Reply {
	a.t.Helper()
	a.Calls("navigate", Args{"url": s.URL + "/login"})
	a.Calls("fill_form", Args{"fields": []Args{
		{"target": `textbox "Email"`, "value": shop.Email},
		{"target": `textbox "Password"`, "value": shop.Password},
	}})
	return a.Calls("click", Args{"target": `button "Sign in"`}).Has(`heading "Orders"`)
}

// NPM returns a path under the node_modules of the pinned test packages. Tests
// that use it belong behind the build tag `full`.
func NPM(t testing.TB, path string) string {
	t.Helper()
	path = filepath.Join(Root(), "cmd", "internal", "e2e", "testdata", "npm", "node_modules", path)
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("%v: run `make test-packages`", err)
	}
	return path
}
