package problem

import (
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/ax"
	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

// TakesFiles is text for a file input.
func TakesFiles(e Element) error {
	return fault.New(fault.InvalidArgs, "%s takes files. Use file_upload.", e)
}

// TakesNoText is text for something that is no field.
func TakesNoText(e Element) error {
	return fault.New(fault.InvalidArgs, "%s does not take text. Give the ref of a field, or use press_key.", e)
}

// ReadOnly is text for a read-only field.
func ReadOnly(e Element) error {
	return fault.New(fault.Disabled, "%s is read-only. If it opens a picker, click it.", e)
}

// HoldsOneLine is a line break for a field of one line.
func HoldsOneLine(e Element) error {
	return fault.New(fault.InvalidArgs, "%s holds one line. Leave the line break out; submit presses Enter.", e)
}

// NoFocus is an element that would not take the keyboard.
func NoFocus(e Element) error {
	return fault.New(fault.NotConfirmed, "%s would not take the focus, so no key was sent. Click it first.", e)
}

// TextChanged is a field that holds something other than what was typed.
func TextChanged(e Element, content string) error {
	return fault.New(fault.NotConfirmed, "%s holds %s, not what was typed. The page rejected or changed it.", e, quote(content, 200))
}

// SecretChanged is TextChanged for a text of which only the length may be told.
func SecretChanged(e Element, length, wanted int) error {
	return fault.New(fault.NotConfirmed, "%s does not hold what was typed: it has %d characters, not %d.", e, length, wanted)
}

// Why a field could not be read back.
const (
	UnverifiedForDialog = "a dialog opened"
	UnverifiedAsUnshown = "it does not show its text"
	UnverifiedAsEchoed  = "it takes keys but keeps no text"
	UnverifiedAsDrawn   = "it has no field and draws its own text"
)

// NotTrueOrFalse is a value that a checkbox, radio or switch cannot take.
func NotTrueOrFalse(e Element, text string) error {
	return fault.New(fault.InvalidArgs, "%s takes true or false, not %s.", e, quote(text, 40))
}

// RadioStaysOn is an attempt to clear a radio.
func RadioStaysOn(e Element) error {
	return fault.New(fault.InvalidArgs, "%s is cleared only by choosing another of its group.", e)
}

// NotToggled is a checkbox, radio or switch that ignored a click.
func NotToggled(e Element) error {
	return fault.New(fault.NotConfirmed, "%s was clicked but did not change.", e)
}

// PickerChanged is a date, time, range or colour input that did not keep its value.
func PickerChanged(e Element, set, holds string) error {
	return fault.New(fault.NotConfirmed, "%s was set to %s but holds %s.", e, ax.Quote(set), ax.Quote(holds))
}

// TellsNoValue is a slider or spin button without aria-valuenow.
func TellsNoValue(e Element) error {
	return fault.New(fault.InvalidArgs, "%s does not tell its value. Use press_key or drag.", e)
}

// OutOfRange is a value that a slider or spin button cannot take.
func OutOfRange(e Element, text string, now float64) error {
	return fault.New(fault.InvalidArgs, "%s takes a number within its range, not %s. It is at %g.", e, quote(text, 40), now)
}

// StepsFellShort is a slider or spin button whose steps miss the value.
func StepsFellShort(e Element, now, want float64) error {
	return fault.New(fault.NotConfirmed, "The arrow keys took %s to %g, and no nearer to %g.", e, now, want)
}

// NotASelect is a choice in something that has no options.
func NotASelect(e Element) error {
	return fault.New(fault.InvalidArgs, "%s is not a select, combobox or listbox. Click it and then the option.", e)
}

// ChoiceUndone is a native select that the page changed back.
func ChoiceUndone(e Element, now []string) error {
	return fault.New(fault.NotConfirmed, "The page set %s back to %s.", e, ax.Quote(strings.Join(now, ", ")))
}

// NoSuchOption is a value that a custom select does not show.
func NoSuchOption(e Element, value string, shown []string) error {
	return fault.New(fault.NotFound, "%s shows no option %s. It shows: [%s].", e, ax.Quote(value), quoteAll(shown))
}

// TextIsOnlyAFilter is a searchable select that has no option for a text, and drops it.
func TextIsOnlyAFilter(e Element, text string, shown []string) error {
	return fault.New(fault.NotFound, "%s keeps only one of its options, and has none named %s. For that text it shows: [%s].", e, quote(text, 80), quoteAll(shown))
}

func quoteAll(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = quote(name, 40)
	}
	return strings.Join(quoted, ", ")
}

// OptionNotTaken is a custom select that ignored a click on an option.
func OptionNotTaken(e, option Element) error {
	return fault.New(fault.NotConfirmed, "%s was clicked, but %s did not take it.", option, e)
}

// RemoteUpload is an upload to a browser on another machine.
func RemoteUpload() error {
	return fault.New(fault.Unsupported, "The browser is on another machine, which cannot read this one's files.")
}

// TakesOneFile is several files for an input that takes one.
func TakesOneFile(e Element, files int) error {
	return fault.New(fault.InvalidArgs, "%s takes one file, not %d.", e, files)
}

// WantsFolder is anything but one folder for a folder input.
func WantsFolder(e Element) error {
	return fault.New(fault.InvalidArgs, "%s takes a folder, not files. Give the path of one folder.", e)
}

// WantsFiles is a folder for an input that takes files.
func WantsFiles(e Element) error {
	return fault.New(fault.InvalidArgs, "%s takes files, not a folder. Give the paths of the files.", e)
}

// FolderNotTaken is a folder input that got no files.
func FolderNotTaken(e Element) error {
	return fault.New(fault.NotConfirmed, "%s was given the folder, but has not got its files. Check with view_page.", e)
}

// NoFileChooser is a click that was to open a file chooser and did not.
func NoFileChooser(e Element) error {
	return fault.New(fault.NotConfirmed, "%s was clicked but opened no file chooser, and it takes no drop. "+
		"Target the file input, the button that opens it or the drop zone.", e)
}

// SystemFilePicker is a chooser that has no input behind it.
func SystemFilePicker(e Element) error {
	return fault.New(fault.Unsupported, "%s opens a picker of the File System Access API, which Chrome lets nobody fill.", e)
}
