// Menuloop drives a browser with a model that can only choose. It offers the
// page's elements as a short numbered menu, acts on the choice, checks by the
// diff and repeats.
//
//	go run ./core/examples/menuloop -url URL -goal "sign in" -until Orders -text Email=me@example.com
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"strings"

	"github.com/pitwall-dev/pitwall/cdp"
	"github.com/pitwall-dev/pitwall/core"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "menuloop:", err)
		os.Exit(1)
	}
}

func run() error {
	loop := Loop{Chooser: Heuristic{}, Log: os.Stdout}
	texts := Texts{}
	url := flag.String("url", "", "the page to start on")
	flag.StringVar(&loop.Goal, "goal", "", "what to do, in words")
	flag.StringVar(&loop.Until, "until", "", "text whose appearance means success")
	flag.IntVar(&loop.MaxSteps, "steps", 15, "the most actions to take")
	flag.IntVar(&loop.MaxChoices, "choices", 20, "the longest menu")
	endpoint := flag.String("endpoint", "", "base URL of an OpenAI-compatible API, with its key in OPENAI_API_KEY (default: an offline heuristic)")
	model := flag.String("model", "", "the model to ask at -endpoint")
	flag.Func("text", "`Field=text` to type (repeatable); without any, the model writes", func(s string) error {
		field, text, ok := strings.Cut(s, "=")
		texts[field] = text
		if !ok {
			return errors.New("write Field=text")
		}
		return nil
	})
	flag.Parse()
	if *url == "" || loop.Goal == "" || loop.Until == "" {
		return errors.New("-url, -goal and -until are required")
	}
	loop.Writer = texts
	if *endpoint == "" {
		fmt.Println("Choosing with a word-matching heuristic, not a model.")
	} else {
		api := OpenAI{URL: *endpoint, Model: *model, Key: os.Getenv("OPENAI_API_KEY")}
		loop.Chooser = api
		if len(texts) == 0 {
			loop.Writer = api
		}
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	bench, err := core.Open(ctx, core.Options{Browser: cdp.Options{Headless: true}})
	if err != nil {
		return err
	}
	defer bench.Close()
	agent, err := bench.Agent(core.AgentOptions{Name: "menuloop", Scripted: *endpoint == ""})
	if err != nil {
		return err
	}
	if _, err := agent.Call(ctx, "navigate", map[string]any{"url": *url}); err != nil {
		return err
	}
	return loop.Run(ctx, agent)
}
