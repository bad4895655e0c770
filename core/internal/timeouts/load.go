package timeouts

import (
	"fmt"
	"os"
	"regexp"
	"sync"
)

// slowest is how many times its length a wait can be stretched.
const slowest = 10

// Slowdown is how many times longer than on an idle machine work takes at this
// moment. It is 1 on a system that does not say, which is any but Linux.
func Slowdown() float64 {
	now, _ := slowdowns(loadAverage(), cores())
	return now
}

// slowdowns reads /proc/loadavg: the threads that want a core for each that there
// is, at this moment and over the last minute.
func slowdowns(loadAverage string, cores int) (now, lately float64) {
	var minute, longer, running float64
	_, err := fmt.Sscanf(loadAverage, "%f %f %f %f/", &minute, &longer, &longer, &running)
	if err != nil || cores == 0 {
		return 1, 1
	}
	perCore := func(threads float64) float64 { return min(max(threads/float64(cores), 1), slowest) }
	return perCore(running - 1), perCore(minute) // one of them is the thread that asks
}

func loadAverage() string {
	text, _ := os.ReadFile("/proc/loadavg") // other systems have none
	return string(text)
}

// cores counts those of the whole machine, as its load does, even if this process may use fewer.
var cores = sync.OnceValue(func() int {
	text, _ := os.ReadFile("/proc/stat") // likewise
	return len(regexp.MustCompile(`(?m)^cpu\d`).FindAll(text, -1))
})
