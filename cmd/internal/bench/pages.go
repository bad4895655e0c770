package main

import (
	"embed"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"text/template"
)

//go:embed pages
var pageFiles embed.FS

var pageTemplates = template.Must(template.ParseFS(pageFiles, "pages/pages.html"))

// elementsPerRow counts a row, its three cells and its two controls. With a
// checkbox too, 10,000 rows are more than the fastest peer loads within its own timeout.
const elementsPerRow = 6

func fieldLabels() []string { return []string{"Name", "Email", "Phone", "Street", "City", "Postcode"} }

// render makes a page. Any other name is an API call, answered with the code.
func render(page, code string) (contentType, content string) {
	var body string
	name, size, _ := strings.Cut(page, "-")
	switch name {
	case "rows":
		n, _ := strconv.Atoi(size) // the names are the benchmark's own
		body = orderRows(n)
	case "article":
		body = article()
	case "graph":
		return "text/javascript", moduleGraph()
	case "module":
		return "text/javascript", "export default " + size + ";"
	case "spec":
		return "application/json", apiSpec()
	}
	if pageTemplates.Lookup(name) == nil {
		return "application/json", fmt.Sprintf(`{"code":%q}`, code)
	}
	var html strings.Builder
	if err := pageTemplates.ExecuteTemplate(&html, name, args{"Code": code, "Labels": fieldLabels(), "Body": body}); err != nil {
		return "text/plain", err.Error()
	}
	return "text/html; charset=utf-8", html.String()
}

func orderName(n int) string { return fmt.Sprintf("Order %05d", n) }

func orderRows(n int) string {
	var html strings.Builder
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&html, `<tr><td><a href="#%d">%s</a><td>%s<td><button>Delete</button></tr>`,
			i, orderName(i), fmt.Sprintf("%d.%02d", i*7, i%100))
	}
	return html.String()
}

// apiSpec gives Swagger UI 24 operations to draw.
func apiSpec() string {
	paths := args{}
	for _, thing := range strings.Fields("brakes drivers engines laps parts stops tyres wings") {
		operations := args{}
		for method, verb := range map[string]string{"get": "List", "post": "Add", "delete": "Clear"} {
			operations[method] = args{"summary": verb + " " + thing, "tags": []string{thing},
				"responses": args{"200": args{"description": "Done"}}}
		}
		paths["/"+thing] = operations
	}
	spec, _ := json.Marshal(args{"openapi": "3.0.3", "info": args{"title": "Depot API", "version": "1"}, // plain data
		"servers": []args{{"url": "."}}, "paths": paths})
	return string(spec)
}
