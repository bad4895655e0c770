package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/pitwall-dev/pitwall/cmd/internal/config"
	"github.com/pitwall-dev/pitwall/cmd/internal/link"
	"github.com/pitwall-dev/pitwall/cmd/internal/relay"
	"github.com/pitwall-dev/pitwall/cmd/internal/scriptapi"
	"github.com/pitwall-dev/pitwall/core"
)

func callCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "call TOOL [JSON | key=value...]",
		Short: "Make one tool call from a shell; exit 1 on a tool error",
		Long: "Makes one tool call, starting a workbench in the background if there is none.\n" +
			"The tab and its refs carry over to the next call. With no TOOL, lists the tools.\n" +
			"JSON may be - to read it from standard input. TOOL --help lists a tool's arguments.",
		Example: "  pitwall call navigate url=example.com\n" +
			"  pitwall call click 'target=button \"Save\"'\n" +
			"  pitwall call evaluate '{\"expression\": \"document.title\"}' --json\n" +
			"  pitwall call capture_image -o page.png",
		ValidArgsFunction: completeCall,
	}
	asJSON := cmd.Flags().Bool("json", false, "print the reply as JSON, with its code and data")
	output := cmd.Flags().StringP("output", "o", "", "save the reply's image as `FILE` (default: a new file in the output folder)")
	session := cmd.Flags().String("session", cmp.Or(os.Getenv("PITWALL_SESSION"), "shell"), "`NAME` of the session; each has its own tabs")
	c := configured(cmd)
	helpWithTools(cmd)
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		if len(words) == 0 {
			for _, tool := range core.Tools(c.Options("").Grants) {
				fmt.Fprintf(cmd.OutOrStdout(), "%-18s %s\n", tool.Name, tool.Description)
			}
			return nil
		}
		args, err := callArgs(words[0], words[1:], *output, cmd.InOrStdin())
		var result core.Result
		if err != nil {
			err = &core.Error{Code: core.CodeInvalidArgs, Text: fmt.Sprintf("invalid_args: %v. Nothing was done.", err)}
		} else {
			result, err = callSession(cmd, c, *session, words[0], args)
		}
		reply := scriptapi.NewReply(result, err)
		saveErr := saveImage(&reply, *output, c.Options("").OutputDir)
		if err := errors.Join(printReply(cmd.OutOrStdout(), reply, *asJSON), saveErr); err != nil || reply.OK {
			return err
		}
		return exitError{code: 1}
	}
	return cmd
}

func callSession(cmd *cobra.Command, c *config.Config, session, tool string, args any) (core.Result, error) {
	t := target(c, config.AsAgent, link.RoleSession)
	t.Hello.ID = session
	t.Hello.Agent = c.Agent()
	t.Hello.Insist = c.GivesAgentSettings()
	t.Hello.Agent.Name = session
	t.Hello.Agent.Via = "script"
	client, err := t.Reach(cmd.Context())
	if err != nil {
		return core.Result{}, err
	}
	defer client.Close()
	printNotes(cmd, client.Welcome.Notes...)
	var told sync.Map
	result, err := client.Start(cmd.Context(), tool, args, func(why string) {
		// A plan's steps are in its reply; only a wait for the human is worth printing.
		if _, again := told.LoadOrStore(why, true); !again && !strings.HasPrefix(why, "Step ") {
			printNotes(cmd, why)
		}
	})()
	if errors.Is(err, link.ErrLost) {
		err = relay.Lost()
	}
	return result, err
}

// callArgs reads a JSON object, key=value words, or the one and then the other.
func callArgs(tool string, words []string, imageFile string, stdin io.Reader) (map[string]any, error) {
	args := map[string]any{}
	if len(words) > 0 && standsForObject(words[0]) {
		fields, err := readFields(words[0], stdin)
		if err != nil {
			return nil, fmt.Errorf("the arguments are %w", err)
		}
		for key, value := range fields {
			args[key] = value
		}
		words = words[1:]
	}
	_, arguments := findTool(tool)
	for _, word := range words {
		key, value, ok := strings.Cut(word, "=")
		if !ok || key == "" {
			return nil, fmt.Errorf("%q is not key=value; quote a value that has spaces", word)
		}
		earlier, repeated := args[key]
		items, _ := earlier.([]string)
		kind := arguments.Properties[key].Type
		isItem := kind == "array" && !isJSONArray(value)
		switch {
		case isItem && (!repeated || items != nil):
			args[key] = append(items, value)
		case repeated:
			return nil, fmt.Errorf("%s is given twice", key)
		case kind != "" && kind != "string" && json.Valid([]byte(value)):
			args[key] = json.RawMessage(value)
		default:
			args[key] = value // text=007 stays text
		}
	}
	// The name of the image's file chooses the format, for a tool that offers it.
	format := imageFormat(imageFile)
	if args["format"] == nil && slices.Contains(arguments.Properties["format"].Enum, format) {
		args["format"] = format
	}
	return args, nil
}

func standsForObject(word string) bool {
	return word == "-" || strings.HasPrefix(strings.TrimSpace(word), "{")
}

// readFields reads the JSON object in word, or in stdin if word is "-".
func readFields(word string, stdin io.Reader) (fields map[string]json.RawMessage, err error) {
	data := []byte(word)
	if word == "-" {
		data, err = io.ReadAll(stdin)
		if err != nil {
			return nil, err
		}
	}
	object, err := scriptapi.Object(data)
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(object, &fields)
	return fields, err
}

func isJSONArray(s string) bool { return json.Unmarshal([]byte(s), new([]any)) == nil }

func printReply(w io.Writer, reply scriptapi.Reply, asJSON bool) error {
	if asJSON {
		return writeJSON(w, reply)
	}
	if reply.ImageFile != "" {
		reply.Text += "\nSaved " + reply.ImageFile
	}
	_, err := fmt.Fprintln(w, printable(reply.Text))
	return err
}
