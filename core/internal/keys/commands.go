package keys

import (
	"runtime"
	"strings"
)

// Commands returns the editing commands to send with a key press. On macOS the
// system and not Chrome turns keys into edits, so a synthetic press needs them.
// Elsewhere there are none.
func Commands(bits int, k Key) []string {
	if runtime.GOOS != "darwin" {
		return nil
	}
	return macCommands(bits, k)
}

type chord struct {
	bits int
	code string
}

var macEdits = map[chord]string{
	{code: "Backspace"}:                "deleteBackward",
	{bits: altBit, code: "Backspace"}:  "deleteWordBackward",
	{bits: metaBit, code: "Backspace"}: "deleteToBeginningOfLine",
	{code: "Delete"}:                   "deleteForward",
	{bits: altBit, code: "Delete"}:     "deleteWordForward",

	{code: "ArrowLeft"}:                 "moveLeft",
	{bits: altBit, code: "ArrowLeft"}:   "moveWordLeft",
	{bits: metaBit, code: "ArrowLeft"}:  "moveToLeftEndOfLine",
	{code: "ArrowRight"}:                "moveRight",
	{bits: altBit, code: "ArrowRight"}:  "moveWordRight",
	{bits: metaBit, code: "ArrowRight"}: "moveToRightEndOfLine",
	{code: "ArrowUp"}:                   "moveUp",
	{bits: metaBit, code: "ArrowUp"}:    "moveToBeginningOfDocument",
	{code: "ArrowDown"}:                 "moveDown",
	{bits: metaBit, code: "ArrowDown"}:  "moveToEndOfDocument",
	{code: "Home"}:                      "scrollToBeginningOfDocument",
	{code: "End"}:                       "scrollToEndOfDocument",
	{code: "PageUp"}:                    "scrollPageUp",
	{code: "PageDown"}:                  "scrollPageDown",

	{bits: controlBit, code: "KeyA"}:         "moveToBeginningOfParagraph",
	{bits: controlBit, code: "KeyE"}:         "moveToEndOfParagraph",
	{bits: controlBit, code: "KeyK"}:         "deleteToEndOfParagraph",
	{bits: metaBit, code: "KeyA"}:            "selectAll",
	{bits: metaBit, code: "KeyC"}:            "copy",
	{bits: metaBit, code: "KeyX"}:            "cut",
	{bits: metaBit, code: "KeyV"}:            "paste",
	{bits: metaBit, code: "KeyZ"}:            "undo",
	{bits: metaBit | shiftBit, code: "KeyZ"}: "redo",
}

func macCommands(bits int, k Key) []string {
	if command, ok := macEdits[chord{bits: bits, code: k.Code}]; ok {
		return []string{command}
	}
	// Shift makes any move extend the selection.
	if command := macEdits[chord{bits: bits &^ shiftBit, code: k.Code}]; strings.HasPrefix(command, "move") {
		return []string{command + "AndModifySelection"}
	}
	return nil
}
