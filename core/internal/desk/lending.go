package desk

import "slices"

// The human has a seat too, for the tabs that they open. An agent may take one of
// those once a note about it has reached the agent, and gives it back by leaving.

// Offer lets an agent select a tab of the human's.
func (t *OwnedTab) Offer(to *Seat) {
	t.desk.mu.Lock()
	defer t.desk.mu.Unlock()
	t.offeredTo = to
}

// lend takes a tab from the human if it has been offered to seat. desk.mu is held.
func (t *OwnedTab) lend(seat *Seat) {
	if t.owner != nil && t.owner.Options.Human && t.offeredTo == seat {
		t.owner.remove(t)
		t.lentBy = t.owner
		t.owner = nil
	}
}

// giveBack returns the tabs that the human has lent to the agent.
func (s *Seat) giveBack() {
	for _, t := range s.Tabs() {
		s.desk.mu.Lock()
		human := t.lentBy
		if human != nil {
			s.remove(t)
			t.owner = human
			t.lentBy = nil
			human.tabs = append(human.tabs, t)
		}
		s.desk.mu.Unlock()
		if human != nil {
			t.fitToOwner()
		}
	}
}

// Lent lists the tabs of the human's that agents have now.
func (s *Seat) Lent() []*OwnedTab {
	s.desk.mu.Lock()
	defer s.desk.mu.Unlock()
	var lent []*OwnedTab
	for _, t := range s.desk.tabs {
		if t.lentBy == s {
			lent = append(lent, t)
		}
	}
	slices.SortFunc(lent, func(a, b *OwnedTab) int { return int(a.LastCall() - b.LastCall()) })
	return lent
}

// TabInUse returns the tab with this id, whoever has it, or nil.
func (d *Desk) TabInUse(id string) *OwnedTab {
	p, err := d.FindTab(id)
	if err != nil || !p.InUse() {
		return nil
	}
	return d.owned(p)
}
