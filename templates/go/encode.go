package sextet

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/go-faster/jx"
)

// Unknown is a variant that this SDK does not know.
type Unknown struct {
	// JSON is the whole object.
	JSON json.RawMessage
}

// MarshalJSON gives the object as it came.
func (u Unknown) MarshalJSON() ([]byte, error) { return u.JSON.MarshalJSON() }

func (u *Unknown) write(e *encoder) { writeRawObject(e, u.JSON) }

type variant interface{ write(*encoder) }

// encoder writes the protocol's types. Its first error sticks.
type encoder struct {
	jx.Encoder
	err error
}

func (e *encoder) fail(err error) {
	if e.err == nil {
		e.err = err
	}
}

func marshal[T any](value T, write func(*encoder, T)) ([]byte, error) {
	var e encoder
	write(&e, value)
	return e.Bytes(), e.err
}

func writeString(e *encoder, value string) { e.Str(strings.ToValidUTF8(value, "\uFFFD")) }

func writeBoolean(e *encoder, value bool) { e.Bool(value) }

func writeInteger(e *encoder, value int64) { e.Int64(value) }

func writeNumber(e *encoder, value float64) {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		e.fail(fmt.Errorf("JSON has no %v", value))
	}
	e.Float64(value)
}

// writeRaw checks the JSON, and takes out line breaks, which would end a message on stdio.
func writeRaw(e *encoder, value json.RawMessage) {
	switch {
	case value == nil:
		e.Null()
	case bytes.IndexByte(value, '\n') < 0 && bytes.IndexByte(value, '\r') < 0 && jx.Valid(value):
		e.Raw(value)
	default:
		var compact bytes.Buffer
		e.fail(json.Compact(&compact, value))
		e.Raw(compact.Bytes())
	}
}

func writeRawObject(e *encoder, value json.RawMessage) {
	if value == nil {
		value = json.RawMessage("{}")
	}
	if !bytes.HasPrefix(bytes.TrimSpace(value), []byte("{")) {
		e.fail(errors.New("a value that must be a JSON object is something else"))
	}
	writeRaw(e, value)
}

func writeVariant[T variant](e *encoder, value T) {
	if any(value) == nil {
		e.fail(errors.New("a required value is nil"))
		e.Null()
		return
	}
	value.write(e)
}

func writeList[T any](e *encoder, items []T, writeItem func(*encoder, T)) {
	e.ArrStart()
	for _, item := range items {
		writeItem(e, item)
	}
	e.ArrEnd()
}

func writeMap[T any](e *encoder, items map[string]T, writeItem func(*encoder, T)) {
	e.ObjStart()
	writeMembers(e, items, writeItem)
	e.ObjEnd()
}

func writeMembers[T any](e *encoder, items map[string]T, writeItem func(*encoder, T)) {
	if len(items) == 0 {
		return
	}
	for _, key := range slices.Sorted(maps.Keys(items)) {
		e.FieldStart(key)
		writeItem(e, items[key])
	}
}

// rawArguments encodes a method's free-form arguments. Its first error sticks.
type rawArguments struct {
	method string
	err    error
}

// encode returns nil for nil, so that the member is left out.
func (r *rawArguments) encode(value any) json.RawMessage {
	data, isRaw := value.(json.RawMessage)
	if !isRaw {
		var err error
		if data, err = json.Marshal(value); err != nil && r.err == nil {
			r.err = errBadParams(r.method, err.Error())
		}
	}
	if !isRaw && string(data) == "null" {
		return nil
	}
	return data
}
