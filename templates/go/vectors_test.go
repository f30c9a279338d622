package sextet

import (
	"cmp"
	"encoding/json"
	"net/url"
	"os"
	"reflect"
	"slices"
	"testing"
	"time"
)

type vector[Output any] struct {
	Name, Input string
	Output      Output
	Limit       int
	TooLarge    bool
}

func eachVector[Output any](t *testing.T, kind string, check func(*testing.T, vector[Output])) {
	data, readErr := os.ReadFile("testdata/vectors.json")
	var kinds map[string]json.RawMessage
	var vectors []vector[Output]
	if err := cmp.Or(readErr, json.Unmarshal(data, &kinds), json.Unmarshal(kinds[kind], &vectors)); err != nil {
		t.Fatal(err)
	}
	for _, v := range vectors {
		t.Run(v.Name, func(t *testing.T) { check(t, v) })
	}
}

func checkFraming(t *testing.T, kind string, newParser func(limit int, emit func([]byte)) parser) {
	eachVector(t, kind, func(t *testing.T, v vector[[]string]) {
		input := []byte(v.Input)
		chunkings := [][][]byte{slices.Collect(slices.Chunk(input, 1))}
		for cut := range len(input) + 1 {
			chunkings = append(chunkings, [][]byte{input[:cut], input[cut:]})
		}
		for _, chunks := range chunkings {
			var seen []string
			p := newParser(cmp.Or(v.Limit, 1000), func(message []byte) { seen = append(seen, string(message)) })
			tooLarge := slices.ContainsFunc(chunks, func(chunk []byte) bool { return !p.feed(chunk) })
			if !slices.Equal(seen, v.Output) || tooLarge != v.TooLarge {
				t.Fatalf("%q gave %q, too large: %v", chunks, seen, tooLarge)
			}
		}
	})
}

func TestLines(t *testing.T) {
	checkFraming(t, "lines", func(limit int, emit func([]byte)) parser { return &lineParser{limit: limit, onLine: emit} })
}

func TestEvents(t *testing.T) {
	checkFraming(t, "events", func(limit int, emit func([]byte)) parser {
		return &eventParser{limit: limit, onMessage: emit, position: &eventPosition{}}
	})
}

func TestHeaderValues(t *testing.T) {
	eachVector(t, "headerValues", func(t *testing.T, v vector[string]) {
		if got := encodeHeaderValue(v.Input); got != v.Output {
			t.Errorf("got %q, want %q", got, v.Output)
		}
	})
}

func TestCredentialURLs(t *testing.T) {
	eachVector(t, "credentialUrls", func(t *testing.T, v vector[bool]) {
		u, err := url.Parse(v.Input)
		if err != nil || mayCarryCredentials(u, false) != v.Output || !mayCarryCredentials(u, true) {
			t.Errorf("wrong verdict (%v)", err)
		}
	})
}

func TestEventPositions(t *testing.T) {
	type place struct {
		ID    string
		Retry int64
	}
	eachVector(t, "eventPositions", func(t *testing.T, v vector[place]) {
		position := &eventPosition{retry: pointerTo(-time.Millisecond)}
		(&eventParser{limit: 1000, onMessage: func([]byte) {}, position: position}).feed([]byte(v.Input))
		if got := (place{position.lastEventID, position.retry.Milliseconds()}); got != v.Output {
			t.Errorf("got %v, want %v", got, v.Output)
		}
	})
}

func TestParamHeaders(t *testing.T) {
	eachVector(t, "paramHeaders", func(t *testing.T, v vector[paramHeaders]) {
		got, problem := findParamHeaders([]byte(v.Input))
		if (problem != "") != (v.Output == nil) || (problem == "" && !reflect.DeepEqual(got, v.Output)) {
			t.Errorf("got %v (%s), want %v", got, problem, v.Output)
		}
	})
}
