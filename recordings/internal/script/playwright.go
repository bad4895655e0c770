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

	"github.com/pitwall-dev/pitwall/recordings/internal/fact"
	"github.com/pitwall-dev/pitwall/recordings/internal/loose"
)

//go:embed prelude.js
var prelude string

// A test gets this many milliseconds, and so many more for each step.
const (
	testTime = 30_000
	stepTime = 10_000
)

// Playwright writes a test for @playwright/test, and names the steps left out.
func (sc Script) Playwright(w io.Writer) (notes []string) {
	source := strings.ReplaceAll(prelude, "\r", "")
	imports, helpers, _ := strings.Cut(strings.ReplaceAll(source, "\nexport ", "\n"), "\n/** @typedef")
	helpers = "\n/** @typedef" + helpers
	fmt.Fprintf(w, "// Exported by Pitwall. BASE_URL runs it against another server.\n%s\n", imports)
	fmt.Fprintf(w, "const base = process.env.BASE_URL ?? %s;\n\n", quote(sc.Origin))
	if sc.Width > 0 && sc.Height > 0 {
		fmt.Fprintf(w, "test.use({ viewport: { width: %d, height: %d } });\n\n", sc.Width, sc.Height)
	}
	fmt.Fprintf(w, "test(%s, async ({ page, context }) => {\n", quote(sc.Title))
	fmt.Fprintf(w, "  test.setTimeout(%d);\n  const run = follow(context, %s);\n", testTime+stepTime*len(sc.Steps), answers(sc.Steps))
	tab := 0
	for _, s := range sc.Steps {
		lines := translate(s, sc.statements)
		if lines == nil && (s.Acts || len(s.Operations) > 0) && !s.answersDialog() && !s.ManagesTabs() {
			notes = append(notes, omitted(s, "Playwright"))
			fmt.Fprintf(w, "\n  // Step %d has no equivalent: %s\n", s.N, quote(s.Title))
			continue
		}
		if lines != nil && s.Tab != tab && !s.ManagesTabs() {
			tab = s.Tab
			lines = slices.Insert(lines, 0, fmt.Sprintf("page = await run.tab(%d);", s.Tab))
		}
		writeStep(w, s, append(lines, afterwards(s)...))
	}
	fmt.Fprint(w, "});\n", helpers)
	return notes
}

// answers is an expression for what the dialogs are told, in order.
func answers(steps []Step) string {
	var all []string
	for _, s := range steps {
		if !s.answersDialog() {
			continue
		}
		if text, isText := s.answer().(string); isText {
			all = append(all, typed(text))
		} else {
			all = append(all, quote(s.answer()))
		}
	}
	return "[" + strings.Join(all, ",") + "]"
}

func writeStep(w io.Writer, s Step, lines []string) {
	if len(lines) == 0 {
		return
	}
	// A dialog is answered at once here, so what followed it is already under way.
	step := "run.step"
	if s.answersDialog() {
		step = "test.step"
	}
	title := quote(fmt.Sprintf("%d. %s", s.N, s.Title))
	fmt.Fprintf(w, "\n  await %s(%s, async () => {\n    %s\n  });\n", step, title, strings.Join(lines, "\n    "))
}

// afterwards asserts what came of an action.
func afterwards(s Step) []string {
	if !s.Acts {
		return nil
	}
	var lines []string
	if !s.ManagesTabs() {
		lines = checks(s)
	}
	if !s.Does(fact.DoWaitText, fact.DoWaitElement) {
		lines = append(lines, awaited(s.Until)...)
	}
	return lines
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
		lines = append(lines, do("(await one(%[1]s%[2]s, %[1]s%[3]s)).click()", frameOf(el), byRole("option", v), byRole("text", v))...)
	}
	return lines
}

// awaited waits for an until argument. One about the URL is covered by the step's own check.
func awaited(until string) []string {
	switch {
	case until == "" || strings.HasPrefix(until, "url="):
		return nil
	case strings.HasPrefix(until, "css="):
		return awaitTarget(until, false)
	}
	return awaitText(strings.TrimPrefix(until, "text="), false)
}

