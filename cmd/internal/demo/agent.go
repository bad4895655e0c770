package demo

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/pitwall-dev/pitwall/cmd/internal/host"
	"github.com/pitwall-dev/pitwall/cmd/internal/shop"
	"github.com/pitwall-dev/pitwall/core"
	"github.com/pitwall-dev/pitwall/recordings"
)

// agent stands in for a model. It knows the shop only from its replies.
type agent struct {
	host *host.Host
	shop *shop.Shop
	pace time.Duration
	// project is the folder that the human's flow is saved in, or "" if nothing is recorded.
	project string
}

func (a *agent) hint(text string) {
	a.host.Workbench.Control().Notify(recordings.Notice{Level: "hint", Text: text})
}

// play connects over streamable HTTP, as any client could, and runs the script.
// A step that waits for the human does so until goOn is closed, unless it is nil.
func (a *agent) play(ctx context.Context, goOn <-chan struct{}) error {
	c, err := client.NewStreamableHttpClient(a.host.URL+"/mcp/demo",
		transport.WithHTTPHeaders(map[string]string{"Authorization": "Bearer " + a.host.Token}))
	if err != nil {
		return err
	}
	defer c.Close()
	if err := c.Start(ctx); err != nil {
		return err
	}
	var hello mcp.InitializeRequest
	hello.Params.ClientInfo = mcp.Implementation{Name: "demo", Version: "1"}
	if _, err := c.Initialize(ctx, hello); err != nil {
		return fmt.Errorf("connecting over MCP: %w", err)
	}

	var last string
	for _, s := range script(a.shop.URL) {
		if s.reads != "" {
			found := regexp.MustCompile(s.reads).FindStringSubmatch(last)
			if found == nil {
				continue // the human declined, or the page has moved on
			}
			s.args[s.into] = found[1]
		}
		if s.waits && goOn != nil {
			select {
			case <-goOn:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		if s.hint != "" {
			a.hint(s.hint)
		}
		last, err = a.call(ctx, c, s)
		if err != nil {
			return err
		}
	}
	if err := a.resolveNote(ctx, c); err != nil {
		return err
	}
	if err := a.replayFlow(ctx); err != nil {
		return err
	}
	a.hint(farewell)
	return nil
}

func (a *agent) pause(ctx context.Context, paces int) error {
	select {
	case <-time.After(a.pace * time.Duration(paces)):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// call makes a step's call, and keeps making it for as long as it is held.
func (a *agent) call(ctx context.Context, c *client.Client, s step) (string, error) {
	if err := a.pause(ctx, 1+s.linger); err != nil {
		return "", err
	}
	for {
		result, err := c.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: s.tool, Arguments: s.args}})
		if err != nil {
			return "", fmt.Errorf("%s: %w", s.tool, err)
		}
		text := mcp.GetTextFromContent(result.Content[0])
		code, _, _ := strings.Cut(text, ":")
		switch {
		case !result.IsError:
			return text, nil
		case code == core.CodeDenied || code == core.CodeCancelled:
			return "", nil
		case code != core.CodeHeld:
			return "", fmt.Errorf("%s answered %s", s.tool, text)
		}
	}
}
