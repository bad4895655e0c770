package ax

// Cause says what brought a change about. The zero value means that it is not known.
type Cause struct {
	// Call is the id of the call that did, which may be earlier than the one that reports it.
	Call int64
	// Background is true when the page did it by itself, as a clock does.
	Background bool
}

// Or gives the cause of a line that both c and other changed. The later call
// comes first, so that the background never hides what a call did.
func (c Cause) Or(other Cause) Cause {
	return Cause{
		Call:       max(c.Call, other.Call),
		Background: c.Background && other.Background,
	}
}
