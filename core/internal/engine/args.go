package engine

// Reasoned is the one argument that every tool takes.
type Reasoned struct {
	Why string `json:"why,omitempty"`
}

// Shared are the arguments that every tool on a page takes. Embed it with
// `hide:"true"`: the server's instructions describe them once, and
// Tool.ListedSchema shows a few.
type Shared struct {
	Tab     string `json:"tab,omitempty"`
	Timeout int    `json:"timeout,omitempty"`
	Reasoned
}

// Acting are the arguments that every action takes. Embed it with `hide:"true"`.
type Acting struct {
	Shared
	Until    string `json:"until,omitempty"`
	Settle   string `json:"settle,omitempty" enum:"load,network_idle"`
	Snapshot *bool  `json:"snapshot,omitempty"`
}

// Check accepts everything. A tool with rules of its own defines its own.
func (*Reasoned) Check() error { return nil }

// sharing is what Reasoned, Shared and Acting give the arguments that embed them.
type sharing interface{ common() common }

// common is a copy of the arguments that tools share, with zero values for
// those that a tool lacks.
type common struct {
	Acting
	// why points into the arguments, so that it can be redacted in a copy of them.
	why *string
	// onPage is true of a tool that takes Shared.
	onPage bool
}

func (r *Reasoned) common() common {
	return common{Acting: Acting{Shared: Shared{Reasoned: *r}}, why: &r.Why}
}

func (s *Shared) common() common {
	return common{Acting: Acting{Shared: *s}, why: &s.Why, onPage: true}
}

func (a *Acting) common() common { return common{Acting: *a, why: &a.Why, onPage: true} }

// commonOf has only zero values for arguments that could not be read.
func commonOf(args Args) common {
	if args == nil {
		return common{}
	}
	return args.common()
}
