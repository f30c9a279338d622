package sextet

import (
	"encoding/json"
	"maps"
	"strconv"
	"sync/atomic"
)

// link holds the terms on which requests are written: an era, a version, and a session or a _meta.
type link struct {
	modern bool
	// A legacy link gets these during its handshake, while the server may already be sending requests.
	version, sessionID atomic.Pointer[string]
	meta               RequestMeta
	// encodedMeta is meta as JSON, so that it is serialised once.
	encodedMeta atomic.Pointer[[]byte]
}

func newModernLink(info Implementation, capabilities ClientCapabilities) *link {
	l := &link{modern: true}
	l.version.Store(pointerTo(modernVersion))
	l.meta = RequestMeta{ProtocolVersion: l.version.Load(), ClientInfo: &info, ClientCapabilities: &capabilities}
	l.setLogLevel("")
	return l
}

func (l *link) setLogLevel(level LoggingLevel) {
	meta := l.meta
	if level != "" {
		meta.LogLevel = &level
	}
	// Connect has checked that the client's info can be encoded.
	encoded, _ := marshal(meta, writeRequestMeta)
	l.encodedMeta.Store(&encoded)
}

// request returns the bytes of a request. With a progress callback, its id is also its progress token.
func (l *link) request(id int64, method string, params []byte, call *callOptions) ([]byte, error) {
	meta, err := l.metaFor(id, call)
	if err != nil {
		return nil, err
	}
	const envelopeBytes = 80
	data := make([]byte, 0, envelopeBytes+len(method)+len(params)+len(meta))
	data = strconv.AppendInt(append(data, `{"jsonrpc":"2.0","id":`...), id, 10)
	data = append(append(append(data, `,"method":"`...), method...), `","params":`...)
	if meta == nil {
		return append(append(data, params...), '}'), nil
	}
	data = append(data, params[:len(params)-1]...)
	if len(params) > len("{}") {
		data = append(data, ',')
	}
	return append(append(append(data, `"_meta":`...), meta...), "}}"...), nil
}

func (l *link) metaFor(id int64, call *callOptions) ([]byte, error) {
	var own []byte
	if l.modern {
		own = *l.encodedMeta.Load()
	}
	if call.meta == nil && call.onProgress == nil {
		return own, nil
	}
	merged := map[string]any{}
	maps.Copy(merged, call.meta)
	for key, value := range membersOf(own) {
		merged[key] = value
	}
	if call.onProgress != nil {
		merged[progressTokenKey] = id
	}
	return json.Marshal(merged)
}

// liftMeta moves the _meta of params that a user wrote into the call's options, where the client adds its own.
func liftMeta(params []byte, call *callOptions) ([]byte, *callOptions) {
	members, lifted := membersOf(params), *call
	lifted.meta = map[string]any{}
	for key, value := range membersOf(members["_meta"]) {
		lifted.meta[key] = value
	}
	maps.Copy(lifted.meta, call.meta)
	delete(members, "_meta")
	if len(lifted.meta) == 0 {
		lifted.meta = nil
	}
	return objectOf(members), &lifted
}
