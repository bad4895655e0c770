package setup

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// addedVariable lists what wrapping has added to an entry's variables, so that undoing
// it takes out no more. It lists itself if the entry had no table of them.
const addedVariable = "ADDED_BY_PITWALL"

// ReadEntry returns the client's file that has a server of that name, as settings whose entry that is.
func (c Client) ReadEntry(name string) (*Settings, error) {
	var others []string
	for _, path := range c.Files {
		s, err := c.read(path)
		if err != nil {
			return nil, err
		}
		s.path[len(s.path)-1] = name
		if s.entry() != nil {
			return s, nil
		}
		servers, _ := lookup(s.values, s.path[:len(s.path)-1]...).(table)
		others = append(others, slices.Sorted(maps.Keys(servers))...)
	}
	if len(others) == 0 {
		return nil, fmt.Errorf("%s has no servers; name a project's file with --file", c.Files[0])
	}
	return nil, fmt.Errorf("%s has no server %q; it has %s", c.Title, name, strings.Join(others, ", "))
}

// wrapped returns the command inside one of `pitwall wrap`, or nil if it is none.
func wrapped(command []string) []string {
	end := slices.Index(command, "--")
	if end < 2 || command[1] != "wrap" || !strings.HasPrefix(filepath.Base(command[0]), serverName) {
		return nil
	}
	return command[end+1:]
}

// Wrap plans to put wrapper, which is `pitwall wrap` with its flags, in front of the entry's
// command. An entry that is wrapped already keeps its flags unless wrapper has some.
func (s *Settings) Wrap(wrapper Server) (*Change, error) {
	old, _ := s.Server()
	name := s.path[len(s.path)-1]
	if name == serverName || len(old.Command) == 0 {
		return nil, fmt.Errorf("%q cannot be wrapped: it must be another server, and one that is started by a command", name)
	}
	command := slices.Concat(wrapper.Command, []string{"--"}, old.Command)
	if inner := wrapped(old.Command); len(inner) > 0 {
		command = slices.Concat(wrapper.Command, []string{"--"}, inner)
		if len(wrapper.Command) == 2 {
			command = slices.Concat(wrapper.Command, old.Command[2:])
		}
	}
	want := s.commandKeys(command)
	if env := s.variablesToAdd(old.Env, wrapper.Env); env != nil {
		want[s.client.envKey] = env
	}
	return s.changeCommand(want, nil)
}

func (s *Settings) variablesToAdd(has, needs map[string]string) table {
	added := strings.Fields(has[addedVariable])
	env := table{}
	for _, name := range slices.Sorted(maps.Keys(needs)) {
		if _, there := has[name]; !there {
			env[name] = needs[name]
			added = append(added, name)
		}
	}
	if len(env) == 0 {
		return nil
	}
	if lookup(s.entry(), s.client.envKey) == nil {
		added = append(added, addedVariable)
	}
	env[addedVariable] = strings.Join(added, " ")
	return env
}

// Unwrap plans to undo Wrap.
func (s *Settings) Unwrap() (*Change, error) {
	old, _ := s.Server()
	inner := wrapped(old.Command)
	if len(inner) == 0 {
		return &Change{}, nil
	}
	var gone [][]string
	added := strings.Fields(old.Env[addedVariable])
	if slices.Contains(added, addedVariable) && len(added) == len(old.Env) {
		gone = append(gone, []string{s.client.envKey})
	} else if len(added) > 0 {
		for _, name := range append(added, addedVariable) {
			gone = append(gone, []string{s.client.envKey, name})
		}
	}
	return s.changeCommand(s.commandKeys(inner), gone)
}

// commandKeys are the keys of an entry that hold a command.
func (s *Settings) commandKeys(command []string) table {
	keys := s.client.entry(Server{Command: command})
	maps.DeleteFunc(keys, func(key string, _ any) bool { return key != "command" && key != "args" })
	return keys
}

// changeCommand shows only the command, because the entry's variables may hold keys.
func (s *Settings) changeCommand(want table, gone [][]string) (*Change, error) {
	change, err := s.change(func(text string) (_ string, err error) {
		for _, path := range gone {
			if text, err = s.client.format.remove(text, slices.Concat(s.path, path)); err != nil {
				return "", err
			}
		}
		return s.merge(text, s.path, s.entry(), want)
	}, want)
	if err != nil || change.Diff == "" {
		return change, err
	}
	old, _ := s.Server()
	line := func(command []string) string { return strings.Join(command, " ") + "\n" }
	change.Diff = diff(line(old.Command), line(s.client.server(want).Command))
	if change.Diff == "" {
		change.Diff = "+ the variables that lead to this workbench\n"
	}
	return change, nil
}
