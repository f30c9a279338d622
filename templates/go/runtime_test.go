package sextet

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestAFullQueueDropsTheNewestJobsAndSurvivesAPanic(t *testing.T) {
	var seen []string
	c := newCallbacks(&Options{MaxQueuedCallbacks: 2, OnWarning: func(text string) { seen = append(seen, text) }})
	started, release := make(chan struct{}), make(chan struct{})
	c.push(func() { close(started); <-release })
	<-started
	c.push(func() { panic("oops") })
	for _, job := range []string{"kept", "dropped", "dropped"} {
		c.push(func() { seen = append(seen, job) })
	}
	close(release)
	c.wait(time.Minute)
	if want := []string{"kept", textCallbackFailed("oops"), textCallbacksDropped(2)}; !slices.Equal(seen, want) {
		t.Errorf("got %q, want %q", seen, want)
	}
}

func TestRawJSONIsCheckedAndKeptOnOneLine(t *testing.T) {
	data, err := CallToolRequestParams{Name: "a", Arguments: json.RawMessage("{\n \"n\": 1\n}")}.MarshalJSON()
	if want := `{"name":"a","arguments":{"n":1}}`; err != nil || string(data) != want {
		t.Errorf("got %s (%v), want %s", data, err, want)
	}
	for _, bad := range []string{`{"n":`, `[1]`, `{},"name":"b"`} {
		if _, err := (CallToolRequestParams{Arguments: json.RawMessage(bad)}).MarshalJSON(); err == nil {
			t.Errorf("%s was accepted", bad)
		}
	}
}

func TestVeryDeepJSONIsRefused(t *testing.T) {
	if _, err := parseMessages([]byte(`{"result":` + strings.Repeat("[", 5_000_000))); err == nil {
		t.Error("it was accepted")
	}
}

func TestAnInterruptionMatchesItsKindAndItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	err := interruption(ctx, "ping")
	if !errors.Is(err, ErrCancelled) || !errors.Is(err, context.Canceled) || errors.Is(err, ErrTimeout) {
		t.Errorf("%v matches the wrong errors", err)
	}
}
