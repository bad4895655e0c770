package engine

import "slices"

// ProjectFolders are where the call finds files if there are no upload folders:
// its client's roots, and then the working folder.
func (c *Call) ProjectFolders() []string {
	if c.Parent != nil {
		return c.Parent.ProjectFolders()
	}
	work := c.Agent.Grants.WorkDir
	if work == "" || slices.Contains(c.Roots, work) {
		return c.Roots
	}
	return slices.Concat(c.Roots, []string{work})
}

// FlowFolders are where the call finds flows. An agent without a project has the workbench's.
func (c *Call) FlowFolders() []string {
	folders := c.ProjectFolders()
	if len(folders) == 0 && c.engine.config.Project != "" {
		return []string{c.engine.config.Project}
	}
	return folders
}