// statements translates one operation, or returns nil.
func (sc Script) statements(s Step, op fact.Operation) []string {
	el, targeted := s.Elements[op.Arg]
	switch {
	case op.Verb == fact.DoWaitElement && (!targeted || op.Gone):
		return awaitTarget(op.Text, op.Gone)
	case targeted:
		return onElement(s, op, el)
	case s.LacksElement(op):
		return nil
	}
	return sc.onPage(s, op)
}

func (sc Script) onPage(s Step, op fact.Operation) []string {
	switch op.Verb {
	case fact.DoNavigate:
		return do("page.goto(%s)", sc.address(op.URL, s))
	case fact.DoBack:
		return do("page.goBack()")
	case fact.DoForward:
		return do("page.goForward()")
	case fact.DoReload:
		return do("page.reload()")
	case fact.DoResize:
		return do("page.setViewportSize({ width: %d, height: %d })", op.Width, op.Height)
	case fact.DoPress:
		return pressKey(op)
	case fact.DoScroll:
		if op.Until != "" {
			return scrollUntil(op, `page.locator(":root")`)
		}
		x, y := scrollBy(op)
		return do("page.mouse.wheel(%d, %d)", x, y)
	case fact.DoScript:
		// The expression stays a string, so that it runs in the page and never in the test.
		return do(`page.locator(":root").evaluate(script, %s)`, quote(op.Text))
	case fact.DoOpenTab:
		if op.URL == "" {
			return do("context.newPage()")
		}
		return do("(await context.newPage()).goto(%s)", sc.address(op.URL, s))
	case fact.DoCloseTab:
		return do("(await run.tab(%d)).close()", s.Tab)
	case fact.DoWaitText:
		return awaitText(op.Text, op.Gone)
	case fact.DoWaitNetwork:
		return do(`page.waitForLoadState("networkidle")`)
	case fact.DoWaitScript:
		if !op.Gone {
			return do(`expect.poll(() => page.locator(":root").evaluate(script, %s).catch(() => false)).toBeTruthy()`, quote(op.Text))
		}
	case fact.DoWaitURL:
		if s.URL != "" {
			return do("%s", expectURL(s.URL))
		}
	}
	return nil
}

func onElement(s Step, op fact.Operation, el Element) []string {
	switch op.Verb {
	case fact.DoClick:
		if el.Tag == "option" {
			return do(`%s.locator("xpath=ancestor::select").selectOption({ label: %s })`, find(el), quote(el.Name))
		}
		return do("%s.click(%s)", find(el), clickOptions(op, el))
	case fact.DoHover:
		return do("%s.hover(%s)", find(el), clickOptions(op, el))
	case fact.DoFill:
		return set(el, op.Text)
	case fact.DoAppend:
		return slices.Concat(do(`%s.press("End")`, find(el)), do("page.keyboard.type(%s)", typed(op.Text)))
	case fact.DoSelect:
		if el.Tag == "select" {
			return do("%s.selectOption(%s)", find(el), list(op.Values))
		}
		return chooseByRole(el, op.Values)
	case fact.DoPress:
		if op.Count > 1 || op.Hold > 0 {
			return slices.Concat(do("%s.focus()", find(el)), pressKey(op))
		}
		return do("%s.press(%s)", find(el), typedKey(op.Text))
	case fact.DoReveal:
		return do("%s.scrollIntoViewIfNeeded()", find(el))
	case fact.DoScroll:
		if op.Until != "" {
			return scrollUntil(op, find(el))
		}
		x, y := scrollBy(op)
		return do("%s.evaluate((e) => e.scrollBy(%d, %d))", find(el), x, y)
	case fact.DoDrag:
		if len(op.Path) > 0 {
			return dragAlong(op.Path, el, s.Elements[op.To])
		}
		return drag(el, s.Elements[op.To])
	case fact.DoUpload:
		return upload(el, op.Values)
	case fact.DoScript:
		return do("%s.evaluate(script, %s)", find(el), quote(op.Text))
	case fact.DoWaitElement:
		return do("expect%s.toBeVisible()", find(el))
	}
	return nil
}

func list(values []string) string { return quote(append([]string{}, values...)) }

func typedKey(key string) string { return typed(strings.Join(chord(key), "+")) }

