//go:build full

package page_test

import (
	"testing"

	"github.com/pitwall-dev/pitwall/core/internal/testkit"
)

func TestOnlyAnAnimationOfContentIsPending(t *testing.T) {
	t.Parallel()
	const page = `<style>p { width: 24px; transition: margin 60s } div:hover p { margin-left: 99px } .wide { width: 300px }</style><div><button id=go>Go</button>`
	testkit.Visit(t, page+`<p><button aria-label=Copy></button>`).Click("#go").Lacks("pending")
	testkit.Visit(t, page+`<p>Hi`).Click("#go").Has("Still pending: an animation")
	testkit.Visit(t, page+`<p class=wide><img alt=Slide>`).Click("#go").Has("Still pending: an animation")
	testkit.Visit(t, page+`<p style="display:inline"><img alt=Slide width=300 src=data:,>`).Click("#go").Has("Still pending: an animation")
	testkit.Visit(t, page+`<p><input style="position:absolute">`).Click("#go").Has("Still pending: an animation")
}
