package recordings

import "github.com/pitwall-dev/pitwall/recordings/internal/script"

// ImportRecorder reads a Chrome DevTools Recorder file as steps to replay. Their
// N counts the file's steps, and their replies hold only the URL that the file
// asserts, if any.
func ImportRecorder(data []byte) ([]Step, error) {
	sc, err := script.ReadRecorder(data)
	if err != nil {
		return nil, err
	}
	var events []Event
	for _, s := range sc.Steps {
		target := &Target{Args: marshal(s.Args), Acts: s.Acts}
		for arg, el := range s.Elements {
			target.Elements = append(target.Elements, Element{Arg: arg, Role: el.Role, Name: el.Name,
				Locator: Locator{Shadow: el.Shadow, CSS: el.CSS, TestID: el.TestID}})
		}
		call := int64(s.N)
		events = append(events, Event{Kind: KindCall, Call: call, Tab: s.Page, Invocation: &Invocation{Tool: s.Tool}},
			Event{Kind: KindTarget, Call: call, Target: target},
			Event{Kind: KindReply, Call: call, Reply: &Reply{URL: s.URL, Effects: Effects{Navigated: s.Navigated}}})
	}
	steps := Steps(events)
	for i := range steps {
		steps[i].N = int(steps[i].Call)
	}
	return steps, nil
}
