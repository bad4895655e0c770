package script

import "github.com/pitwall-dev/pitwall/recordings"

// PickerBinding is the binding through which a document reports each PickerInput.
const PickerBinding = "pitwallPicker"

// PickerInput is a key that the human pressed for the picker.
type PickerInput struct {
	// Action is begin, write, erase, send, region or cancel.
	Action string `json:"action"`
	// Text is what was written or, with begin, selected in Element.
	Text    string       `json:"text"`
	Element *Description `json:"element"`
}

// TakeKeys has the keyboard write a note's comment, and not reach the page.
func TakeKeys(on bool) Call[None] { return call[None]("takeKeys", args{"on": on}) }

// DescribeHolder describes the innermost element in or around another that holds a text.
func DescribeHolder(key Key, text string) Call[Description] {
	return call[Description]("describeHolder", args{"id": key, "text": text})
}

// DescribeAround describes the innermost element that holds a region of the viewport.
func DescribeAround(region recordings.Box) Call[Description] {
	return call[Description]("describeAround", region)
}

// ContainerOf describes an element that only holds others, and is empty for any other.
func ContainerOf(key Key) Call[string] { return call[string]("containerOf", about(key)) }
