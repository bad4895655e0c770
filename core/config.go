package core

import (
	"github.com/pitwall-dev/pitwall/core/internal/downloads"
	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/gate"
	"github.com/pitwall-dev/pitwall/core/internal/secrets"
	"github.com/pitwall-dev/pitwall/core/internal/tools"
	"github.com/pitwall-dev/pitwall/recordings"
)

// The public options are copied into the engine's, so that those may change.

func (o Options) config() engine.Config {
	return engine.Config{
		Tools:           tools.All(),
		Browser:         o.Browser,
		NoSettleHook:    o.NoSettleHook,
		RecordingsDir:   o.RecordingsDir,
		NotesDir:        o.NotesDir,
		OutputDir:       o.OutputDir,
		Project:         o.Project,
		Downloads:       downloads.Options{Dir: o.DownloadDir, Hash: o.DownloadHash, Naming: o.DownloadNaming},
		CortexDir:       o.CortexDir,
		Transcripts:     o.Transcripts,
		FrictionLog:     o.FrictionLog,
		PauseOnFriction: o.PauseOnFriction,
		Gate: gate.Config{
			Ask:          o.Ask,
			Paused:       o.Paused,
			Rules:        o.Rules,
			AllowOrigins: o.AllowOrigins,
			OwnPorts:     o.OwnPorts,
		},
		Hold:    o.Hold,
		Grants:  o.Grants.config(),
		Version: o.Version,
		Logger:  o.Logger,
	}
}

// Validate says what is wrong with the browser's options, the ask mode, rules,
// origins or grants, as Open would. It starts and writes nothing.
func (o Options) Validate() error { return o.config().Validate() }

func (o AgentOptions) config() engine.AgentConfig {
	return engine.AgentConfig{
		Name:      o.Name,
		Run:       recordings.Run{Via: o.Via, Scripted: o.Scripted, Labels: o.Labels},
		Isolated:  o.Isolated,
		CloseTabs: o.CloseTabs,
		Restarted: o.Restarted,
		Ask:       o.Ask,
		Hold:      o.Hold,
		Grants:    o.Grants.config(),
	}
}

func (g Grants) config() engine.Grants {
	vault := map[string]secrets.Secret{}
	for name, secret := range g.Secrets {
		vault[name] = secrets.Secret(secret)
	}
	return engine.Grants{
		Tools:      g.Tools,
		AllowFile:  g.AllowFile,
		AllowCDP:   g.AllowCDP,
		UploadDirs: g.UploadDirs,
		WorkDir:    g.WorkDir,
		Secrets:    vault,
	}
}
