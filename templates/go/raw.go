package sextet

import "encoding/json"

var emptyObject = json.RawMessage("{}")

// memberAt returns a nested member of an object, or nil if it is absent or null.
func memberAt(object json.RawMessage, path ...string) json.RawMessage {
	value, _ := decode(object, func(d *decoder) json.RawMessage {
		if ahead, found := d.ahead(path); found && !ahead.skipNull() {
			return readRaw(&ahead)
		}
		return nil
	})
	return value
}

// membersOf returns no members for what is no object.
func membersOf(object json.RawMessage) map[string]json.RawMessage {
	members, _ := decode(object, func(d *decoder) map[string]json.RawMessage { return readMap(d, readRaw) })
	return members
}

// objectOf takes members that are valid JSON.
func objectOf(members map[string]json.RawMessage) json.RawMessage {
	data, _ := marshal(members, func(e *encoder, members map[string]json.RawMessage) { writeMap(e, members, writeRaw) })
	return data
}

func withMember(object json.RawMessage, key string, value json.RawMessage) json.RawMessage {
	members := membersOf(object)
	members[key] = value
	return objectOf(members)
}
