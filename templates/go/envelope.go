package sextet

import (
	"encoding/json"
	"errors"
	"strconv"

	"github.com/go-faster/jx"
)

// envelope is a JSON-RPC message with its members not yet decoded. One that is null counts as absent.
type envelope struct {
	id, params, result, error json.RawMessage
	method                    string
	hasMethod, hasVersion     bool
}

// parseMessages reads one message, or a batch.
func parseMessages(data []byte) ([]envelope, error) {
	return decode(data, func(d *decoder) (batch []envelope) {
		if d.jx.Next() == jx.Array {
			batch = readList(d, readEnvelope)
		} else {
			batch = []envelope{readEnvelope(d)}
		}
		if d.jx.Next() != jx.Invalid {
			d.fail(errors.New("more follows the message"))
		}
		return batch
	})
}

// tryParseMessages returns nothing for what is no message, such as a banner on stdout.
func tryParseMessages(data []byte) []envelope {
	if batch, err := parseMessages(data); err == nil {
		return batch
	}
	return nil
}

func readEnvelope(d *decoder) (message envelope) {
	for key := range d.members("") {
		if d.skipNull() {
			continue
		}
		if string(key) == "method" && d.jx.Next() == jx.String {
			message.method, message.hasMethod = readString(d), true
			continue
		}
		switch value := readRaw(d); string(key) {
		case "jsonrpc":
			message.hasVersion = true
		case "id":
			message.id = value
		case "params":
			message.params = value
		case "result":
			message.result = value
		case "error":
			message.error = value
		}
	}
	return message
}

// ownID reads an id or a progress token that this client could have given. It returns 0 for any other.
func ownID(raw json.RawMessage) int64 {
	if len(raw) == 0 {
		return 0
	}
	id, _ := strconv.ParseFloat(string(raw), 64)
	return int64(id)
}

// encodeMessage writes a notification or a response, whose members are all JSON already.
func encodeMessage(members map[string]json.RawMessage) []byte {
	members["jsonrpc"] = json.RawMessage(`"2.0"`)
	return objectOf(members)
}
