package monitor

import (
	"context"
	"testing"
)

func TestAPauseThatOvertakesItsRequestStillEndsWithIt(t *testing.T) {
	t.Parallel()
	const url = "https://shop.test/cart"
	l := newRequestLog(&Hub{}, Config{}, nil, &signal{})
	l.spent.requests = loggedRequests // so that nothing is written to an event log
	waiting, giveUp := context.WithCancel(t.Context())
	defer giveUp()
	l.whenGivenUp("1", url, giveUp)
	r := &request{chromeID: "1"}
	r.URL = url
	l.update(func() { l.begin(r) })
	if waiting.Err() != nil {
		t.Fatal("the wait ended before the request")
	}
	l.detach("")
	if waiting.Err() == nil {
		t.Error("the wait outlived the request")
	}
}
