package monitor

import (
	"context"
	_ "embed"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/runtime"

	"github.com/pitwall-dev/pitwall/core/internal/wire"
	"github.com/pitwall-dev/pitwall/recordings"
)

//go:embed objects.js
var copyObjectScript string

const (
	objectsInMessage = 4
	maxObject        = 16 << 10
	// objectWait is how long a busy page may take to give the copy of an object.
	objectWait = time.Second
	// previewedText is the length at which Chrome cuts a string in a preview.
	previewedText = 100
)

// loggedObjects are deep copies of the objects in one message. They are asked for as
// the message comes, and read when they are needed.
type loggedObjects struct {
	due     time.Time
	objects []loggedObject
}

type loggedObject struct {
	// preview is how the message's text shows it.
	preview string
	copied  wire.Reply[runtime.CallFunctionOnResult]
}

// askForObjects returns nil if the previews of the values say it all.
func askForObjects(session wire.Session, values []*runtime.RemoteObject) *loggedObjects {
	var objects []loggedObject
	for _, value := range values {
		if len(objects) == objectsInMessage || !hasMoreToShow(value) {
			continue
		}
		copied := wire.Send(session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
			FunctionDeclaration: copyObjectScript,
			ObjectID:            value.ObjectID,
			ReturnByValue:       new(true),
			Silent:              new(true),
		})
		objects = append(objects, loggedObject{preview: formatValue(value), copied: copied})
	}
	if objects == nil {
		return nil
	}
	return &loggedObjects{due: time.Now().Add(objectWait), objects: objects}
}

func hasMoreToShow(value *runtime.RemoteObject) bool {
	p := value.Preview
	if p == nil || value.ObjectID == "" {
		return false
	}
	switch value.Subtype {
	case "", runtime.RemoteObjectSubtypeArray:
		return p.Overflow || slices.ContainsFunc(p.Properties, func(property *runtime.PropertyPreview) bool {
			isNested := property.Type == runtime.PropertyPreviewTypeObject && property.Subtype != runtime.PropertyPreviewSubtypeNull
			return isNested || len(property.Value) >= previewedText
		})
	case runtime.RemoteObjectSubtypeMap, runtime.RemoteObjectSubtypeSet:
		return p.Overflow || slices.ContainsFunc(p.Entries, func(entry *runtime.EntryPreview) bool {
			return entry.Value.Type == runtime.ObjectPreviewTypeObject
		})
	case runtime.RemoteObjectSubtypeProxy:
		return true
	default:
		return false
	}
}

// each calls found with every copy that has come, or comes in time, redacted.
func (l *loggedObjects) each(redactor *recordings.Redactor, found func(preview string, copied json.RawMessage)) {
	if l == nil {
		return
	}
	for _, object := range l.objects {
		ctx, cancel := context.WithTimeout(context.Background(), max(time.Until(l.due), time.Millisecond))
		answer, err := object.copied.Result(ctx)
		cancel()
		if err != nil || answer.ExceptionDetails != nil || answer.Result == nil {
			continue // the preview has to do
		}
		// Format undoes Chrome's escaping of all but ASCII.
		value := answer.Result.Value.Clone()
		if len(value) <= maxObject && value.Format() == nil {
			found(object.preview, redactor.Body("application/json", value))
		}
	}
}

// copies lists the objects for the event log.
func (l *loggedObjects) copies(redactor *recordings.Redactor) *recordings.LoggedObjects {
	var copies recordings.LoggedObjects
	l.each(redactor, func(_ string, copied json.RawMessage) { copies = append(copies, copied) })
	if copies == nil {
		return nil
	}
	return &copies
}

// unfold puts the redacted copies in place of their previews in a message's text.
func (l *loggedObjects) unfold(text string, redactor *recordings.Redactor) string {
	var unfolded strings.Builder
	l.each(redactor, func(preview string, copied json.RawMessage) {
		before, rest, shown := strings.Cut(text, preview)
		if shown {
			unfolded.WriteString(before)
			unfolded.Write(copied)
			text = rest
		}
	})
	return unfolded.String() + text
}
