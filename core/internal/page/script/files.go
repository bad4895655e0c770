package script

import "time"

// ExpectFiles is a function to call on a file input that is about to get files. It gives whether the input wants a folder.
const ExpectFiles = "function () { return pitwall.expectFiles(this) }"

// AwaitFiles waits, up to a limit, until that input has its files, and tells whether it has.
func AwaitFiles(limit time.Duration) Call[bool] {
	return call[bool]("awaitFiles", args{"ms": limit.Milliseconds()})
}

// BeginFileDrop starts watching a drag of files. EndFileDrop must follow.
func BeginFileDrop() Call[None] { return call[None]("beginFileDrop", nil) }

// AcceptsFileDrop tells whether the page would take the files where they are now.
func AcceptsFileDrop() Call[bool] { return call[bool]("acceptsFileDrop", nil) }

// EndFileDrop tells whether the files were dropped.
func EndFileDrop() Call[bool] { return call[bool]("endFileDrop", nil) }
