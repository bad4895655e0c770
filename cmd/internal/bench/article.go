package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// lastLink ends the article, so a snapshot that has it has the whole page.
const lastLink = "Back to the top"

// article is shaped like a long encyclopedia entry: contents, a fact box, linked
// prose with footnotes, tables, references and boxes of related links. Its words
// are made up, and the same every time.
func article() string {
	const sections = 36
	const footnotes = 300
	a := &author{Rand: rand.New(rand.NewPCG(1, 2))}
	a.write(`<nav aria-label="Contents"><ol>`)
	for i := range sections {
		a.write(`<li><a href="#s%d"><span>%d</span> <span>%s</span></a>`, i, i+1, a.words(2))
	}
	a.write(`</ol></nav><aside>%s</aside>`, a.table(20, 1))
	note := 0
	for i := range sections {
		a.write(`<section><div><h2 id="s%d">%s</h2><span>[<a href="#edit%[1]d">edit</a>]</span></div>`, i, a.words(2))
		for range 3 {
			a.write("<p>")
			for range 3 {
				a.write(`%s %s %s <i>%s</i> %s %s.<sup><a href="#n%d"><span>[</span>%[7]d<span>]</span></a></sup> `,
					a.words(10), a.link(), a.words(8), a.words(1), a.link(), a.words(7), note%footnotes+1)
				note++
			}
			a.write("</p>")
		}
		if i%9 == 4 {
			a.write("%s", a.table(12, 4))
		}
		a.write("</section>")
	}
	a.write("<h2>References</h2><ol>")
	for i := range footnotes {
		a.write(`<li id="n%d"><span><b><a href="#c%[1]d">^</a></b></span> <cite>%s (%d). %s. <i>%s</i>.</cite>`,
			i+1, a.words(3), 1950+a.IntN(70), a.link(), a.words(3))
	}
	a.write("</ol>")
	for range 6 {
		a.write(`<nav aria-label="%s"><ul>`, a.words(2))
		for range 50 {
			a.write(`<li style="display:inline">%s `, a.link())
		}
		a.write("</ul></nav>")
	}
	a.write(`<a href="#">%s</a>`, lastLink)
	return a.html.String()
}

type author struct {
	*rand.Rand
	html strings.Builder
}

func (a *author) write(format string, values ...any) { fmt.Fprintf(&a.html, format, values...) }

func (a *author) words(n int) string {
	const consonants = "bdfgklmnprstv"
	const vowels = "aeiou"
	var text []byte
	for range n {
		for range 1 + a.IntN(4) {
			text = append(text, consonants[a.IntN(len(consonants))], vowels[a.IntN(len(vowels))])
		}
		text = append(text, ' ')
	}
	return string(text[:len(text)-1])
}

func (a *author) link() string {
	name := a.words(1 + a.IntN(3))
	return fmt.Sprintf(`<a href="/wiki/%s" title="%s">%[2]s</a>`, strings.ReplaceAll(name, " ", "_"), name)
}

func (a *author) table(rows, cells int) string {
	var html strings.Builder
	for range rows {
		fmt.Fprintf(&html, `<tr><th scope="row">%s<td>%s`, a.words(1), a.link())
		for range cells - 1 {
			fmt.Fprintf(&html, "<td>%d", a.IntN(1000))
		}
	}
	return "<table>" + html.String() + "</table>"
}
