package config

import (
	"testing"
	"time"
)

func TestRetentionValues(t *testing.T) {
	for _, c := range []struct {
		value       value
		given, want string
	}{
		{age{new(time.Duration)}, "7d", "7d"},
		{age{new(time.Duration)}, "12h", "12h0m0s"},
		{age{new(time.Duration)}, "0", "0d"},
		{age{new(time.Duration)}, "7", ""},
		{age{new(time.Duration)}, "-1d", ""},
		{size{new(int64)}, "1.5 gb", "1536MB"},
		{size{new(int64)}, "10B", "10B"},
		{size{new(int64)}, "0", "0GB"},
		{size{new(int64)}, "500", ""},
	} {
		err := c.value.set(c.given, "")
		if (err != nil) != (c.want == "") || err == nil && c.value.String() != c.want {
			t.Errorf("%q became %s: %v", c.given, c.value, err)
		}
	}
}
