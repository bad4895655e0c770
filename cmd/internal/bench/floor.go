package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"strconv"

	"github.com/pitwall-dev/pitwall/cdp"
)

//go:embed pages/floor.js
var floorScript string

// floor does each step with the fewest CDP commands, in this process. It checks
// nothing, waits for nothing that it need not, and reports no change.
type floor struct {
	browser *cdp.Browser
	session string
	loaded  chan struct{}
}

func floorDialect() dialect {
	script := func(expression string) call { return call{tool: "evaluate", args: args{"text": expression}} }
	return dialect{
		refPattern: `\[(\d+)\] %s "%s`,
		navigate:   func(url string) call { return call{tool: "navigate", args: args{"text": url}} },
		snapshot:   script(floorScript + ";floor.walk()"),
		fill: func(fields []field) []call {
			return each(fields, func(f field) call { return call{tool: "type", args: args{"ref": f.ref, "text": f.value}} })
		},
		typeText: func(ref, text string) call { return call{tool: "type", args: args{"ref": ref, "text": text}} },
		click:    func(ref string) call { return call{tool: "click", args: args{"ref": ref}} },
		follow:   func(ref string) call { return call{tool: "follow", args: args{"ref": ref}} },
		waitFor:  func(text string) call { return script(floorScript + ";floor.appears(" + strconv.Quote(text) + ")") },
		evaluate: script,
	}
}

func openFloor(ctx context.Context, chrome string, env []string) (*floor, error) {
	browser, err := cdp.Open(ctx, cdp.Options{Chrome: chrome, Headless: true, Env: env})
	if err != nil {
		return nil, err
	}
	f := &floor{browser: browser, loaded: make(chan struct{}, 1)}
	browser.Listen(func(e cdp.Event) {
		if e.Method == "Page.loadEventFired" {
			select {
			case f.loaded <- struct{}{}:
			default:
			}
		}
	})
	var ids struct {
		Target  string `json:"targetId"`
		Session string `json:"sessionId"`
	}
	err = browser.Call(ctx, "", "Target.createTarget", args{"url": "about:blank"}, &ids)
	if err == nil {
		err = browser.Call(ctx, "", "Target.attachToTarget", args{"targetId": ids.Target, "flatten": true}, &ids)
	}
	f.session = ids.Session
	if err == nil {
		err = browser.Call(ctx, f.session, "Page.enable", nil, nil)
	}
	if err != nil {
		return nil, errors.Join(err, browser.Close())
	}
	return f, nil
}

func (f *floor) close() { _ = f.browser.Close() }

func (f *floor) call(ctx context.Context, what call) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	ref, _ := what.args["ref"].(string)
	text, _ := what.args["text"].(string)
	switch what.tool {
	case "navigate":
		return "", f.load(ctx, func() error { return f.browser.Call(ctx, f.session, "Page.navigate", args{"url": text}, nil) })
	case "follow":
		return "", f.load(ctx, func() error { return f.click(ctx, ref) })
	case "click":
		return "", f.click(ctx, ref)
	case "type":
		if _, err := f.evaluate(ctx, "floor.select("+ref+")"); err != nil {
			return "", err
		}
		return "", f.browser.Call(ctx, f.session, "Input.insertText", args{"text": text}, nil)
	}
	return f.evaluate(ctx, text)
}

func (f *floor) load(ctx context.Context, begin func() error) error {
	select {
	case <-f.loaded:
	default:
	}
	if err := begin(); err != nil {
		return err
	}
	select {
	case <-f.loaded:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// click pipelines its input, which is the fastest that CDP can click.
func (f *floor) click(ctx context.Context, ref string) error {
	centre, err := f.evaluate(ctx, "floor.centre("+ref+")")
	if err != nil {
		return err
	}
	var x, y float64
	if _, err := fmt.Sscan(centre, &x, &y); err != nil {
		return err
	}
	mouse := func(kind, button string) *cdp.Pending {
		return f.browser.Send(f.session, "Input.dispatchMouseEvent", args{"type": kind, "x": x, "y": y, "button": button, "clickCount": 1})
	}
	mouse("mouseMoved", "none")
	mouse("mousePressed", "left")
	return mouse("mouseReleased", "left").Wait(ctx, nil)
}

func (f *floor) evaluate(ctx context.Context, expression string) (string, error) {
	var answer struct {
		Result struct {
			Value       any    `json:"value"`
			Description string `json:"description"`
		} `json:"result"`
		Exception any `json:"exceptionDetails"`
	}
	err := f.browser.Call(ctx, f.session, "Runtime.evaluate", args{"expression": expression, "awaitPromise": true}, &answer)
	if err == nil && answer.Exception != nil {
		err = errors.New(answer.Result.Description)
	}
	return fmt.Sprint(answer.Result.Value), err
}
