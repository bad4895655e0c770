package main

import (
	"fmt"
	"regexp"
)

// absentWord is on no page until proveSearch puts it there.
const absentWord = "carburettor"

// pageContent matches anything that a reply could show of the table of orders.
var pageContent = regexp.MustCompile(`link|button|Order \d+|Delete`)

// searches times a search for the last order, and one for a word that no row has.
// proveSearch must follow, once nothing more is measured on this page.
func (t *turn) searches(foundRow, missRow string, rows int) {
	search := t.who.dialect.search
	if search == nil {
		return
	}
	var reply string
	t.awaitIdle()
	t.timed(foundRow, func() { reply = t.do(search(orderName(rows))) })
	t.ref(reply, "link", orderName(rows)) // a reply may echo the query, so it must hold a ref too

	t.awaitIdle()
	t.timed(missRow, func() { reply = t.do(search(absentWord)) })
	t.check(reply != "", "a search for a word that is not on the page got an empty reply")
	t.check(!pageContent.MatchString(reply), "a search for a word that is not on the page found %s", reply)
}

// proveSearch shows that the search without a match did not just give up: once
// the word is in the last row, the same call has to find it.
func (t *turn) proveSearch(rows int) {
	d := t.who.dialect
	if d.search == nil {
		return
	}
	t.do(d.evaluate(fmt.Sprintf(`document.querySelector('a[href="#%d"]').append(" %s")`, rows, absentWord)))
	t.ref(t.do(d.search(absentWord)), "link", orderName(rows)+" "+absentWord)
}
