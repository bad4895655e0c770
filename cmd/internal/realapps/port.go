package realapps

import (
	"fmt"
	"math/rand/v2"
	"net"
)

// Systems hand out the ports from 32768 up by themselves. One of those could go
// to another test in the seconds that an application takes to start.
const (
	firstPort = 20000
	lastPort  = 32767
)

// freeAddress finds a loopback address for an application that cannot choose its own.
func freeAddress() (address string, err error) {
	for range 100 {
		address = fmt.Sprint("127.0.0.1:", firstPort+rand.IntN(lastPort-firstPort+1))
		var listener net.Listener
		listener, err = net.Listen("tcp", address)
		if err == nil {
			return address, listener.Close()
		}
	}
	return "", fmt.Errorf("finding a free port: %w", err)
}
