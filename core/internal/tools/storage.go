package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/secrets"
)

const (
	hiddenValue = "[redacted]"
	listedValue = 200
)

type storageArgs struct {
	engine.Acting `hide:"true"`
	Kind          string          `json:"kind,omitempty" enum:"cookies,local,session"`
	Action        string          `json:"action,omitempty" enum:"get,set,delete,save,load"`
	Key           string          `json:"key,omitempty"`
	Value         json.RawMessage `json:"value,omitempty" type:"string"`
	Path          string          `json:"path,omitempty"`
}

func (a *storageArgs) Check() error {
	switch {
	case (a.Action == "set") != (a.Value != nil) || a.Action == "set" && a.Key == "":
		return invalid("action=set needs key and value, and no other action takes a value.")
	case (a.Action == "set" || a.Action == "delete") && a.Kind == "":
		return invalid("%s needs a kind: cookies, local or session.", a.Action)
	case secrets.Mentions(a.Key + " " + string(a.Value)):
		return secrets.Stray("key or value")
	case a.Action == "load" && a.Path == "":
		return invalid("load needs the path that save gave.")
	}
	return nil
}

func (a *storageArgs) effect() engine.Effect {
	if a.Action == "" || a.Action == "get" {
		return engine.Reads
	}
	return engine.Acts
}

// covers is true for the kind that was named, and for all if none was.
func (a *storageArgs) covers(kind string) bool { return a.Kind == "" || a.Kind == kind }

func (a *storageArgs) Intent() engine.Intent {
	return engine.Intent{Effect: a.effect(), RawData: true}
}

func storage() *engine.Tool {
	return engine.Define(engine.Spec{
		Name: "storage",
		Doc:  "The page's cookies, local or session storage. delete without key clears the kind. save and load keep a sign-in in a file.",
	}, func(ctx context.Context, c *engine.Call, a *storageArgs) (result engine.Result, err error) {
		if a.Action != "load" && c.Tab.Origin() == "" {
			return result, fault.New(fault.Unsupported, "%s is not on a site. Navigate to one first.", c.Tab.ID)
		}
		switch a.Action {
		case "set":
			result, err = setStored(ctx, c, a)
		case "delete":
			result, err = deleteStored(ctx, c, a)
		case "save":
			result, err = saveState(ctx, c, a)
		case "load":
			result, err = loadState(ctx, c, a)
		default:
			result, err = getStored(ctx, c, a)
		}
		result.Subject = strings.Join(strings.Fields(a.Action+" "+a.Kind+" "+a.Key), " ")
		result.Quiet = true
		return result, err
	})
}

func hostOf(origin string) string {
	u, err := url.Parse(origin)
	if err != nil {
		return ""
	}
	return u.Hostname()
}

func inDomain(host, domain string) bool {
	return host == domain || strings.HasPrefix(domain, ".") && strings.HasSuffix("."+host, domain)
}

// isKeptUnder is true of a partitioned cookie that is sent only while a host's site is the top page.
func isKeptUnder(host string, k page.Cookie) bool {
	return k.Partition != "" && siteOf(hostOf(k.Partition)) == siteOf(host)
}

// pageCookies are those that the page's host is sent, on any path, and those that its frames keep under it.
func pageCookies(ctx context.Context, c *engine.Call, name string) ([]page.Cookie, error) {
	cookies, err := c.Tab.Cookies(ctx)
	host := hostOf(c.Tab.Origin())
	cookies = slices.DeleteFunc(cookies, func(k page.Cookie) bool {
		belongs := inDomain(host, k.Domain) || isKeptUnder(host, k)
		return !belongs || name != "" && k.Name != name
	})
	slices.SortFunc(cookies, func(x, y page.Cookie) int { return cmp.Compare(x.Name, y.Name) })
	return cookies, err
}

func getStored(ctx context.Context, c *engine.Call, a *storageArgs) (engine.Result, error) {
	var lines []string
	data := map[string]map[string]string{}
	add := func(kind, name, value, flags string) {
		if a.Key == "" {
			value = redactStored(c, name, value)
		}
		data[kind][name] = value
		if a.Key == "" {
			value = ax.Clip(value, listedValue)
		}
		if value != hiddenValue {
			value = ax.Quote(value)
		}
		lines = append(lines, fmt.Sprintf("%s %s=%s%s", strings.TrimSuffix(kind, "s"), ax.Plain(ax.Clip(name, listedValue)), value, flags))
	}
	for _, kind := range []string{"cookies", "local", "session"} {
		if !a.covers(kind) {
			continue
		}
		data[kind] = map[string]string{}
		var cookies []page.Cookie
		var items []page.Item
		var err error
		if kind == "cookies" {
			cookies, err = pageCookies(ctx, c, a.Key)
		} else {
			items, err = c.Tab.Storage(ctx, kind, nil, nil)
		}
		if err != nil {
			return engine.Result{}, err
		}
		for _, cookie := range cookies {
			if cookie.HTTPOnly {
				cookie.Value = hiddenValue
			}
			add(kind, cookie.Name, cookie.Value, cookieFlags(cookie))
		}
		for _, item := range items {
			if a.Key == "" || item.Name == a.Key {
				add(kind, item.Name, item.Value, "")
			}
		}
	}
	if len(lines) == 0 && a.Key != "" {
		return engine.Result{}, noSuchKey(c, a)
	}
	return engine.Result{Text: cmp.Or(strings.Join(lines, "\n"), "Nothing is stored for "+c.Tab.Origin()+"."), Data: data, Verbatim: a.Key != ""}, nil
}

