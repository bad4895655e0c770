package recordings

import (
	"encoding/json"
	"reflect"
)

// event returns a redacted deep copy of e. It goes by reflection so that a
// field added to an event cannot be forgotten.
func (s *secrets) event(e Event) Event {
	out := e
	s.scrub(reflect.ValueOf(&out).Elem(), "")
	// These say where the event belongs, and must not change in mid-run.
	out.Agent, out.Tab = e.Agent, e.Tab
	return out
}

// scrub redacts v in place, first replacing whatever it points to with a copy.
func (s *secrets) scrub(v reflect.Value, field string) {
	if !v.CanSet() || v.IsZero() {
		return
	}
	switch p := v.Addr().Interface().(type) {
	case *string:
		if field == "URL" {
			*p = s.url(*p)
		} else {
			*p = s.text(*p)
		}
	case *json.RawMessage:
		if *p = s.json(*p); len(*p) > 0 && !json.Valid(*p) {
			*p = marshal(string(*p))
		}
	case *map[string]string:
		*p = s.headers(*p)
	default:
		s.scrubWithin(v, field)
	}
}

func (s *secrets) scrubWithin(v reflect.Value, field string) {
	switch v.Kind() {
	case reflect.Pointer:
		clone := reflect.New(v.Type().Elem())
		clone.Elem().Set(v.Elem())
		v.Set(clone)
		s.scrub(clone.Elem(), field)
	case reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		for i := range v.Len() {
			s.scrub(v.Index(i), field)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			s.scrub(v.Field(i), v.Type().Field(i).Name)
		}
	}
}
