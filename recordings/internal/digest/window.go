package digest

// Through leaves out what was reported after step i, but knows the whole run's background.
func (c Causes) Through(i int) Causes {
	c.steps = c.steps[:min(i+1, len(c.steps))]
	return c
}
