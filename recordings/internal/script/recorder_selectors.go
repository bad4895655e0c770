package script

import (
	"encoding/json"
	"regexp"
	"strings"
)

var ariaSelector = regexp.MustCompile(`^aria/(.*?)(?:\[role="(\w+)"\])?$`)

// readSelectors keeps every way to the element that Pitwall can follow, as the
// player goes by whichever of them still works.
func readSelectors(selectors []json.RawMessage) (el Element) {
	for _, raw := range selectors {
		chain := readChain(raw)
		if len(chain) == 0 {
			continue
		}
		last := strings.TrimPrefix(chain[len(chain)-1], "pierce/")
		text, isText := strings.CutPrefix(last, "text/")
		path, isPath := strings.CutPrefix(last, "xpath/")
		switch {
		case ariaSelector.MatchString(last):
			el.readNames(chain)
		case isText:
			el.Selectors = append(el.Selectors, "text="+text)
		case isPath:
			css := cssOfXPath(path)
			if css != "" {
				el.Selectors = append(el.Selectors, css)
			}
		case strings.HasPrefix(last, "[data-") && el.TestID == "":
			el.TestID = last
		case el.CSS == "":
			el.CSS = last
			el.Shadow = chain[:len(chain)-1]
		case last != el.CSS:
			el.Selectors = append(el.Selectors, last)
		}
	}
	return el
}

// readNames takes the innermost name of a chain. What follows it is a nameless
// part of that element, such as the span in a button.
func (e *Element) readNames(chain []string) {
	if e.Name != "" {
		return
	}
	for _, selector := range chain {
		parts := ariaSelector.FindStringSubmatch(selector)
		if parts != nil && parts[1] != "" {
			e.Name = parts[1]
			e.Role = parts[2]
		}
	}
	// A named part of the page around a control is not that control.
	inner := ariaSelector.FindStringSubmatch(chain[len(chain)-1])
	if inner[1] == "" && !isPartRole.MatchString(inner[2]) {
		e.Name = ""
		e.Role = ""
	}
}

var (
	isPartRole = regexp.MustCompile(`^(generic|image|img|paragraph|strong|none|graphics.*)$`)
	xpathStep  = regexp.MustCompile(`^(//?)([\w-]+|\*)(?:\[(\d+)\]|\[@([\w-]+)=("[^"\\]*")\])?`)
)

// cssOfXPath translates the paths that Recorder writes, and returns "" for any other.
func cssOfXPath(path string) string {
	css := ""
	for path != "" {
		step := xpathStep.FindStringSubmatch(path)
		if step == nil {
			return ""
		}
		path = path[len(step[0]):]
		if css != "" && step[1] == "/" {
			css += " >"
		}
		css += " " + step[2]
		if step[3] != "" {
			css += ":nth-of-type(" + step[3] + ")"
		}
		if step[4] != "" {
			css += "[" + step[4] + "=" + step[5] + "]"
		}
	}
	return strings.TrimSpace(css)
}

// readChain reads a selector, or a list of them that leads through shadow roots.
func readChain(raw json.RawMessage) []string {
	var single string
	if json.Unmarshal(raw, &single) == nil {
		return []string{single}
	}
	var chain []string
	if json.Unmarshal(raw, &chain) != nil {
		return nil
	}
	return chain
}
