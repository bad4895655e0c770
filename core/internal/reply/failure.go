package reply

import (
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/fault"
)

// Aftermath is what a failure's words say of the page.
type Aftermath int

// The ways in which a call can leave the page.
const (
	// Unsaid is for a call that only reads, or whose message says it.
	Unsaid Aftermath = iota
	NothingDone
	MayHaveActed
	// StoppedPartWay is for a call that the gate stopped after it had begun.
	StoppedPartWay
)

// Failure is why a call failed.
type Failure struct {
	Code    fault.Code
	Message string
	Page    Aftermath
}

// Words implements Fact.
func (f Failure) Words() string { return codePrefix(f.Code) + f.Explanation() }

func codePrefix(code fault.Code) string { return string(code) + ": " }

// WithoutCode shortens a failed reply for a plan or a flow, which shows the code itself.
func WithoutCode(text string, code fault.Code) string {
	return strings.TrimPrefix(text, codePrefix(code))
}

// Explanation is the words without the code.
func (f Failure) Explanation() string {
	first, rest, hasMore := strings.Cut(f.Message, "\n")
	switch f.Page {
	case NothingDone:
		first += " Nothing was done."
	case MayHaveActed:
		first += " The action was sent and may have taken effect."
	case StoppedPartWay:
		first += " The call went no further."
	}
	if hasMore {
		return first + "\n" + rest
	}
	return first
}
