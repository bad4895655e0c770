package script

// FieldKind is how a field takes a value.
type FieldKind string

// The kinds of field.
const (
	TextField FieldKind = "text"
	Toggle    FieldKind = "toggle"
	Select    FieldKind = "select"
	Stepper   FieldKind = "stepper"
	Radios    FieldKind = "radios"
	FileInput FieldKind = "file"
	Picker    FieldKind = "picker"
	// Surface takes keys without a field, as a sheet on a canvas does.
	Surface FieldKind = "surface"
	NoField FieldKind = "other"
)

// Field is the field that an element is, labels or wraps.
type Field struct {
	Key       Key       `json:"id"`
	Kind      FieldKind `json:"kind"`
	Role      string    `json:"role"`
	Checked   bool      `json:"checked"`
	Mixed     bool      `json:"mixed"`
	Suggests  bool      `json:"suggests"`
	ReadOnly  bool      `json:"readonly"`
	Multiple  bool      `json:"multiple"`
	Multiline bool      `json:"multiline"`
	// Proxy is true of a hidden field that takes the input for a widget drawn beside it.
	Proxy     bool `json:"proxy"`
	WantsKeys bool `json:"wantsKeys"`
	Disabled  bool `json:"disabled"`
	HasPopup  bool `json:"pops"`
	Expanded  bool `json:"expanded"`
	// Terminal is true of a hidden field that passes each key on, and has no text to replace.
	Terminal bool `json:"terminal"`
	// StartsRow is true of a box that may be the first of several for one value.
	StartsRow bool `json:"startsRow"`
	// Filters is true of a field whose text may be only a filter for a list of options.
	Filters bool `json:"filters"`
	// Opened is set when OpenField has focused it already.
	Opened *FieldState `json:"opened"`
	// Unheard is true if the page could not tell keys from text that is inserted at once.
	Unheard bool `json:"unheard"`
}

// FieldState is what a field holds, and whether it has the keyboard.
type FieldState struct {
	Focused  bool `json:"focused"`
	Selected bool `json:"selected"`
	// Content is nil for a field that does not tell.
	Content *string `json:"content"`
	// Row has what this box and those after it in its row hold, once the focus has moved on.
	Row []string `json:"row"`
	// Drawn is the text that a proxy's widget shows.
	Drawn string `json:"drawn"`
	// Next is the next field, opened because this one held what was wanted.
	Next *Field `json:"next"`
}

// Selection is what typed text replaces. The zero value leaves the selection alone.
type Selection string

// The selections.
const (
	SelectAll Selection = "all"
	SelectEnd Selection = "end"
)

// InspectField finds an element's field.
func InspectField(key Key) Call[Field] { return call[Field]("inspectField", about(key)) }

// OpenField finds an element's field and, if it is a plain one, focuses it.
func OpenField(key Key, selection Selection, withKeys bool) Call[Field] {
	return call[Field]("openField", args{"id": key, "select": selection, "keys": withKeys})
}

// FocusField gives a field the keyboard.
func FocusField(key Key, selection Selection) Call[FieldState] {
	return call[FieldState]("focusField", args{"id": key, "select": selection})
}

// Check says what a field should hold, and which to open next if it does.
type Check struct {
	Key  Key     `json:"id"`
	Want *string `json:"want,omitzero"`
	Next Key     `json:"next,omitzero"`
}

// CheckField reads a field back.
func CheckField(check Check) Call[FieldState] { return call[FieldState]("checkField", check) }

// CheckOnArrival is CheckField once the input that is on its way has arrived, or nil if none does.
func CheckOnArrival(check Check) Call[*FieldState] { return call[*FieldState]("checkOnArrival", check) }

// WasEchoed tells whether the page has written a text somewhere since a field was last focused.
func WasEchoed(text string) Call[bool] { return call[bool]("wasEchoed", args{"text": text}) }

// LeaveField takes the focus from a field.
func LeaveField(key Key) Call[None] { return call[None]("leaveField", about(key)) }

// NextBox readies a row of boxes for its next key. It takes the place in the row of the
// box that had the last key, and gives that of the next, or -1 if the focus has left the row.
func NextBox(first Key, box int) Call[int] {
	return call[int]("nextBox", args{"id": first, "box": box})
}

// FocusSurface has keys go to a Surface, and tells whether they reach it through a hidden field.
func FocusSurface(key Key) Call[bool] { return call[bool]("focusSurface", about(key)) }

// LetKeysBePolled waits until a page that polls the keyboard has seen it as it is now.
func LetKeysBePolled() Call[None] { return call[None]("letKeysBePolled", nil) }

// MarkSecret keeps a field's value out of snapshots.
func MarkSecret(key Key) Call[None] { return call[None]("markSecret", about(key)) }

// OfferPaste offers text to an editor as a paste, and tells whether it was taken.
func OfferPaste(key Key, text string, drawn bool) Call[bool] {
	return call[bool]("offerPaste", args{"id": key, "text": text, "drawn": drawn})
}

// SetPicker sets a date, time, range or colour input, and gives the value in the input's own form.
func SetPicker(key Key, value string) Call[string] {
	return call[string]("setPicker", args{"id": key, "value": value})
}

// Range is the value and the limits of a slider or spin button, as far as it tells them.
type Range struct {
	Now *float64 `json:"now"`
	Min *float64 `json:"min"`
	Max *float64 `json:"max"`
}

// ReadStepper reads an ARIA slider or spin button.
func ReadStepper(key Key) Call[Range] { return call[Range]("readStepper", about(key)) }

// RadioNamed finds the radio of this label or value in a group.
func RadioNamed(group Key, name string) Call[Description] {
	return call[Description]("radioNamed", args{"id": group, "name": name})
}
