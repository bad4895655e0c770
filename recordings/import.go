package recordings

import "github.com/pitwall-dev/pitwall/recordings/internal/script"

// ImportRecorder reads a Chrome DevTools Recorder file as steps to replay. Their
// N counts the file's steps, and their replies hold only the URL that the file
// asserts, if any.
func ImportRecorder(data []byte) ([]Step, error) {
	calls, err := script.ReadRecorder(data)
	if err != nil {
		return nil, err
	}
	var events []Event
	for _, call := range calls {
		events = append(events, importedEvents(call)...)
	}
	steps := Steps(events)
	for i := range steps {
		steps[i].N = int(steps[i].Call)
	}
	return steps, nil
}

func importedEvents(call script.Call) []Event {
	target := &Target{Args: marshal(call.Args), Acts: call.Acts}
	for arg, el := range call.Elements {
		locator := Locator{Shadow: el.Shadow, CSS: el.CSS, TestID: el.TestID, Unique: el.Selectors}
		target.Elements = append(target.Elements, Element{Arg: arg, Role: el.Role, Name: el.Name, Locator: locator})
	}
	id := int64(call.N)
	return []Event{
		{Kind: KindCall, Call: id, Tab: call.Tab, Invocation: &Invocation{Tool: call.Tool}},
		{Kind: KindTarget, Call: id, Target: target},
		{Kind: KindReply, Call: id, Reply: &Reply{URL: call.URL, Effects: Effects{Navigated: call.Navigated}}},
	}
}
