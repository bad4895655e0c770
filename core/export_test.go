package core

import "github.com/pitwall-dev/pitwall/core/internal/engine"

// OpenWithTools is Open for a workbench that has more tools than Pitwall's own.
func OpenWithTools(opts Options, more ...*engine.Tool) (*Workbench, error) {
	config := opts.config()
	config.Tools = append(config.Tools, more...)
	e, err := engine.New(config)
	return &Workbench{engine: e}, err
}
