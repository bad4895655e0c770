//go:build !unix

package tui

import "image"

// cellSize is unknown here until the terminal answers a query.
func cellSize() image.Point { return image.Point{} }
