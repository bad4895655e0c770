package script

// Choice names options of a native select: by Values, or with a Key that is an option's.
type Choice struct {
	Key    Key      `json:"id"`
	Values []string `json:"values,omitzero"`
	// Toggle has a select that takes several keep the others.
	Toggle bool `json:"toggle,omitzero"`
}

// Chosen has the labels that were set, and those that the page left selected.
type Chosen struct {
	Wanted []string `json:"wanted"`
	Now    []string `json:"now"`
}

// Choose sets a native select.
func Choose(choice Choice) Call[Chosen] { return call[Chosen]("choose", choice) }

// OptionLabels gives the labels that Choose would set, or nil if the field is no native select.
func OptionLabels(key Key, values []string) Call[[]string] {
	return call[[]string]("optionLabels", args{"id": key, "values": values})
}

// SelectAround gives the native select that an option is in, or zero.
func SelectAround(option Key) Call[Key] { return call[Key]("selectAround", about(option)) }

// BeforeOpening notes the options that are shown already, which are not those of the select about to open.
func BeforeOpening() Call[None] { return call[None]("beforeOpening", nil) }

// Options are those that a custom select shows.
type Options struct {
	Match *Description `json:"match"`
	// Chosen is true if the match is selected already.
	Chosen bool `json:"chosen"`
	// IsLink is true if choosing the match would leave the page.
	IsLink bool     `json:"isLink"`
	Names  []string `json:"names"`
}

// ShownOptions looks for an option of a custom select.
func ShownOptions(key Key, name string) Call[Options] {
	return call[Options]("shownOptions", args{"id": key, "name": name})
}

// ChoiceState gives a text that changes when a custom select takes an option. It is empty once the option has gone.
func ChoiceState(key, option Key) Call[string] {
	return call[string]("choiceState", args{"id": key, "option": option})
}
