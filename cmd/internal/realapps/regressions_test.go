//go:build apps || full

package realapps_test

import "github.com/pitwall-dev/pitwall/cmd/internal/realapps"

// regression is a fault, and the line of the application's task that first shows it.
type regression struct {
	name  string
	step  int
	fault *realapps.Fault
}

func content(request, old, wrong string) *realapps.Fault {
	return &realapps.Fault{Request: request, Old: old, New: wrong}
}

func failure(request string) *realapps.Fault { return &realapps.Fault{Request: request, Status: 500} }

func wrongCount() regression {
	return regression{name: "a count with a digit too many", step: 31, fault: content(`^GET /admin/shop/order/$`, `Orders sent: 1\.`, `Orders sent: 11.`)}
}

func regressionsOf(kind realapps.Kind) []regression {
	return map[string][]regression{
		"gitea": {
			{name: "a wrong price in an issue", step: 8, fault: content(`^GET .*/issues/3$`, `1500 a set`, `9999 a set`)},
			{name: "a star that does not stick", step: 5, fault: content(`^POST .*/action/star`, `Unstar`, `Star`)},
			{name: "a title that cannot be saved", step: 11, fault: failure(`^POST .*/issues/3/title`)},
			{name: "a preview that drops a digit", step: 16, fault: content(`^POST .*/markup`, `2400`, `240`)},
			{name: "a new issue that loses its title", step: 20, fault: content(`^GET .*/issues/4$`, `Front wing is cracked`, `Untitled`)},
			{name: "a comment that loses its text", step: 22, fault: content(`^GET .*/issues/4$`, `The spare is in the truck\.`, `null`)},
			{name: "a label under another name", step: 29, fault: content(`^GET .*/labels`, `bodywork`, `untitled`)},
		},
		"django": {
			{name: "a wrong total in a list", step: 15, fault: content(`^GET /admin/shop/order/$`, `>1500<`, `>9999<`)},
			{name: "a form that hides its error", step: 7, fault: content(`^POST /admin/shop/customer/add/`, `(?s)<p class="errornote">.*?</p>|<ul class="errorlist">.*?</ul>`, ``)},
			{name: "a message that says the opposite", step: 9, fault: content(`^GET /admin/shop/customer/$`, `was added successfully`, `could not be added`)},
			{name: "a search that finds someone else", step: 10, fault: content(`^GET /admin/shop/customer/\?q=`, `Niki Lauda`, `Ada Byron`)},
			{name: "a total that leaves out a line", step: 26, fault: content(`^GET /admin/shop/order/4/change/`, `>3240<`, `>3000<`)},
			{name: "an error page with status 200", step: 27, fault: content(`^GET .*/history/`, `<h1>Change history[^<]*`, `<h1>Something went wrong`)},
			wrongCount(),
			{name: "a deletion that fails", step: 34, fault: failure(`^POST .*/delete/`)},
		},
		"syncthing": {
			{name: "a folder at another path", step: 2, fault: content(`^GET /rest/config$`, `/data/manuals`, `/data/lost`)},
			{name: "settings that cannot be saved", step: 10, fault: failure(`^PUT /rest/config`)},
			{name: "a good device id that is refused", step: 12, fault: content(`^GET /rest/svc/deviceid`, `"id"`, `"error"`)},
			{name: "a device under another name", step: 16, fault: content(`^GET /rest/config$`, `Pit laptop`, `Laptop`)},
			{name: "a scan that fails", step: 23, fault: failure(`^POST /rest/db/scan`)},
		},
	}[kind.Name]
}
