package shop

import (
	"embed"
	"encoding/json"
	"html/template"
	"net/http"
	"slices"
	"strconv"
)

//go:embed pages.html static
var files embed.FS

var pages = template.Must(template.ParseFS(files, "pages.html"))

const sessionCookie = "shop_session"

func (s *Shop) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /static/", http.FileServerFS(files))
	mux.HandleFunc("GET /static/shop.css", s.styleSheet)
	mux.Handle("GET /{$}", http.RedirectHandler("/orders", http.StatusSeeOther))
	mux.HandleFunc("GET /login", func(w http.ResponseWriter, _ *http.Request) { s.render(w, http.StatusOK, "login", "") })
	mux.HandleFunc("POST /login", s.signIn)
	mux.HandleFunc("GET /logout", signOut)
	mux.HandleFunc("GET /orders", s.private(func(w http.ResponseWriter, _ *http.Request) { s.render(w, http.StatusOK, "orders", "") }))
	mux.HandleFunc("POST /api/items", s.private(s.save))
	mux.HandleFunc("DELETE /api/orders/{id}", s.private(s.delete))
	return mux
}

func (s *Shop) styleSheet(w http.ResponseWriter, _ *http.Request) {
	sheet, _ := files.ReadFile("static/shop.css") // it is embedded
	s.mu.Lock()
	sheet = append(sheet, s.rules...)
	s.mu.Unlock()
	w.Header().Set("Content-Type", "text/css; charset=utf-8")
	_, _ = w.Write(sheet)
}

func (s *Shop) private(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		cookie, err := r.Cookie(sessionCookie)
		switch {
		case err == nil && cookie.Value == s.session:
			next(w, r)
		case r.Method == http.MethodGet:
			http.Redirect(w, r, "/login", http.StatusSeeOther)
		default:
			answer(w, http.StatusUnauthorized, "error", "sign in first")
		}
	}
}

func (s *Shop) signIn(w http.ResponseWriter, r *http.Request) {
	if r.PostFormValue("email") != Email || r.PostFormValue("password") != Password {
		s.render(w, http.StatusUnauthorized, "login", "Wrong email or password")
		return
	}
	http.SetCookie(w, &http.Cookie{Name: sessionCookie, Value: s.session, HttpOnly: true, SameSite: http.SameSiteLaxMode})
	http.Redirect(w, r, "/orders", http.StatusSeeOther)
}

func signOut(w http.ResponseWriter, r *http.Request) {
	http.SetCookie(w, &http.Cookie{Name: sessionCookie, MaxAge: -1})
	http.Redirect(w, r, "/login", http.StatusSeeOther)
}

// save is the shop's bug: the page sends "name" and the server wants "title".
func (s *Shop) save(w http.ResponseWriter, r *http.Request) {
	var item struct{ Name, Title string }
	if err := json.NewDecoder(r.Body).Decode(&item); err != nil {
		answer(w, http.StatusBadRequest, "error", err.Error())
		return
	}
	s.mu.Lock()
	mended := s.variation.SaveWorks
	s.mu.Unlock()
	if mended {
		item.Title = item.Name
	}
	if item.Title == "" {
		answer(w, http.StatusInternalServerError, "error", "title is required")
		return
	}
	answer(w, http.StatusCreated, "title", item.Title)
}

func (s *Shop) delete(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.orders, func(o order) bool { return strconv.Itoa(o.ID) == r.PathValue("id") })
	if i < 0 {
		answer(w, http.StatusNotFound, "error", "no such order")
		return
	}
	name := s.orders[i].Name
	s.orders = slices.Delete(s.orders, i, i+1)
	answer(w, http.StatusOK, "deleted", name)
}

func answer(w http.ResponseWriter, status int, key, value string) {
	body, _ := json.Marshal(map[string]string{key: value}) // strings always encode
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(body)
}

// view is what the templates see.
type view struct {
	Variation
	Orders  []order
	Problem string
}

// N is an id or a class as this variation spells it. The style sheet and the
// script match the ends of names.
func (v view) N(name string) string {
	if v.Restyled {
		return "v2-" + name
	}
	return name
}

// Copies is how many times a button is shown.
func (v view) Copies(button string) int {
	switch button {
	case v.Gone:
		return 0
	case v.Doubled:
		return 2
	}
	return 1
}

func (s *Shop) render(w http.ResponseWriter, status int, page, problem string) {
	s.mu.Lock()
	v := view{Variation: s.variation, Orders: slices.Clone(s.orders), Problem: problem}
	s.mu.Unlock()
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = pages.ExecuteTemplate(w, page, v) // only a browser that went away can fail it
}
