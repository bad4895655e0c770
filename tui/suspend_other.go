//go:build !unix

package tui

import tea "charm.land/bubbletea/v2"

// followStops has nothing to do where there is no job control.
func followStops(*tea.Program, func()) (stop func()) { return func() {} }
