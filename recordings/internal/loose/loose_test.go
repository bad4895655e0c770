package loose

import "testing"

const home = "https://shop.test"

func TestContentMasksWhatIsVolatile(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"report.txt 31m ago":                             "report.txt *",
		"opened now by alice":                            "opened * by alice",
		"opened 2 minutes ago by alice":                  "opened * by alice",
		"Saved less than a minute ago":                   "Saved *",
		"Saved just now":                                 "Saved *",
		"Due in 3 days":                                  "Due *",
		"Dec. 29, 2026, 4:35 a.m. admin Added.":          "* admin Added.",
		"Dec. 29, 2026, noon admin":                      "* admin",
		"Spares 12 Dec. 29, 2026, 4:35 a.m.":             "Spares 12 *",
		"Dec 29, 2026, 5:22 AM UTC":                      "*",
		"Tue, 29 Dec 2026 04:35:31 GMT":                  "*",
		"At 2026-12-29T04:35:31.120Z it began":           "At * it began",
		"Page: 12ms Template: 1.5 s":                     "Page: * Template: *",
		"Uptime 0m":                                      "Uptime *",
		"Uptime 1h 3m":                                   "Uptime *",
		"Commit 3fa9c01b2e by bob":                       "Commit * by bob",
		"Job 0b9d6c1e-8f3a-4c57-9d21-5e7f8a6b4c3d ended": "Job * ended",
		"Milk at 1798518931000":                          "Milk at *",
		"Order 10432 placed":                             "Order * placed",
		"Issue #12 closed":                               "Issue #* closed",
		"Key Zk3pQ9vX2mL7":                               "Key *",
		"Clone https://shop.test/a.git":                  "Clone */a.git",
		"Clone http://localhost:3000/a.git":              "Clone */a.git",
		"Hello {{secret:TOKEN_2}}":                       "Hello *",
	} {
		if got := Content(text, home); got != want {
			t.Errorf("Content(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestContentKeepsWhatIsNot(t *testing.T) {
	t.Parallel()
	for _, text := range []string{
		"Total 1500", "Total 1,250,000.50", "Balance 12500000", "13 orders", "Buy now", "It is now open", "Order 12.50",
		"Total for this order: 1500", "2 items", "30 days", "Version 1.25.5", "3 members", "1500 m", "Windows11", "5 stars", "defaced",
	} {
		if got := Content(text, home); got != text {
			t.Errorf("Content(%q) = %q", text, got)
		}
	}
}

func TestShapeDropsCounts(t *testing.T) {
	t.Parallel()
	if got := Shape("Beta 12.00 3 comments 5m ago", home); got != "Beta * comments *" {
		t.Errorf("got %q", got)
	}
}

func TestURLMasksIds(t *testing.T) {
	t.Parallel()
	for address, want := range map[string]string{
		home + "/issues/7#issuecomment-2": "/issues/*#issuecomment-*",
		home + "/a#tab_12":                "/a#tab_*",
		home + "/a#/orders/12":            "/a#/orders/*",
		home + "/poll?1798518931000":      "/poll?*=",
		home + "/v2/list?sort=name":       "/v2/list?sort=name",
	} {
		if got := URL(address, home); got != want {
			t.Errorf("URL(%q) = %q, want %q", address, got, want)
		}
	}
}

func TestProgress(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]bool{
		"Saving…": true, "Loading orders...": true, "One moment, please wait": true,
		"Saved": false, "Saving failed": false, "Billing is done at the end of each month for every…": false,
	} {
		if Progress(text) != want {
			t.Errorf("%q: %t", text, !want)
		}
	}
}
