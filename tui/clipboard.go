package tui

import (
	"errors"
	"os"
	"time"

	"github.com/atotto/clipboard"
)

// clipboardWait bounds a clipboard program whose display does not answer.
const clipboardWait = 3 * time.Second

// copyToSystem puts text on the clipboard of the desktop that the user sits at.
func copyToSystem(text string) error {
	if os.Getenv("SSH_CONNECTION") != "" && os.Getenv("DISPLAY") == "" {
		return errors.New("this machine's clipboard is not the user's")
	}
	done := make(chan error, 1)
	go func() { done <- clipboard.WriteAll(text) }()
	select {
	case err := <-done:
		return err
	case <-time.After(clipboardWait):
		return os.ErrDeadlineExceeded
	}
}
