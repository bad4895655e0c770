package host

import (
	"context"
	"errors"

	"github.com/pitwall-dev/pitwall/recordings"
)

var errOnlyWaits = errors.New("a hook may only wait for notes")

// hookAccess lets a client's hook wait for a note. It is no viewer: nobody is watching
// through it, and it keeps no workbench alive.
type hookAccess struct{ steerer recordings.Steerer }

func (h hookAccess) Do(ctx context.Context, c recordings.Command) (string, error) {
	if c.Op != recordings.OpAwaitNote {
		return "", errOnlyWaits
	}
	return h.steerer.Do(ctx, c)
}

func (hookAccess) Events(context.Context, uint64) ([]recordings.Event, error) {
	return nil, errOnlyWaits
}

func (hookAccess) Blob(context.Context, recordings.BlobID) ([]byte, error) { return nil, errOnlyWaits }

func (hookAccess) Frame(context.Context, string, string) (recordings.Frame, error) {
	return recordings.Frame{}, errOnlyWaits
}

func (hookAccess) Locate(context.Context, string, string) (recordings.Element, error) {
	return recordings.Element{}, errOnlyWaits
}
