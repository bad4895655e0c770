package page

import (
	"context"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

// Save has Chrome download a URL. The tab goes there first, unless the URL
// holds its own content: a link can only save from its page's origin.
func (t *Tab) Save(ctx context.Context, url string) error {
	if scheme, _, _ := strings.Cut(strings.ToLower(url), ":"); scheme != "blob" && scheme != "data" {
		if download, err := t.Navigate(ctx, url); download || err != nil {
			return err
		}
		if status := t.HTTPStatus(); status >= 400 {
			return fault.New(fault.NavigationFailed, "%s answered HTTP %d, so nothing was saved.", ax.Plain(ax.Clip(url, 300)), status)
		}
		url = t.Status().URL
	}
	d, err := t.Main(ctx)
	if err != nil {
		return err
	}
	return d.Call(ctx, "saveURL", Params{"url": url}, nil)
}
