//go:build apps || full

package realapps_test

import (
	"regexp"
	"strings"

	"github.com/pitwall-dev/pitwall/cmd/internal/realapps"
)

// mostExtraReads is how often in a task a model may have to look for its next target.
const mostExtraReads = 2

var (
	// actedOn is a line in which a reply names a target: its ref, and then its role and name.
	actedOn = regexp.MustCompile(`(?m)^(?:Clicked|Typed into|Filled|Selected) .*?(\[e\d+\]) (\w+(?: "[^"]*")?)`)
	// pageHeader starts the view of a new page.
	pageHeader = regexp.MustCompile(`(?m) · t\d+$`)
)

// shown follows what a model has been told without asking. A task names its targets so that they
// hold in every run, so each is looked up by the ref that its own reply gives.
type shown struct {
	// thisPage has the last view and the changes since.
	thisPage     string
	earlierPages string
	// targets is how many were looked up, and missed has those that would have needed a read.
	targets int
	missed  []string
}

func (s *shown) follow(call realapps.Call, reply string) {
	if call.Tool == "view_page" {
		return // the task's own reads check results, and must not help it
	}
	for _, target := range actedOn.FindAllStringSubmatch(reply, -1) {
		s.targets++
		if !s.has(target[1], target[2]) {
			s.missed = append(s.missed, target[0])
		}
	}
	if pageHeader.MatchString(reply) {
		s.earlierPages += s.thisPage
		s.thisPage = ""
	}
	s.thisPage += reply + "\n"
}

func (s *shown) has(ref, roleAndName string) bool {
	inFoldedMenu := strings.Contains(s.thisPage, "the last page's menus again") && strings.Contains(s.earlierPages, "] "+roleAndName)
	return inFoldedMenu || strings.Contains(s.thisPage, ref)
}
