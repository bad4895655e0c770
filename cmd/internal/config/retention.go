package config

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const day = 24 * time.Hour

// age is a duration that may be given in days. Zero is no limit.
type age struct{ to *time.Duration }

func (v age) String() string {
	if *v.to%day == 0 {
		return fmt.Sprintf("%dd", *v.to/day)
	}
	return v.to.String()
}

func (v age) set(s, base string) error {
	if days, ok := strings.CutSuffix(strings.ToLower(strings.TrimSpace(s)), "d"); ok {
		if n, err := strconv.ParseUint(days, 10, 16); err == nil {
			*v.to = time.Duration(n) * day
			return nil
		}
	}
	if (duration{to: v.to, zeroOK: true}).set(s, base) != nil {
		return fmt.Errorf("%q is not an age such as 30d or 12h, or 0 for no limit", s)
	}
	return nil
}

// size is a number of bytes with a unit. Zero is no limit.
type size struct{ to *int64 }

func (v size) String() string {
	for i, unit := range []string{"GB", "MB", "KB"} {
		if scale := int64(1) << (30 - 10*i); *v.to%scale == 0 {
			return fmt.Sprint(*v.to/scale, unit)
		}
	}
	return fmt.Sprint(*v.to, "B")
}

var sizeForm = regexp.MustCompile(`^(\d{1,9}(?:\.\d+)?) ?(?:([KMG])I?B?|B)$`)

func (v size) set(s, _ string) error {
	m := sizeForm.FindStringSubmatch(strings.ToUpper(strings.TrimSpace(s)))
	switch {
	case strings.TrimSpace(s) == "0":
		*v.to = 0
	case m == nil:
		// A bare 500, taken as bytes, would remove nearly everything.
		return fmt.Errorf("%q is not a size with a unit, such as 500MB or 2GB, or 0 for no limit", s)
	default:
		n, _ := strconv.ParseFloat(m[1], 64)
		*v.to = int64(n * map[string]float64{"": 1, "K": 1 << 10, "M": 1 << 20, "G": 1 << 30}[m[2]])
	}
	return nil
}