func drag(from, to Element) []string {
	type options struct {
		From  *Point `json:"sourcePosition,omitempty"`
		To    *Point `json:"targetPosition,omitempty"`
		Steps int    `json:"steps"`
	}
	// A list that follows the pointer needs more than one move.
	return do("%s.dragTo(%s, %s)", find(from), find(to), quote(options{From: from.At, To: to.At, Steps: 5}))
}

// dragAlong measures its path from the first element, wherever that is now.
func dragAlong(path [][2]float64, from, to Element) []string {
	var points []Point
	for _, point := range path {
		points = append(points, Point{X: point[0] - from.X, Y: point[1] - from.Y})
	}
	return slices.Concat(
		do("%s.hover(%s)", find(from), clickOptions(fact.Operation{}, from)),
		do("page.mouse.down()"),
		do("moveThrough(%s, %s)", find(from), quote(points)),
		do("%s.hover(%s)", find(to), clickOptions(fact.Operation{}, to)),
		do("page.mouse.up()"),
	)
}

func pressKey(op fact.Operation) []string {
	arguments := typedKey(op.Text)
	if op.Hold > 0 {
		arguments += fmt.Sprintf(", { delay: %d }", op.Hold)
	}
	lines := do("page.keyboard.press(%s)", arguments)
	if op.Count > 1 {
		lines[0] = fmt.Sprintf("for (let n = 0; n < %d; n++) %s", op.Count, lines[0])
	}
	return lines
}

func scrollUntil(op fact.Operation, scroller string) []string {
	came := fmt.Sprintf("shows(page, %s)", quote(strings.TrimPrefix(op.Until, "text=")))
	selector, isCSS := strings.CutPrefix(op.Until, "css=")
	address, isURL := strings.CutPrefix(op.Until, "url=")
	if isCSS {
		came = fmt.Sprintf("page.locator(%s).first().isVisible()", quote(selector))
	} else if isURL {
		came = regex(strings.ReplaceAll(regexp.QuoteMeta(address), `\*`, ".*")) + ".test(page.url())"
	}
	return do("scrollUntil(%s, %s, async () => %s)", scroller, quote(scrollStep(op)), came)
}

func upload(el Element, paths []string) []string {
	if el.Tag == "input" {
		return do("%s.setInputFiles(%s)", find(el), list(paths))
	}
	return do("upload(%s, %s)", find(el), list(paths))
}

func awaitText(text string, gone bool) []string {
	return do("expect.poll(() => shows(page, %s)).toBe(%t)", quote(text), !gone)
}

// awaitTarget waits for a target as the agent gave it.
func awaitTarget(target string, gone bool) []string {
	if strings.HasPrefix(target, "text=") {
		return awaitText(strings.TrimPrefix(target, "text="), gone)
	}
	if refOrPoint.MatchString(target) {
		return nil
	}
	locator := fmt.Sprintf("locator(%s)", quote(strings.TrimPrefix(target, "css=")))
	named := roleAndName.FindStringSubmatch(target)
	if named != nil {
		locator = byRole(named[1], named[2])
	}
	if gone {
		return do("expect(page.%s.first()).not.toBeVisible()", locator)
	}
	return do("expect(page.%s.first()).toBeVisible()", locator)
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
	return loose.Pattern(secretName.ReplaceAllString(text, loose.Any), anything)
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

func (sc Script) address(address string, s Step) string {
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
		parts = append(parts, "secret("+quote(text[m[2]:m[3]])+")")
		done = m[1]
	}
	if done < len(text) || parts == nil {
		parts = append(parts, quote(text[done:]))
	}
	return strings.Join(parts, " + ")
}

func clickOptions(op fact.Operation, el Element) string {
	options := map[string]any{}
	if el.At != nil {
		options["position"] = el.At
	}
	if op.Button != "" && op.Button != "left" {
		options["button"] = op.Button
	}
	if op.Count > 1 {
		options["clickCount"] = op.Count
	}
	if op.Hold > 0 {
		options["delay"] = op.Hold
	}
	if len(op.Values) > 0 {
		options["modifiers"] = chord(strings.Join(op.Values, "+"))
	}
	if len(options) == 0 {
		return ""
	}
	return quote(options)
}
