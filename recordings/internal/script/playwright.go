package script

import (
	"cmp"
	_ "embed"
	"fmt"
	"io"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/pitwall-dev/pitwall/recordings/internal/loose"
)

//go:embed prelude.js
var prelude string

// Playwright writes a test for @playwright/test, and names the steps left out.
func (sc Script) Playwright(w io.Writer) (notes []string) {
	imports, helpers, _ := strings.Cut(strings.ReplaceAll(strings.ReplaceAll(prelude, "\r", ""), "\nexport ", "\n"), "\n")
	fmt.Fprintf(w, "// Exported by Pitwall. BASE_URL runs it against another server.\n%s\n\n", imports)
	fmt.Fprintf(w, "const base = process.env.BASE_URL ?? %s;\n\n", quote(sc.Origin))
	if sc.Width > 0 && sc.Height > 0 {
		fmt.Fprintf(w, "test.use({ viewport: { width: %d, height: %d } });\n\n", sc.Width, sc.Height)
	}
	answers := []any{}
	for _, s := range sc.Steps {
		if s.Tool == "handle_dialog" {
			answers = append(answers, s.answer())
		}
	}
	fmt.Fprintf(w, "test(%s, async ({ page, context }) => {\n  const run = follow(context, %s);\n", quote(sc.Title), quote(answers))
	tab := 0
	for _, s := range sc.Steps {
		lines := sc.actions(s)
		if lines == nil && s.Acts && s.Tool != "handle_dialog" && s.Tool != "switch_tab" {
			notes = append(notes, omitted(s, "Playwright"))
			fmt.Fprintf(w, "\n  // Step %d has no equivalent: %s\n", s.N, quote(s.Title))
			continue
		}
		// A dialog is answered at once here, so what followed it is already under way.
		step := "run.step"
		if s.Tool == "handle_dialog" {
			step = "test.step"
		}
		if s.Tool != "switch_tab" && lines != nil && s.Tab != tab {
			tab, lines = s.Tab, slices.Insert(lines, 0, fmt.Sprintf("page = await run.tab(%d);", s.Tab))
		}
		if s.Acts && s.Tool != "switch_tab" {
			lines = append(lines, checks(s)...)
		}
		if until := s.Args.Text("until"); s.Acts && s.Tool != "observe" && !s.Navigated {
			lines = append(lines, awaited(until)...)
		}
		if len(lines) > 0 {
			fmt.Fprintf(w, "\n  await %s(%s, async () => {\n    %s\n  });\n", step, quote(fmt.Sprintf("%d. %s", s.N, s.Title)), strings.Join(lines, "\n    "))
		}
	}
	fmt.Fprint(w, "});\n", helpers)
	return notes
}

func do(format string, args ...any) []string {
	return []string{"await " + fmt.Sprintf(format, args...) + ";"}
}

// set gives a field a value in the way that its kind takes one.
func set(el Element, value string) []string {
	switch {
	case el.toggles():
		return do("%s.setChecked(%t)", find(el), checked(value))
	case el.Tag == "select":
		return do("%s.selectOption(%s)", find(el), typed(value))
	case el.pops():
		return chooseByRole(el, []string{value})
	}
	return do("%s.fill(%s)", find(el), typed(value))
}

func chooseByRole(el Element, values []string) (lines []string) {
	if el.Role != "listbox" {
		lines = do("%s.click()", find(el))
	}
	for _, v := range values {
		lines = append(lines, do(`%sgetByRole("option", { name: %s, exact: true }).click()`, frameOf(el), quote(v))...)
	}
	return lines
}

// awaited waits for an until argument. One about the URL is covered by the step's own check.
func awaited(until string) []string {
	if css, ok := strings.CutPrefix(until, "css="); ok {
		return waits(Step{Args: Args{"target": css}})
	} else if strings.HasPrefix(until, "url=") {
		return nil
	}
	return waits(Step{Args: Args{"text": strings.TrimPrefix(until, "text=")}})
}