// redactStored redacts a stored value as a field of that name, since a list is not a
// request for any one token.
func redactStored(c *engine.Call, name, value string) string {
	field, _ := json.Marshal([]any{map[string]string{name: value}}) // strings always encode
	var redacted []map[string]string
	if json.Unmarshal(c.Engine().Log.Redactor().Body("", field), &redacted) != nil {
		return hiddenValue
	}
	return redacted[0][name]
}

func noSuchKey(c *engine.Call, a *storageArgs) error {
	return fault.New(fault.NotFound, "%s has no %s in %s. "+
		"action=get without a key lists them.", c.Tab.Origin(), ax.Quote(ax.Clip(a.Key, 100)), cmp.Or(a.Kind, "storage"))
}

func cookieFlags(c page.Cookie) string {
	flags := ""
	if strings.HasPrefix(c.Domain, ".") || c.Partition != "" {
		flags += " domain=" + c.Domain
	}
	if c.Path != "/" {
		flags += " path=" + ax.Plain(c.Path)
	}
	if c.Expires > 0 {
		flags += " expires=" + time.Unix(int64(c.Expires), 0).UTC().Format(time.RFC3339)
	}
	if c.HTTPOnly {
		flags += " httpOnly"
	}
	if c.Secure {
		flags += " secure"
	}
	if c.Partition != "" {
		flags += " partition=" + ax.Plain(c.Partition)
	}
	return flags
}

func setStored(ctx context.Context, c *engine.Call, a *storageArgs) (engine.Result, error) {
	value, _ := textOrJSON(a.Value)
	done := engine.Result{Text: fmt.Sprintf("Set %s in %s for %s", ax.Quote(a.Key), a.Kind, c.Tab.Origin())}
	if a.Kind != "cookies" {
		if _, err := c.Tab.Storage(ctx, a.Kind, []page.Item{{Name: a.Key, Value: string(value)}}, nil); err != nil {
			return engine.Result{}, err
		}
		return done, nil
	}
	// A cookie that is there keeps its scope, or the site would get two.
	cookies, err := pageCookies(ctx, c, a.Key)
	if err != nil {
		return engine.Result{}, err
	}
	cookies = slices.DeleteFunc(cookies, func(k page.Cookie) bool { return !inDomain(hostOf(c.Tab.Origin()), k.Domain) })
	if len(cookies) == 0 {
		cookies = []page.Cookie{{Name: a.Key, Domain: hostOf(c.Tab.Origin()), Path: "/", Secure: strings.HasPrefix(c.Tab.Origin(), "https:")}}
	}
	for _, cookie := range cookies {
		cookie.Value = string(value)
		if err := c.Tab.SetCookie(ctx, cookie); err != nil {
			return engine.Result{}, err
		}
	}
	return done, nil
}

func deleteStored(ctx context.Context, c *engine.Call, a *storageArgs) (engine.Result, error) {
	var names []string
	if a.Kind == "cookies" {
		cookies, err := pageCookies(ctx, c, a.Key)
		for _, cookie := range cookies {
			names = append(names, cookie.Name)
			err = cmp.Or(err, c.Tab.DeleteCookie(ctx, cookie))
		}
		if err != nil {
			return engine.Result{}, err
		}
	} else {
		items, err := c.Tab.Storage(ctx, a.Kind, nil, nil)
		for _, item := range items {
			if a.Key == "" || item.Name == a.Key {
				names = append(names, item.Name)
			}
		}
		if err == nil {
			_, err = c.Tab.Storage(ctx, a.Kind, nil, names)
		}
		if err != nil {
			return engine.Result{}, err
		}
	}
	if len(names) == 0 && a.Key != "" {
		return engine.Result{}, noSuchKey(c, a)
	}
	return engine.Result{Text: fmt.Sprintf("Deleted %s from %s for %s", ax.Count(len(names), "item"), a.Kind, c.Tab.Origin())}, nil
}
