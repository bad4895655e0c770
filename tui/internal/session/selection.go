package session

import "github.com/pitwall-dev/pitwall/tui/internal/timeline"

// Selection is the row whose moment the panes show.
type Selection struct {
	// Row is nil until the run has one.
	Row *timeline.Row
	// Follow moves the selection to each live call as it comes.
	Follow bool
	// OnChange is called after another row has been selected.
	OnChange func()

	session *Session
}

func (s *Selection) set(row *timeline.Row) {
	if row == s.Row {
		return
	}
	s.Row = row
	if s.OnChange != nil {
		s.OnChange()
	}
}

// Index is the selected row's place among the listed ones.
func (s *Selection) Index() int {
	i, _ := s.session.Rows.Find(s.Row)
	return i
}

// Update moves the selection to where following, or a filter, wants it. waiting
// is the call on the card, if there is one.
func (s *Selection) Update(waiting *timeline.Row) {
	rows := s.session.Rows
	last := rows.Len() - 1
	switch {
	case last < 0:
	case s.Follow && rows.Has(waiting):
		s.set(waiting)
	case s.Follow && rows.Has(s.session.Run.Latest):
		s.set(s.session.Run.Latest)
	case s.Follow:
		s.set(rows.At(last))
	case s.Row == nil:
		s.selectFirstCall()
	default:
		s.set(rows.At(min(s.Index(), last)))
	}
}

// selectFirstCall settles for the last notice in a run that ended without a call.
func (s *Selection) selectFirstCall() {
	rows := s.session.Rows
	for i := range rows.Len() {
		if rows.At(i).IsCall() {
			s.set(rows.At(i))
			return
		}
	}
	if s.session.Ended {
		s.set(rows.At(rows.Len() - 1))
	}
}

// GoTo selects a row, and stops following and playing.
func (s *Selection) GoTo(row *timeline.Row) {
	s.Follow = false
	s.session.Player.Stop()
	s.set(row)
}

// Move moves by some rows. Going past the end follows live calls again.
func (s *Selection) Move(by int) {
	rows := s.session.Rows
	last := rows.Len() - 1
	if last < 0 {
		return
	}
	to := s.Index() + by
	s.GoTo(rows.At(max(min(to, last), 0)))
	s.Follow = s.session.Live() && to > last && s.Row == s.session.Run.Latest
}

// nearest finds the first wanted row from the selected one in a direction, or nil.
func (s *Selection) nearest(direction int, wanted func(*timeline.Row) bool) *timeline.Row {
	rows := s.session.Rows
	for i := s.Index() + direction; i >= 0 && i < rows.Len(); i += direction {
		if wanted(rows.At(i)) {
			return rows.At(i)
		}
	}
	return nil
}

// NextCall goes to the next call, or with -1 to the previous one.
func (s *Selection) NextCall(direction int) {
	row := s.nearest(direction, (*timeline.Row).IsCall)
	if row != nil {
		s.GoTo(row)
	}
}

// NextProblem goes to the next problem, or with -1 to the previous one, and
// reports whether there is any. It goes round, so that it works from the end of a live run too.
func (s *Selection) NextProblem(direction int) bool {
	rows := s.session.Rows
	i, found := SeekRound(s.Index(), direction, rows.Len(), func(i int) bool { return rows.At(i).Problem() })
	if found {
		s.GoTo(rows.At(i))
	}
	return found
}

// SeekRound finds the first wanted index below n after from, going round at the ends.
func SeekRound(from, direction, n int, wanted func(int) bool) (int, bool) {
	for steps := 1; steps <= n; steps++ {
		i := (from + direction*steps + n) % n
		if wanted(i) {
			return i, true
		}
	}
	return 0, false
}
