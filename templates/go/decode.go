package sextet

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"

	"github.com/go-faster/jx"
)

// decoder reads JSON straight into the protocol's types. Its first error sticks and ends every loop,
// which spares the generated readers a check after each value.
type decoder struct {
	jx  jx.Decoder
	err error
	// placed says that err already names the member that caused it.
	placed bool
}

// decode reads one value. Raw members of the result point into data.
func decode[T any](data []byte, read func(*decoder) T) (T, error) {
	var d decoder
	d.jx.ResetBytes(data)
	value := read(&d)
	return value, d.err
}

func unmarshal[T any](data []byte, target *T, read func(*decoder) T) error {
	value, err := decode(bytes.Clone(data), read)
	if err == nil {
		*target = value
	}
	return err
}

func (d *decoder) fail(err error) {
	if d.err == nil {
		d.err = err
	}
}

func (d *decoder) expect(wanted jx.Type) bool {
	if found := d.jx.Next(); found != wanted {
		d.fail(fmt.Errorf("wanted %s, found %s", wanted, found))
	}
	return d.err == nil
}

func (d *decoder) require(present bool, member string) {
	if !present && d.err == nil {
		d.err, d.placed = errors.New(member+" is missing"), true
	}
}

// members yields the keys of an object. The loop's body must read each value.
func (d *decoder) members(owner string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		if !d.expect(jx.Object) {
			return
		}
		members, err := d.jx.ObjIter()
		d.fail(err)
		for d.err == nil && members.Next() {
			if !yield(members.Key()) {
				return
			}
			if d.err != nil && !d.placed && owner != "" {
				d.err, d.placed = fmt.Errorf("%s.%s: %w", owner, members.Key(), d.err), true
			}
		}
		d.fail(members.Err())
	}
}

func (d *decoder) skipNull() bool {
	isNull := d.jx.Next() == jx.Null
	if isNull {
		d.fail(d.jx.Null())
	}
	return isNull
}

// ahead returns a copy of the decoder that stands at a nested member of the next object.
func (d *decoder) ahead(path []string) (ahead decoder, found bool) {
	ahead = *d
	for _, wanted := range path {
		found = false
		for key := range ahead.members("") {
			if found = string(key) == wanted; found {
				break
			}
			readRaw(&ahead)
		}
		if !found {
			break
		}
	}
	return ahead, found
}

// has says whether the next object has that member, with a value other than null.
func (d *decoder) has(path ...string) bool {
	ahead, found := d.ahead(path)
	return found && !ahead.skipNull()
}

// tag returns that member of the next object, or "" unless it is a string.
func (d *decoder) tag(path ...string) string {
	if ahead, found := d.ahead(path); found {
		return readString(&ahead)
	}
	return ""
}

func readString(d *decoder) string {
	if !d.expect(jx.String) {
		return ""
	}
	value, err := d.jx.Str()
	d.fail(err)
	return value
}

func readBoolean(d *decoder) bool {
	if !d.expect(jx.Bool) {
		return false
	}
	value, err := d.jx.Bool()
	d.fail(err)
	return value
}

func readNumber(d *decoder) float64 {
	if !d.expect(jx.Number) {
		return 0
	}
	value, err := strconv.ParseFloat(string(readRaw(d)), 64)
	d.fail(err)
	return value
}

// readInteger also takes a whole number that is written as 12.0 or 6e4.
func readInteger(d *decoder) int64 {
	if !d.expect(jx.Number) {
		return 0
	}
	text := string(readRaw(d))
	if value, err := strconv.ParseInt(text, 10, 64); err == nil {
		return value
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || value != math.Trunc(value) || math.Abs(value) >= math.MaxInt64 {
		d.fail(fmt.Errorf("%s is not a 64-bit integer", text))
	}
	return int64(value)
}

func readRaw(d *decoder) json.RawMessage {
	// This passes over white space, which would otherwise be part of the value.
	d.jx.Next()
	raw, err := d.jx.Raw()
	d.fail(err)
	return json.RawMessage(slices.Clip(raw))
}

func readRawObject(d *decoder) json.RawMessage {
	if !d.expect(jx.Object) {
		return nil
	}
	return readRaw(d)
}

func readList[T any](d *decoder, readItem func(*decoder) T) []T {
	items := []T{}
	if !d.expect(jx.Array) {
		return items
	}
	elements, err := d.jx.ArrIter()
	d.fail(err)
	for d.err == nil && elements.Next() {
		items = append(items, readItem(d))
	}
	d.fail(elements.Err())
	return items
}

func readMap[T any](d *decoder, readItem func(*decoder) T) map[string]T {
	items := map[string]T{}
	for key := range d.members("") {
		items[string(key)] = readItem(d)
	}
	return items
}

func readExtra(d *decoder, extra *map[string]json.RawMessage, key []byte) {
	if *extra == nil {
		*extra = map[string]json.RawMessage{}
	}
	(*extra)[string(key)] = readRaw(d)
}

func pointerTo[T any](value T) *T { return &value }
