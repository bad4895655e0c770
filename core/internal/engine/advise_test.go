package engine

import (
	"testing"

	"github.com/pitwall-dev/pitwall/recordings"
)

func TestACallsEffectIsWhatItCausedAndNotWhatItSaw(t *testing.T) {
	t.Parallel()
	const call = 9
	for cause, want := range map[recordings.Cause]bool{
		{Call: call}:       true,
		{}:                 true,
		{Call: call - 1}:   false,
		{Background: true}: false,
	} {
		changed := recordings.Effects{Changes: []recordings.Change{{Cause: cause}}}
		requested := recordings.Effects{Requests: []recordings.Exchange{{Cause: cause}}}
		if hasOwnEffect(changed, call) != want || hasOwnEffect(requested, call) != want {
			t.Errorf("with the cause %+v, want %v", cause, want)
		}
	}
}
