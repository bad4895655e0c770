package main

import (
	"fmt"
	"regexp"
	"strings"
)

type args = map[string]any

type call struct {
	tool string
	args args
}

// field is a text box and what goes into it.
type field struct{ label, ref, value string }

// dialect is how one server is asked for each step. Elements are named by the
// refs of its own snapshot, as a model would name them.
type dialect struct {
	// refPattern finds the ref of a role (1) and the start of a name (2).
	refPattern string
	navigate   func(url string) call
	snapshot   call
	search     func(text string) call // nil if there is no such tool
	fill       func(fields []field) []call
	typeText   func(ref, text string) call
	click      func(ref string) call
	follow     func(ref string) call // nil if a click waits for the next page
	waitFor    func(text string) call
	evaluate   func(expression string) call
}

func (d dialect) ref(snapshot, role, name string) (string, error) {
	m := regexp.MustCompile(fmt.Sprintf(d.refPattern, role, regexp.QuoteMeta(name))).FindStringSubmatch(snapshot)
	if m == nil {
		return "", fmt.Errorf("no %s %q in the snapshot:\n%.2000s", role, name, snapshot)
	}
	return m[1], nil
}

func each[T any](fields []field, convert func(field) T) []T {
	var list []T
	for _, f := range fields {
		list = append(list, convert(f))
	}
	return list
}

func pitwallDialect() dialect {
	return dialect{
		refPattern: `\[(e\d+)\] %s "%s`,
		navigate:   func(url string) call { return call{tool: "navigate", args: args{"url": url}} },
		snapshot:   call{tool: "view_page", args: args{}},
		search:     func(text string) call { return call{tool: "view_page", args: args{"query": text}} },
		fill: func(fields []field) []call {
			return []call{{"fill_form", args{"fields": each(fields, func(f field) args { return args{"target": f.ref, "value": f.value} })}}}
		},
		typeText: func(ref, text string) call { return call{tool: "type", args: args{"target": ref, "text": text}} },
		click:    func(ref string) call { return call{tool: "click", args: args{"target": ref}} },
		waitFor:  func(text string) call { return call{tool: "wait_for", args: args{"text": text}} },
		evaluate: func(expression string) call { return call{tool: "evaluate", args: args{"expression": expression}} },
	}
}

func playwrightDialect() dialect {
	return dialect{
		refPattern: `- '?%s "%s[^\n]*?\[ref=(\w+)\]`,
		navigate:   func(url string) call { return call{tool: "browser_navigate", args: args{"url": url}} },
		snapshot:   call{tool: "browser_snapshot", args: args{}},
		search:     func(text string) call { return call{tool: "browser_find", args: args{"text": text}} },
		fill: func(fields []field) []call {
			return []call{{"browser_fill_form", args{"fields": each(fields, func(f field) args {
				return args{"target": f.ref, "name": f.label, "type": "textbox", "value": f.value}
			})}}}
		},
		typeText: func(ref, text string) call {
			return call{tool: "browser_type", args: args{"target": ref, "text": text}}
		},
		click:   func(ref string) call { return call{tool: "browser_click", args: args{"target": ref}} },
		waitFor: func(text string) call { return call{tool: "browser_wait_for", args: args{"text": text}} },
		evaluate: func(expression string) call {
			return call{tool: "browser_evaluate", args: args{"function": "() => " + expression}}
		},
	}
}

func devtoolsDialect(waitForStableDOM bool) dialect {
	onPage := func(tool string, a args) call {
		a["pageId"] = 1
		return call{tool: tool, args: a}
	}
	return dialect{
		refPattern: `uid=(\w+) %s "%s`,
		navigate:   func(url string) call { return onPage("navigate_page", args{"type": "url", "url": url}) },
		snapshot:   onPage("take_snapshot", args{}),
		fill: func(fields []field) []call {
			return []call{onPage("fill_form", args{"elements": each(fields, func(f field) args { return args{"uid": f.ref, "value": f.value} })})}
		},
		typeText: func(ref, text string) call { return onPage("fill", args{"uid": ref, "value": text}) },
		click:    func(ref string) call { return onPage("click", args{"uid": ref}) },
		waitFor:  func(text string) call { return onPage("wait_for", args{"text": []string{text}}) },
		evaluate: func(expression string) call {
			return onPage("evaluate_script", args{"function": "() => " + expression, "waitForStableDom": waitForStableDOM})
		},
	}
}

// agentBrowserDialect has no tool for a form, and batch is not among its default tools.
func agentBrowserDialect(batch bool) dialect {
	fill := func(ref, text string) call {
		return call{tool: "agent_browser_fill", args: args{"selector": "@" + ref, "text": text}}
	}
	return dialect{
		refPattern: `- %s "%s[^\n]*?ref=(e\d+)`,
		navigate:   func(url string) call { return call{tool: "agent_browser_open", args: args{"url": url}} },
		snapshot:   call{tool: "agent_browser_snapshot", args: args{}},
		fill: func(fields []field) []call {
			if batch {
				return []call{{"agent_browser_batch", args{"commands": each(fields, func(f field) []string { return []string{"fill", "@" + f.ref, f.value} })}}}
			}
			return each(fields, func(f field) call { return fill(f.ref, f.value) })
		},
		typeText: fill,
		click:    func(ref string) call { return call{tool: "agent_browser_click", args: args{"selector": "@" + ref}} },
		waitFor:  func(text string) call { return call{tool: "agent_browser_wait_for_text", args: args{"text": text}} },
		evaluate: func(expression string) call {
			return call{tool: "agent_browser_eval", args: args{"script": expression}}
		},
	}
}

// String is the call as -replies prints it.
func (c call) String() string {
	return strings.Replace(fmt.Sprint(c.tool, " ", c.args), "map[", "[", 1)
}
