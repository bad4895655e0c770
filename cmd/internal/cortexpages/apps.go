package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/pitwall-dev/pitwall/cmd/internal/realapps"
	"github.com/pitwall-dev/pitwall/core"
)

// openApp starts the real application of that name, or returns nil if there is none.
func openApp(name string) (*realapps.App, error) {
	i := slices.IndexFunc(realapps.Kinds, func(kind realapps.Kind) bool { return kind.Name == name })
	if i < 0 {
		return nil, nil
	}
	app, err := realapps.Open(realapps.Kinds[i])
	if err != nil || name != realapps.Gitea.Name {
		return app, err
	}
	if err := openPullRequest(app.URL); err != nil {
		app.Close()
		return nil, err
	}
	return app, nil
}

func openPullRequest(origin string) error {
	for _, call := range []struct{ path, body string }{
		{path: "contents/tyres.md", body: `{"content":"V2V0Cg==","new_branch":"tyres"}`},
		{path: "pulls", body: `{"title":"List the tyres","body":"We kept forgetting.","head":"tyres","base":"main"}`},
	} {
		request, err := http.NewRequest(http.MethodPost, origin+"/api/v1/repos/alice/garage/"+call.path, strings.NewReader(call.body))
		if err != nil {
			return err
		}
		request.SetBasicAuth(realapps.User, realapps.Password)
		request.Header.Set("Content-Type", "application/json")
		answer, err := http.DefaultClient.Do(request)
		if err != nil {
			return err
		}
		answer.Body.Close()
		if answer.StatusCode != http.StatusCreated {
			return fmt.Errorf("POST %s: %s", call.path, answer.Status)
		}
	}
	return nil
}

// signIn fills in the sign-in page that is open.
func (r *reader) signIn(ctx context.Context) error {
	for _, args := range []map[string]any{
		{"target": "form input[type=text]", "text": realapps.User},
		{"target": "input[type=password]", "text": realapps.Password, "submit": true, "settle": "load"},
	} {
		_, err := r.agent.Call(ctx, "type", args)
		var failure *core.Error
		if errors.As(err, &failure) && failure.Code == core.CodePageHung {
			continue // on a busy machine, the page after the sign-in can be taken for hung
		}
		if err != nil {
			return err
		}
	}
	return nil
}
