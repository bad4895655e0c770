package core

import (
	"log/slog"
	"time"

	"github.com/pitwall-dev/pitwall/cdp"
)

// Options configures a workbench. Nothing is read from the environment, and the
// zero value launches Chrome on first need and stores nothing.
type Options struct {
	// Browser says which browser to use.
	Browser cdp.Options
	// Eager starts the browser in Open and not at the first call.
	Eager bool
	// NoSettleHook keeps Pitwall's timer and fetch wrappers out of pages. Replies
	// then miss more of what an action causes.
	NoSettleHook bool

	// RecordingsDir is where runs are recorded. Empty records nothing.
	RecordingsDir string
	// CortexDir is where Cortex keeps what it learns. Empty keeps nothing.
	CortexDir string
	// Transcripts reads the files in which Claude Code and Codex keep their conversations,
	// and logs what led to each call that has a ClientCall.
	Transcripts bool
	// FrictionLog counts friction in CortexDir.
	FrictionLog bool
	// PauseOnFriction pauses an agent that Cortex finds stuck.
	PauseOnFriction bool
	// NotesDir is where the human's notes are kept, with their pictures. No other
	// workbench may use it at the same time. Empty keeps them in memory, without pictures.
	NotesDir string
	// OutputDir is where tools save files. Empty uses a temporary folder.
	OutputDir string

	// Project is the folder whose flows an agent may run if it has no Grants.WorkDir.
	Project string

	// DownloadDir receives downloads. Empty uses a temporary folder that Close
	// removes; a folder given here is never removed.
	DownloadDir string
	// DownloadHash adds a SHA-256 to each finished download.
	DownloadHash bool
	// DownloadNaming is "suggested" (the default) or "guid".
	DownloadNaming string

	// Ask says which calls wait for approval: none (the default), risky, actions
	// or all.
	Ask string
	// Hold is how long a call waits for the human before it answers "held". The
	// default is 50 seconds.
	Hold time.Duration
	// Paused starts with every agent paused.
	Paused bool
	// Rules allow, ask about or deny calls and requests, a rule a string.
	Rules []string
	// AllowOrigins, if not empty, lists the only origins that pages may load.
	AllowOrigins []string
	// OwnPorts returns loopback ports that the browser must not open.
	//
	// Deprecated: This is Pitwall's own wiring. Use AllowOrigins or Rules.
	OwnPorts func() []int

	// Grants apply to every agent.
	Grants Grants

	// Version is written into recordings.
	//
	// Deprecated: This is Pitwall's own wiring. Use AgentOptions.Labels.
	Version string
	// Logger receives diagnostics. Nil drops them.
	Logger *slog.Logger
}

// Grants is what an agent may do beyond driving web pages.
type Grants struct {
	// Tools is "all" (the default) or "core".
	Tools string
	// AllowFile lets the agent open file: and chrome: URLs.
	AllowFile bool
	// AllowCDP adds the cdp tool.
	AllowCDP bool
	// UploadDirs are the folders that files may be uploaded from.
	UploadDirs []string
	// WorkDir, less its dot-files, stands in when there are no UploadDirs.
	WorkDir string
	// Secrets are what {{secret:NAME}} stands for, by name.
	Secrets map[string]Secret
}

// Secret is a value that an agent can type but is never told.
type Secret struct {
	Value string
	// Origins lists where it may be typed. Empty binds it to the origin and kind
	// of field of its first use.
	Origins []string
}

// AgentOptions describes an agent.
type AgentOptions struct {
	// Name is shown to the human. A number is added if it is taken.
	Name string
	// Via is how the agent is connected: stdio, http, script or go (the default).
	//
	// Deprecated: This is Pitwall's own wiring. Leave it empty.
	Via string
	// Scripted labels the agent as a fixed script and not a model.
	Scripted bool
	// Labels are kept in its recording.
	Labels map[string]string
	// Isolated gives the agent its own cookies and storage.
	Isolated bool
	// CloseTabs closes its tabs when it leaves. Otherwise they stay open for the
	// next agent to select.
	CloseTabs bool
	// Restarted makes its first call answer "browser_restarted", for an agent
	// whose earlier workbench went away.
	//
	// Deprecated: This is Pitwall's own wiring. Only its relay needs it.
	Restarted bool
	// Ask applies to this agent where it is stricter than the workbench's mode.
	Ask string
	// Hold replaces the workbench's for this agent.
	Hold time.Duration
	// Grants are added to the workbench's.
	Grants Grants
}
