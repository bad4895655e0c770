// Serve runs one of the real applications for trying things by hand:
//
//	go run ./cmd/internal/realapps/serve gitea
//
// SIGHUP resets it.
package main

import (
	"fmt"
	"log"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/pitwall-dev/pitwall/cmd/internal/realapps"
)

func main() {
	named := func(kind realapps.Kind) bool { return len(os.Args) == 2 && kind.Name == os.Args[1] }
	i := slices.IndexFunc(realapps.Kinds, named)
	if i < 0 {
		log.Fatal("name one of gitea, django and syncthing")
	}
	if err := serve(realapps.Kinds[i]); err != nil {
		log.Fatal(err)
	}
}

func serve(kind realapps.Kind) error {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	app, err := realapps.Open(kind)
	if err != nil {
		return err
	}
	defer app.Close()
	fmt.Printf("%s\nSign in as %s with %s. Reset: kill -HUP %d\n", app.URL, realapps.User, realapps.Password, os.Getpid())
	for <-signals == syscall.SIGHUP {
		if err := app.Reset(); err != nil {
			return err
		}
		fmt.Println("Reset.")
	}
	return nil
}
