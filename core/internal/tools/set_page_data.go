package tools

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"unicode/utf8"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
)

type pageDataArgs struct {
	engine.Acting `hide:"true"`
	Key           string          `json:"key"`
	Data          json.RawMessage `json:"data,omitempty" type:"string"`
	Path          string          `json:"path,omitempty"`
}

func (a *pageDataArgs) Check() error {
	if a.Key == "" || (a.Data == nil) == (a.Path == "") {
		return invalid("Give a key, and either data or path.")
	}
	return nil
}

func (a *pageDataArgs) effect() engine.Effect {
	if a.Path != "" {
		return engine.Uploads
	}
	return engine.Acts
}

func (a *pageDataArgs) Intent() engine.Intent {
	return engine.Intent{Effect: a.effect()}
}

func setPageData() *engine.Tool {
	return engine.Define(engine.Spec{
		Name:     "set_page_data",
		Doc:      "Put large data, or a file from the upload folders, at window.pitwallData[key] for evaluate.",
		Timeout:  navigationTimeout,
		Harmless: true,
	}, func(ctx context.Context, c *engine.Call, a *pageDataArgs) (engine.Result, error) {
		kind := "text"
		what := "a string"
		data, isText := textOrJSON(a.Data)
		if a.Path != "" {
			path, err := readablePath(c, a.Path)
			if err == nil {
				data, err = readBounded(path)
			}
			if err != nil {
				return engine.Result{}, err
			}
			if !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
				kind = "binary"
				what = "a Uint8Array"
			}
		} else if !isText {
			kind = "json"
			what = "parsed JSON"
		}
		c.Tab.Touch()
		if err := c.Tab.SetData(ctx, a.Key, kind, data); err != nil {
			return engine.Result{}, err
		}
		text := fmt.Sprintf("window.pitwallData[%s] is %s (%d bytes), until the page navigates.", ax.Quote(a.Key), what, len(data))
		return engine.Result{Text: text, Subject: a.Key, Quiet: true}, nil
	})
}