func (sc Script) actions(s Step) []string {
	a := s.Args
	el, targeted := s.Elements["target"]
	if !targeted && a["target"] != nil && s.Tool != "wait_for" {
		return nil
	}
	switch s.Tool {
	case "navigate":
		if method, ok := map[string]string{"back": "goBack", "forward": "goForward", "reload": "reload"}[a.Text("action")]; ok {
			return do("page.%s()", method)
		}
		return do("page.goto(%s)", sc.address(s))
	case "click":
		if el.Tag == "option" {
			return do(`%s.locator("xpath=ancestor::select").selectOption({ label: %s })`, find(el), quote(el.Name))
		}
		return do("%s.click(%s)", find(el), clickOptions(a, el))
	case "observe":
		var lines []string
		if first, ok := s.Elements["click_first"]; ok {
			lines = do("%s.click()", find(first))
		}
		if lines = append(lines, awaited(a.Text("until"))...); a["then_click"] != nil {
			lines = append(lines, do("%s.click()", find(s.Elements["then_click"]))...)
		}
		return lines
	case "configure_session":
		if width, height := s.viewport(); height > 0 {
			return do("page.setViewportSize({ width: %d, height: %d })", width, height)
		}
	case "hover":
		return do("%s.hover()", find(el))
	case "type":
		lines := do("page.keyboard.type(%s)", typed(a.Text("text")))
		if targeted && a.Text("clear") == "false" {
			lines = append(do(`%s.press("End")`, find(el)), lines...)
		} else if targeted {
			lines = set(el, a.Text("text"))
		}
		if a.Is("submit") {
			lines = append(lines, do(`page.keyboard.press("Enter")`)...)
		}
		return lines
	case "fill_form":
		var lines []string
		for _, f := range s.fields() {
			lines = append(lines, set(f.Element, f.value)...)
		}
		return lines
	case "select_option":
		if el.Tag == "select" {
			return do("%s.selectOption(%s)", find(el), quote(a.List("values")))
		}
		return chooseByRole(el, a.List("values"))
	case "press_key":
		key := typed(strings.Join(chord(a.Text("key")), "+"))
		if !targeted {
			return do("page.keyboard.press(%s)", key)
		}
		return do("%s.press(%s)", find(el), key)
	case "scroll":
		x, y := s.scrollBy()
		switch {
		case !targeted:
			return do("page.mouse.wheel(%g, %g)", x, y)
		case s.reveals():
			return do("%s.scrollIntoViewIfNeeded()", find(el))
		}
		return do("%s.evaluate((e) => e.scrollBy(%g, %g))", find(el), x, y)
	case "drag":
		from, to := s.Elements["from"], s.Elements["to"]
		// A list that follows the pointer needs more than one move.
		return do("%s.dragTo(%s, %s)", find(from), find(to), quote(struct {
			From  *Point `json:"sourcePosition,omitempty"`
			To    *Point `json:"targetPosition,omitempty"`
			Steps int    `json:"steps"`
		}{from.At, to.At, 5}))
	case "file_upload":
		if el.Tag == "input" {
			return do("%s.setInputFiles(%s)", find(el), quote(a.List("paths")))
		}
		return slices.Concat([]string{`const chooser = page.waitForEvent("filechooser");`}, do("%s.click()", find(el)),
			do("(await chooser).setFiles(%s)", quote(a.List("paths"))))
	case "evaluate":
		// The expression stays a string, so that it runs in the page and never in the test.
		if targeted {
			return do("%s.evaluate(script, %s)", find(el), quote(a.Text("expression")))
		}
		return do(`page.locator(":root").evaluate(script, %s)`, quote(a.Text("expression")))
	case "switch_tab":
		if a.Text("action") == "open" && a.Text("url") != "" {
			return do("(await context.newPage()).goto(%s)", sc.address(s))
		} else if a.Text("action") == "open" {
			return do("context.newPage()")
		} else if a.Text("action") == "close" {
			return do("(await run.tab(%d)).close()", s.Tab)
		}
	case "wait_for":
		return waits(s)
	}
	return nil
}

func waits(s Step) []string {
	a, not, line := s.Args, "", ""
	if a.Is("gone") {
		not = ".not"
	}
	el, found := s.Elements["target"]
	switch {
	case a.Text("text") != "":
		line = fmt.Sprintf("expect.poll(() => shows(page, %s)).toBe(%t)", quote(a.Text("text")), not == "")
	case a.Text("js") != "" && not == "":
		line = fmt.Sprintf(`expect.poll(() => page.locator(":root").evaluate(script, %s).catch(() => false)).toBeTruthy()`, quote(a.Text("js")))
	case a.Text("url") != "" && s.URL != "":
		line = expectURL(s.URL)
	case a.Is("network_idle"):
		line = `page.waitForLoadState("networkidle")`
	case found && not == "":
		line = fmt.Sprintf("expect%s.toBeVisible()", find(el))
	case a.Text("target") != "":
		locator := fmt.Sprintf("locator(%s)", quote(a.Text("target")))
		if text, ok := strings.CutPrefix(a.Text("target"), "text="); ok {
			return waits(Step{Args: Args{"text": text, "gone": a["gone"]}})
		} else if m := roleAndName.FindStringSubmatch(a.Text("target")); m != nil {
			locator = byRole(m[1], m[2])
		} else if refOrPoint.MatchString(a.Text("target")) {
			return nil
		}
		line = fmt.Sprintf("expect(page.%s.first())%s.toBeVisible()", locator, not)
	default:
		return nil
	}
	return []string{"await " + line + ";"}
}

var (
	roleAndName = regexp.MustCompile(`^([a-z]+) "(.*)"$`)
	refOrPoint  = regexp.MustCompile(`^(e\d+|[\d.]+, ?[\d.]+)$`)
	secretName  = regexp.MustCompile(`\{\{secret:([^{}]+)\}\}`)
)

