package tools

import (
	"context"
	"regexp"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/plan"
	"github.com/pitwall-dev/pitwall/recordings"
)

type evaluateArgs struct {
	engine.Acting `hide:"true"`
	Expression    string `json:"expression"`
	MaybeTargeted
}

func (a *evaluateArgs) Check() error {
	if strings.TrimSpace(a.Expression) == "" {
		return invalid("expression is empty.")
	}
	return nil
}

// tips name the tool that does better what a script is doing.
var tips = []struct {
	script *regexp.Regexp
	tip    string
}{
	{regexp.MustCompile(`\.click\(\)|new (Mouse|Pointer)Event`), "click sends a real click and checks that it landed."},
	{regexp.MustCompile(`\.(value|checked)\s*=[^=]|new KeyboardEvent`), "type and fill_form make edits that frameworks notice, and read them back."},
	{regexp.MustCompile(`scroll(To|By|IntoView)\(`), "scroll also says what came into view."},
	{regexp.MustCompile(`location(\.href)?\s*=[^=]|location\.(assign|replace|reload)\(`), "navigate waits for the page and reports failures."},
	{regexp.MustCompile(`body\.(innerText|textContent|innerHTML)\s*$`), "view_page with filter=text or query reads frames and shadow roots too."},
}

func (a *evaluateArgs) Intent() engine.Intent {
	script := recordings.Operation{Verb: recordings.DoScript, Arg: a.arg(), Text: a.Expression}
	return engine.Intent{Effect: engine.RunsScript, Slots: a.slots(), Operations: []recordings.Operation{script}}
}

func evaluate() *engine.Tool {
	return engine.Define(engine.Spec{
		Name:            "evaluate",
		Doc:             "Run JavaScript in the page and return its value as JSON. Promises are awaited and a function is called; with target, the element is el.",
		InPlans:         plan.Traits{GivesValue: true},
		Timeout:         navigationTimeout,
		OutwaitsScripts: true,
	}, func(ctx context.Context, c *engine.Call, a *evaluateArgs) (engine.Result, error) {
		for _, t := range tips {
			if t.script.MatchString(a.Expression) && c.Agent.FirstTime(t.tip) {
				c.Note("Tip: " + t.tip)
				break
			}
		}
		return runScript(ctx, c, a.Expression)
	})
}

func runScript(ctx context.Context, c *engine.Call, script string) (engine.Result, error) {
	result := engine.Result{Subject: ax.Clip(strings.Join(strings.Fields(script), " "), 60), Quiet: true}
	c.Tab.Touch()
	c.Tab.BeginScript(c.Target())
	value, err := c.Tab.Evaluate(ctx, script, c.Target())
	switch {
	case c.Tab.Interrupted(err):
		result.Text = "The script ran, and has no value to give: the page navigated, closed or opened a dialog."
	case fault.CodeOf(err) == fault.Timeout:
		return result, fault.New(fault.Timeout, "The script did not finish in %s and may still be running. Give a longer timeout if it needs one.", c.Timeout())
	case err != nil:
		return result, err
	case value == nil:
		result.Text = "undefined"
		result.ScriptValue = true
	default:
		plain, err := unescaped(value)
		if err != nil {
			return result, err
		}
		c.NoteRead(script, plain)
		result.Text = string(plain)
		result.Data = plain
		result.Verbatim = true
		result.ScriptValue = true
	}
	return result, nil
}
