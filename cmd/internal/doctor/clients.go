package doctor

import (
	"os"
	"os/exec"
	"path/filepath"

	"github.com/pitwall-dev/pitwall/cmd/internal/config"
	"github.com/pitwall-dev/pitwall/cmd/internal/setup"
)

// clients only warns: Pitwall runs without any, and one may be set up per project.
func (r *report) clients(dirs config.Dirs) {
	program, onPath := setup.Program()
	if other, err := exec.LookPath("pitwall"); !onPath && err == nil {
		r.line(warn, "path", "`pitwall` runs %s, not this %s; remove the one that you do not want", other, program)
	} else if !onPath {
		r.line(warn, "path", "`pitwall` is not on the PATH, which the plugins, the skill and the Python client need; add %s to it", filepath.Dir(program))
	}
	clients, _ := setup.Clients() // without a home folder there are none
	some := false
	for _, client := range clients {
		settings, err := client.Read()
		if err != nil {
			r.line(warn, "clients", "%v\nCorrect that if you use %s.", err, client.Title)
			continue
		}
		if server, found := settings.Server(); found {
			some = true
			r.client(client, settings, server, dirs)
		}
	}
	if !some {
		r.line(warn, "clients", "none has Pitwall in its user settings; add it with `pitwall setup CLIENT`")
	}
}

func (r *report) client(client setup.Client, settings *setup.Settings, server setup.Server, dirs config.Dirs) {
	problems := settings.Obstacles()
	if len(server.Command) > 0 {
		again := "; run `pitwall setup " + client.ID + "`"
		if _, err := exec.LookPath(server.Command[0]); err != nil {
			problems = append(problems, client.Title+" runs "+server.Command[0]+", which is not there"+again)
		}
		theirs := server.Env["PITWALL_HOME"]
		switch {
		case os.Getenv("PITWALL_HOME") != "" && theirs != dirs.State:
			problems = append(problems, client.Title+" is not given this PITWALL_HOME, so its agent may not show here"+again)
		case os.Getenv("PITWALL_HOME") == "" && theirs != "":
			problems = append(problems, client.Title+" has PITWALL_HOME="+theirs+"; set the same here to see its agent")
		}
	}
	for _, problem := range problems {
		r.line(warn, "clients", "%s", problem)
	}
	if len(problems) == 0 {
		r.line(ok, "clients", "%s is set up in %s", client.Title, settings.Path)
	}
}
