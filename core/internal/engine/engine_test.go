package engine

import (
	"strings"
	"testing"
)

func TestUnreadableArgumentsAreLoggedWithoutTheirText(t *testing.T) {
	logged := string(withholdStrings([]byte(`{"target":"#pw","txet":"hunter22","fields":[{"value":4711}]}`)))
	if strings.Contains(logged, "hunter22") || strings.Contains(logged, "4711") || !strings.Contains(logged, "#pw") {
		t.Error(logged)
	}
}
