package demo

import (
	"context"
	"regexp"

	"github.com/mark3labs/mcp-go/client"
)

var (
	noteID       = regexp.MustCompile(`(?m)^Note (n\d+) `)
	noteSelector = regexp.MustCompile(`(?m)^selector: (.+)$`)
)

// resolveNote waits for the human's note, changes the shop and answers. A script cannot
// read a comment, so the change is always the one that the tour suggests.
func (a *agent) resolveNote(ctx context.Context, c *client.Client) (err error) {
	var note string
	for !noteID.MatchString(note) {
		note, err = a.call(ctx, c, step{tool: "notes", args: args{}})
		if err != nil || note == "" {
			return err
		}
	}
	answer := "I am a script, and can only colour what you point at."
	selectors := noteSelector.FindAllStringSubmatch(note, -1)
	for _, found := range selectors {
		a.shop.Highlight(found[1])
	}
	if len(selectors) > 0 {
		answer = "Made it yellow, as I always do."
		_, err = a.call(ctx, c, step{tool: "navigate", args: args{"action": "reload", "why": "See my edit of shop.css"}})
		if err != nil {
			return err
		}
	}
	_, err = a.call(ctx, c, step{tool: "notes", args: args{"action": "resolve", "id": noteID.FindStringSubmatch(note)[1], "text": answer}})
	if err != nil && ctx.Err() == nil {
		a.hint("The note stays as it is: " + err.Error()) // the human may have edited or withdrawn it
		return nil
	}
	return err
}
