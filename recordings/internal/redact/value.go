package redact

import (
	"encoding/json"
	"reflect"
	"strings"
)

// Value returns a redacted deep copy of v. It goes by reflection, so that a field
// added to an event is safe without anyone thinking of it.
func Value[T any](r *Redactor, v T) T {
	before := r.Lessons()
	r.scrub(reflect.ValueOf(&v).Elem(), false)
	if r.Lessons() != before {
		// An early field may hold a secret that only a later one named.
		r.scrub(reflect.ValueOf(&v).Elem(), false)
	}
	return v
}

// isURL is true of a field that readers parse as a URL. The tag redact:"argument"
// marks one that is to be opened again, and so must keep the name of its password.
func isURL(field reflect.StructField) bool {
	return strings.HasSuffix(field.Name, "URL") && field.Tag.Get("redact") != "argument"
}

// scrub redacts v in place, first replacing whatever it points to with a copy.
func (r *Redactor) scrub(v reflect.Value, url bool) {
	if v.Kind() == reflect.Struct {
		// The fields of an embedded struct can be set even where it cannot.
		for i := range v.NumField() {
			r.scrub(v.Field(i), isURL(v.Type().Field(i)))
		}
		return
	}
	if !v.CanSet() || v.IsZero() {
		return
	}
	switch p := v.Addr().Interface().(type) {
	case *json.RawMessage:
		*p = r.JSON(*p)
		if len(*p) > 0 && !json.Valid(*p) {
			*p = quoted(string(*p))
		}
	case *[]byte:
		*p = r.Body("", *p)
	case *map[string]string:
		*p = r.Headers(*p)
	default:
		r.scrubByKind(v, url)
	}
}

func (r *Redactor) scrubByKind(v reflect.Value, url bool) {
	switch v.Kind() {
	case reflect.String:
		if url {
			v.SetString(r.URL(v.String()))
		} else {
			v.SetString(r.Text(v.String()))
		}
	case reflect.Pointer:
		v.Set(r.scrubbedCopy(v.Elem(), url).Addr())
	case reflect.Interface:
		v.Set(r.scrubbedCopy(v.Elem(), url))
	case reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			r.scrub(v.Index(i), url)
		}
	case reflect.Map:
		clone := reflect.MakeMapWithSize(v.Type(), v.Len())
		for key, item := range v.Seq2() {
			clone.SetMapIndex(r.scrubbedCopy(key, false), r.scrubbedCopy(item, url))
		}
		v.Set(clone)
	}
}

func (r *Redactor) scrubbedCopy(v reflect.Value, url bool) reflect.Value {
	clone := reflect.New(v.Type()).Elem()
	clone.Set(v)
	r.scrub(clone, url)
	return clone
}
