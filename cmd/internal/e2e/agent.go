package e2e

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
)

// AgentName is what an agent's MCP client calls itself.
const AgentName = "story"

// Args are a call's arguments. Wherever they are taken, so is a string of JSON
// or nil.
type Args = map[string]any

// Agent is a real MCP client.
type Agent struct {
	Client *client.Client
	// Relay is its `pitwall mcp`, if it has one.
	Relay *os.Process
	// Meta, if set, is sent as the _meta of each call.
	Meta Args

	t     testing.TB
	leave func()

	mu   sync.Mutex
	told strings.Builder
}

// Agent connects through `pitwall mcp`, as an editor does.
func (h *Home) Agent(flags ...string) *Agent {
	h.t.Helper()
	return h.agentOf(append([]string{"mcp"}, flags...))
}

// agentOf connects through a command of pitwall's that speaks MCP.
func (h *Home) agentOf(args []string) *Agent {
	h.t.Helper()
	cmd := h.Command(args...)
	replies, stdout := io.Pipe()
	cmd.Stdout = stdout
	cmd.Stderr = h.t.Output()
	stdin, err := cmd.StdinPipe()
	if err != nil {
		h.t.Fatal(err)
	}
	relay := started(h.t, cmd, cmd.Start())
	var watching sync.WaitGroup
	watching.Go(func() {
		<-relay.exited
		_ = stdout.Close()
	})
	a := connect(h.t, transport.NewIO(replies, stdin, io.NopCloser(strings.NewReader(""))), func() {
		_ = stdin.Close()
		_ = stdout.Close()
		if !relay.exitsWithin(Patience) {
			h.t.Error("pitwall mcp outlived its input")
		}
		relay.end()
		watching.Wait()
	})
	a.Relay = cmd.Process
	return a
}

// HTTPAgent connects to /mcp/{name} of the running workbench.
func (h *Home) HTTPAgent(name string) *Agent {
	h.t.Helper()
	link, err := transport.NewStreamableHTTP(h.Status().URL+"/mcp/"+name,
		transport.WithHTTPHeaders(map[string]string{"Authorization": "Bearer " + h.Token()}))
	if err != nil {
		h.t.Fatal(err)
	}
	return connect(h.t, link, func() {})
}

func connect(t testing.TB, link transport.Interface, after func()) *Agent {
	t.Helper()
	a := &Agent{Client: client.NewClient(link), t: t}
	a.leave = sync.OnceFunc(func() {
		_ = a.Client.Close() // the workbench may have gone first
		after()
	})
	t.Cleanup(a.leave)
	if err := a.Client.Start(context.Background()); err != nil {
		t.Fatalf("starting the MCP client: %v", err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), Patience)
	defer cancel()
	var hello mcp.InitializeRequest
	hello.Params.ClientInfo = mcp.Implementation{Name: AgentName, Version: "1"}
	if _, err := a.Client.Initialize(ctx, hello); err != nil {
		t.Fatalf("initializing MCP: %v", err)
	}
	// Every client asks, and without a session this is when its agent appears.
	if _, err := a.Client.ListTools(ctx, mcp.ListToolsRequest{}); err != nil {
		t.Fatalf("listing the tools: %v", err)
	}
	return a
}

// Leaves disconnects the agent.
func (a *Agent) Leaves() { a.leave() }

// Told returns the text of every reply so far.
func (a *Agent) Told() string {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.told.String()
}

// Calls runs a tool that has to succeed.
func (a *Agent) Calls(tool string, args any) Reply {
	a.t.Helper()
	return a.Begins(tool, args).Succeeds()
}

// Begins sends a call and does not wait for its reply.
func (a *Agent) Begins(tool string, args any) *Call {
	if text, ok := args.(string); ok {
		args = json.RawMessage(text)
	}
	ctx, cancel := context.WithTimeout(a.t.Context(), 2*Patience)
	c := &Call{t: a.t, tool: tool, cancel: cancel, done: make(chan struct{})}
	a.t.Cleanup(c.Abandon)
	params := mcp.CallToolParams{Name: tool, Arguments: args}
	if a.Meta != nil {
		params.Meta = &mcp.Meta{AdditionalFields: a.Meta}
	}
	go func() {
		defer close(c.done)
		result, err := a.Client.CallTool(ctx, mcp.CallToolRequest{Params: params})
		c.err = err
		if err != nil {
			return
		}
		c.reply = Reply{IsError: result.IsError, t: a.t}
		for _, content := range result.Content {
			switch content := content.(type) {
			case mcp.TextContent:
				c.reply.Text += content.Text
			case mcp.ImageContent:
				c.reply.Images = append(c.reply.Images, content)
			}
		}
		a.mu.Lock()
		defer a.mu.Unlock()
		a.told.WriteString(c.reply.Text + "\n")
	}()
	return c
}

// Call is a call that has been sent.
type Call struct {
	t      testing.TB
	tool   string
	cancel context.CancelFunc
	done   chan struct{}
	reply  Reply
	err    error
}

// Answered reports whether the call has ended.
func (c *Call) Answered() bool {
	select {
	case <-c.done:
		return true
	default:
		return false
	}
}

// Abandon gives the call up, as a client does when its user presses escape.
func (c *Call) Abandon() {
	c.cancel()
	<-c.done
}

// Reply waits for the answer, be it a success or a failure.
func (c *Call) Reply() Reply {
	c.t.Helper()
	<-c.done
	if c.err != nil {
		c.t.Fatalf("%s got no reply: %v", c.tool, c.err)
	}
	return c.reply
}

// Succeeds waits for a success that holds every one of texts.
func (c *Call) Succeeds(texts ...string) Reply {
	c.t.Helper()
	reply := c.Reply()
	if reply.IsError {
		c.t.Fatalf("%s failed:\n%s", c.tool, reply.Text)
	}
	return reply.Has(texts...)
}

// FailsWith waits for a failure with that code that holds every one of texts.
func (c *Call) FailsWith(code string, texts ...string) Reply {
	c.t.Helper()
	reply := c.Reply()
	if !reply.IsError || !strings.HasPrefix(reply.Text, code) {
		c.t.Fatalf("%s should have failed with %s (isError is %t):\n%s", c.tool, code, reply.IsError, reply.Text)
	}
	return reply.Has(texts...)
}

// Reply is what a model would read.
type Reply struct {
	Text    string
	Images  []mcp.ImageContent
	IsError bool

	t testing.TB
}

// Has checks that the reply holds every one of texts.
func (r Reply) Has(texts ...string) Reply {
	r.t.Helper()
	if missing := absent(r.Text, texts); len(missing) > 0 {
		r.t.Errorf("the agent was not told %q:\n%s", missing, r.Text)
	}
	return r
}

// Lacks checks that the reply holds none of texts.
func (r Reply) Lacks(texts ...string) Reply {
	r.t.Helper()
	if len(absent(r.Text, texts)) < len(texts) {
		r.t.Errorf("the agent was told one of %q:\n%s", texts, r.Text)
	}
	return r
}

func absent(text string, wanted []string) (missing []string) {
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			missing = append(missing, want)
		}
	}
	return missing
}