func checks(s Step) (lines []string) {
	for _, r := range s.Responses {
		line := fmt.Sprintf("await run.received(%s);", regex(fmt.Sprintf("^%d %s %s$", r.Status, regexp.QuoteMeta(r.Method), pathPattern(r.URL))))
		if !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	if s.Navigated && loose.Origin(s.URL) != "" {
		lines = append(lines, "await "+expectURL(s.URL)+";")
	}
	for _, alert := range s.Alerts {
		pattern := strings.ReplaceAll(wild(loose.Text(strings.TrimSuffix(alert, "…"), ""), ".+"), " ", `\s*`)
		lines = append(lines, fmt.Sprintf("await expect.poll(() => shows(page, %s)).toBe(true);", regex(pattern)))
	}
	return lines
}

func expectURL(address string) string {
	return fmt.Sprintf("expect(page).toHaveURL(%s)", regex("^[^/]+//[^/]+"+pathPattern(address)+"([?#]|$)"))
}

// pathPattern matches the path of address, with any ids in place of its own.
func pathPattern(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ".*"
	}
	return wild(loose.Path("/"+strings.TrimPrefix(u.EscapedPath(), "/")), "[^/]+")
}

func wild(text, anything string) string {
	parts := strings.Split(secretName.ReplaceAllString(text, loose.Any), loose.Any)
	for i := range parts {
		parts[i] = regexp.QuoteMeta(parts[i])
	}
	return strings.Join(parts, anything)
}

// regex writes a literal. Quotes and > are escaped too, because Playwright
// mangles them when it puts a pattern into a selector.
func regex(pattern string) string {
	var out strings.Builder
	for _, r := range cmp.Or(pattern, ".?") {
		switch {
		case r == '/':
			out.WriteString(`\/`)
		case strings.ContainsRune("\"'`>\u2028\u2029", r) || unicode.IsControl(r):
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	return "/" + out.String() + "/"
}

func (sc Script) address(s Step) string {
	address := s.Args.Text("url")
	if !strings.Contains(address, "://") && loose.Origin(s.URL) != "" {
		address = s.URL // Pitwall completed it
	}
	if sc.Origin != "" && loose.Origin(address) == sc.Origin {
		return "base + " + typed(loose.Short(address, sc.Origin))
	}
	return typed(address)
}

// typed is an expression for text, with its secrets read from the environment.
func typed(text string) string {
	var parts []string
	done := 0
	for _, m := range secretName.FindAllStringSubmatchIndex(text, -1) {
		if m[0] > done {
			parts = append(parts, quote(text[done:m[0]]))
		}
		parts, done = append(parts, "secret("+quote(text[m[2]:m[3]])+")"), m[1]
	}
	if done < len(text) || parts == nil {
		parts = append(parts, quote(text[done:]))
	}
	return strings.Join(parts, " + ")
}

func clickOptions(a Args, el Element) string {
	options := map[string]any{}
	if el.At != nil {
		options["position"] = el.At
	}
	if b := a.Text("button"); b != "" && b != "left" {
		options["button"] = b
	}
	if n := a.Number("count"); n > 1 {
		options["clickCount"] = n
	}
	if m := a.List("modifiers"); len(m) > 0 {
		options["modifiers"] = chord(strings.Join(m, "+"))
	}
	if len(options) == 0 {
		return ""
	}
	return quote(options)
}

func byRole(role, name string) string {
	if role == "clickable" || role == "text" || role == "generic" {
		return fmt.Sprintf("getByText(%s, { exact: true })", quote(name))
	}
	return fmt.Sprintf("getByRole(%s, { name: %s, exact: true })", quote(role), quote(name))
}

func frameOf(el Element) string {
	root := "page."
	for _, frame := range el.Frames {
		root += "frameLocator(" + quote(frame) + ")."
	}
	return root
}

// find is an expression for an element, in brackets. CSS comes last, because it
// is the first to go stale; it is there for names that Playwright computes
// differently.
func find(el Element) string {
	root := frameOf(el)
	css := root + "locator(" + quote(strings.Join(append(slices.Clone(el.Shadow), el.CSS), " >> ")) + ")"
	if slices.Contains([]string{"row", "listitem", "article"}, el.RowRole) && el.RowName != "" {
		// Without its row, a selector would find whatever has moved into its place.
		words := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSuffix(el.RowName, "…")), " ", `[^]*`)
		root += fmt.Sprintf("getByRole(%s).filter({ hasText: %s }).", quote(el.RowRole), regex(words))
		css = root + `locator("*").and(` + css + ")"
	}
	var ways []string
	if el.TestID != "" {
		ways = append(ways, root+"locator("+quote(el.TestID)+")")
	}
	if el.Name != "" && el.Role != "" {
		ways = append(ways, root+byRole(el.Role, el.Name))
	}
	if el.CSS != "" || ways == nil {
		ways = append(ways, css)
	}
	return "(await one(" + strings.Join(ways, ", ") + "))"
}
