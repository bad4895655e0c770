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
	{0, "Backspace"}: "deleteBackward", {altBit, "Backspace"}: "deleteWordBackward",
	{metaBit, "Backspace"}: "deleteToBeginningOfLine",
	{0, "Delete"}:          "deleteForward", {altBit, "Delete"}: "deleteWordForward",

	{0, "ArrowLeft"}: "moveLeft", {altBit, "ArrowLeft"}: "moveWordLeft", {metaBit, "ArrowLeft"}: "moveToLeftEndOfLine",
	{0, "ArrowRight"}: "moveRight", {altBit, "ArrowRight"}: "moveWordRight", {metaBit, "ArrowRight"}: "moveToRightEndOfLine",
	{0, "ArrowUp"}: "moveUp", {metaBit, "ArrowUp"}: "moveToBeginningOfDocument",
	{0, "ArrowDown"}: "moveDown", {metaBit, "ArrowDown"}: "moveToEndOfDocument",
	{0, "Home"}: "scrollToBeginningOfDocument", {0, "End"}: "scrollToEndOfDocument",
	{0, "PageUp"}: "scrollPageUp", {0, "PageDown"}: "scrollPageDown",

	{controlBit, "KeyA"}: "moveToBeginningOfParagraph", {controlBit, "KeyE"}: "moveToEndOfParagraph",
	{controlBit, "KeyK"}: "deleteToEndOfParagraph",
	{metaBit, "KeyA"}:    "selectAll", {metaBit, "KeyC"}: "copy", {metaBit, "KeyX"}: "cut", {metaBit, "KeyV"}: "paste",
	{metaBit, "KeyZ"}: "undo", {metaBit | shiftBit, "KeyZ"}: "redo",
}

func macCommands(bits int, k Key) []string {
	if command, ok := macEdits[chord{bits, k.Code}]; ok {
		return []string{command}
	}
	// Shift makes any move extend the selection.
	if command := macEdits[chord{bits &^ shiftBit, k.Code}]; strings.HasPrefix(command, "move") {
		return []string{command + "AndModifySelection"}
	}
	return nil
}
