package sources

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/io"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/pitwall-dev/pitwall/core/internal/wire"
)

const (
	maxMap   = 32 << 20
	readSize = 1 << 20
)

var errTooLarge = errors.New("the source map is too large")

// loadLikeDevTools has the browser load a map with the frame's cookies, unseen by
// the page. No request filter sees it either, nor where it is redirected.
func loadLikeDevTools(ctx context.Context, session wire.Session, frame proto.FrameID, address string) ([]byte, error) {
	loaded, err := wire.Call(ctx, session, network.LoadNetworkResource, network.LoadNetworkResourceParams{
		FrameID: frame,
		URL:     address,
		Options: &network.LoadNetworkResourceOptions{IncludeCredentials: true},
	})
	if err != nil {
		return nil, err
	}
	if loaded.Resource == nil || !loaded.Resource.Success {
		return nil, fmt.Errorf("%s could not be loaded", address)
	}
	stream := loaded.Resource.Stream
	defer wire.Send(session, io.Close, io.CloseParams{Handle: stream})
	var data []byte
	for len(data) <= maxMap {
		part, err := wire.Call(ctx, session, io.Read, io.ReadParams{Handle: stream, Size: readSize})
		if err != nil {
			return nil, err
		}
		data = append(data, part.Data...)
		if part.EOF {
			return data, nil
		}
	}
	return nil, errTooLarge
}

// fetcherName marks the requests of fetchText. A page cannot guess it, and so hide its own.
var fetcherName = "pitwall" + rand.Text()

var fetchText = `async function ` + fetcherName + `(address, limit, wait) {
	const response = await fetch(address, { signal: AbortSignal.timeout(wait) });
	let size = 0;
	const bounded = new TransformStream({
		transform: (part, next) => ((size += part.length) > limit ? next.error() : next.enqueue(part)),
	});
	return response.ok ? new Response(response.body.pipeThrough(bounded)).text() : "";
}`

// loadLikePage fetches a map from within the frame, so that the request and its
// redirects pass the tab's rules. frame is empty for a worker.
func loadLikePage(ctx context.Context, session wire.Session, frame proto.FrameID, address string) ([]byte, error) {
	quoted, _ := json.Marshal(address) // a string
	call := runtime.EvaluateParams{
		Expression:    fmt.Sprintf("(%s)(%s, %d, %d)", fetchText, quoted, maxMap, loadLimit.Milliseconds()),
		AwaitPromise:  new(true),
		ReturnByValue: new(true),
		Silent:        new(true),
	}
	if frame != "" {
		// The page may have replaced fetch.
		world, err := wire.Call(ctx, session, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: frame, WorldName: "source maps"})
		if err != nil {
			return nil, err
		}
		call.ContextID = world.ExecutionContextID
	}
	fetched, err := wire.Call(ctx, session, runtime.Evaluate, call)
	if err != nil {
		return nil, err
	}
	var text string
	if fetched.ExceptionDetails != nil || json.Unmarshal(fetched.Result.Value, &text) != nil {
		return nil, fmt.Errorf("%s could not be fetched", address)
	}
	return []byte(text), nil
}
