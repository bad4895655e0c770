package ax

import "slices"

// shortestMenu is how many lines in a row make a menu that is not worth repeating.
const shortestMenu = 5

// sideRoles are the landmarks that a site repeats around the content of its pages.
var sideRoles = []string{"navigation", "banner", "contentinfo", "complementary"}

// MarkAside sets Aside on the lines that are around a page's main content.
func (t Tree) MarkAside() Tree {
	o := outlineOf(t)
	isMain := func(n Node) bool { return n.Role == "main" }
	isSide := func(n Node) bool { return n.Kind == Structure && slices.Contains(sideRoles, n.Role) }
	hasMain := slices.ContainsFunc(t, isMain)
	marked := slices.Clone(t)
	for i, n := range t {
		switch {
		case n.isMessage(), isMain(n), o.isInside(i, Node.isMessage), o.isInside(i, isMain):
		case hasMain && n.Role != "heading":
			marked[i].Aside = true
		default:
			marked[i].Aside = o.isInside(i, isSide)
		}
	}
	return marked
}

// MarkAsideFrom sets Aside on all but one line and those inside it. Without that line it is MarkAside.
func (t Tree) MarkAsideFrom(id ID) Tree {
	from := slices.IndexFunc(t, func(n Node) bool { return n.ID == id })
	if from < 0 {
		return t.MarkAside()
	}
	to := t.end(from)
	marked := slices.Clone(t)
	for i := range marked {
		marked[i].Aside = i < from || i >= to
	}
	return marked
}

// Menus are the lines of a page that the next page may well repeat.
type Menus map[content]bool

// mayBeMenu goes by the role alone on a page that has no landmarks.
func (t Tree) mayBeMenu() func(Node) bool {
	if slices.ContainsFunc(t, func(n Node) bool { return n.Aside }) {
		return func(n Node) bool { return n.Aside }
	}
	return func(n Node) bool { return n.Role == "link" && n.Depth == 0 }
}

// Menus returns those of the lines that may belong to a menu.
func (t Tree) Menus() Menus {
	menus := Menus{}
	mayBeMenu := t.mayBeMenu()
	for _, n := range t {
		if mayBeMenu(n) {
			menus[n.content()] = true
		}
	}
	return menus
}

// WithoutMenus takes out the menus that a reader has seen. The few lines of one that
// differ, as the current item does, stay. So do all of a page that has nothing else.
func (t Tree) WithoutMenus(seen Menus) (kept, repeated Tree) {
	mayBeMenu := t.mayBeMenu()
	stays := make([]bool, len(t))
	for from := 0; from < len(t); {
		to := from
		known := 0
		for ; to < len(t) && mayBeMenu(t[to]); to++ {
			if seen[t[to].content()] {
				known++
			}
		}
		to = max(to, from+1)
		for i := from; i < to; i++ {
			stays[i] = known < shortestMenu || !seen[t[i].content()]
		}
		from = to
	}
	if !slices.Contains(stays, true) {
		return t, nil
	}
	stays = outlineOf(t).holding(stays)
	for i, n := range t {
		if !stays[i] {
			repeated = append(repeated, n)
		}
	}
	return t.keep(stays), repeated
}

// Order says which lines of a view are taken first, when not all fit.
type Order int

// The orders.
const (
	InOrder Order = iota
	// ViewportFirst takes what is on screen, then what follows, then what is above.
	ViewportFirst
	// ContentFirst takes messages, then the main content, and leaves some room for
	// what is on screen around it.
	ContentFirst
)

// priority lists the lines' indexes in an order. room is how many characters the view has.
func (t Tree) priority(order Order, room int, size func(Node) int) []int {
	var onScreen, after, before []int
	for i, n := range t {
		switch {
		case n.InView || order == InOrder:
			onScreen = append(onScreen, i)
		case len(onScreen) > 0:
			after = append(after, i)
		default:
			before = append(before, i)
		}
	}
	all := slices.Concat(onScreen, after, before)
	if order != ContentFirst {
		return all
	}
	o := outlineOf(t)
	var messages, content, around, moreContent, moreAround []int
	contentRoom := room * 3 / 4
	for _, i := range all {
		n := t[i]
		switch {
		case n.isMessage() || o.isInside(i, Node.isMessage) && n.InView:
			messages = append(messages, i)
		case !n.Aside && contentRoom > 0:
			content = append(content, i)
			contentRoom -= size(n) + 1
		case !n.Aside:
			moreContent = append(moreContent, i)
		case n.InView:
			around = append(around, i)
		default:
			moreAround = append(moreAround, i)
		}
	}
	return slices.Concat(messages, content, around, moreContent, moreAround)
}
