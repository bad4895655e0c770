package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"
)

// callLimit is far above the slowest call that works.
const callLimit = 90 * time.Second

// mcpClient makes one call at a time over stdio. It does as little as a client
// can, since its own time is in every figure.
type mcpClient struct {
	cmd    *exec.Cmd
	in     io.WriteCloser
	out    io.Closer
	lines  *bufio.Reader
	lastID int
}

// dialMCP starts a server and greets it as an editor would.
func dialMCP(ctx context.Context, cmd *exec.Cmd) (*mcpClient, error) {
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	c := &mcpClient{cmd: cmd, in: in, out: out, lines: bufio.NewReaderSize(out, 1<<16)}
	_, err = c.request(ctx, "initialize", args{"protocolVersion": "2025-06-18", "capabilities": args{},
		"clientInfo": args{"name": "bench", "version": "1"}})
	if err == nil {
		err = json.NewEncoder(in).Encode(args{"jsonrpc": "2.0", "method": "notifications/initialized"})
	}
	if err == nil {
		_, err = c.request(ctx, "tools/list", args{})
	}
	if err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

func (c *mcpClient) call(ctx context.Context, what call) (string, error) {
	return c.request(ctx, "tools/call", args{"name": what.tool, "arguments": what.args})
}

// request returns the text blocks of the answer.
func (c *mcpClient) request(ctx context.Context, method string, params args) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	defer context.AfterFunc(ctx, func() { _ = c.out.Close() })()
	c.lastID++
	if err := json.NewEncoder(c.in).Encode(args{"jsonrpc": "2.0", "id": c.lastID, "method": method, "params": params}); err != nil {
		return "", err
	}
	for {
		line, err := c.lines.ReadBytes('\n')
		if err != nil {
			return "", fmt.Errorf("no answer to %s: %w", method, errors.Join(ctx.Err(), err))
		}
		var answer struct {
			ID     any
			Method string
			Error  *struct{ Message string }
			Result struct {
				IsError bool
				Content []struct{ Text string }
			}
		}
		if err := json.Unmarshal(line, &answer); err != nil {
			return "", fmt.Errorf("%w in %.200q", err, line)
		}
		if answer.Method != "" || answer.ID != float64(c.lastID) {
			continue
		}
		if answer.Error != nil {
			return "", errors.New(answer.Error.Message)
		}
		var blocks []string
		for _, block := range answer.Result.Content {
			blocks = append(blocks, block.Text)
		}
		text := strings.Join(blocks, "\n")
		if answer.Result.IsError {
			return "", fmt.Errorf("%.1000s", text)
		}
		return text, nil
	}
}

func (c *mcpClient) close() {
	_ = c.in.Close()
	awaitExit(c.cmd)
}

// awaitExit reaps a process that was asked to end, and kills one that will not.
func awaitExit(cmd *exec.Cmd) {
	defer time.AfterFunc(3*time.Second, func() { _ = cmd.Process.Kill() }).Stop()
	_ = cmd.Wait()
}
