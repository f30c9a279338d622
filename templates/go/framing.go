package sextet

import (
	"bytes"
	"errors"
	"io"
	"strconv"
	"sync"
	"time"
)

var (
	byteOrderMark = []byte("\uFEFF")
	errTooLarge   = errors.New("the message is too large")
)

// parser cuts a byte stream into messages, in linear time. A message belongs to whoever receives it.
type parser interface {
	// feed takes a chunk that may end anywhere. It returns false once a message passes the limit.
	feed(chunk []byte) bool
}

var readBuffers = sync.Pool{New: func() any { return new([64 * 1024]byte) }}

// pump feeds the parser until the stream ends.
func pump(stream io.Reader, parser parser) error {
	buffer := readBuffers.Get().(*[64 * 1024]byte)
	defer readBuffers.Put(buffer)
	for {
		size, err := stream.Read(buffer[:])
		switch {
		case !parser.feed(buffer[:size]):
			return errTooLarge
		case err == io.EOF:
			return nil
		case err != nil:
			return err
		}
	}
}

// pending holds bytes that wait for the rest of their message.
type pending struct {
	chunks [][]byte
	size   int
}

func (p *pending) add(chunk []byte) {
	if len(chunk) > 0 {
		p.chunks = append(p.chunks, bytes.Clone(chunk))
		p.size += len(chunk)
	}
}

// take returns a copy of everything so far and then last.
func (p *pending) take(last []byte) []byte {
	if p.size == 0 {
		return bytes.Clone(last)
	}
	whole := bytes.Join(append(p.chunks, last), nil)
	*p = pending{}
	return whole
}

// lineParser finds one message a line. It skips blank lines.
type lineParser struct {
	limit   int
	onLine  func([]byte)
	pending pending
}

func (p *lineParser) feed(chunk []byte) bool {
	for {
		end, rest, found := bytes.Cut(chunk, []byte("\n"))
		if p.pending.size+len(end) > p.limit {
			return false
		}
		if !found {
			p.pending.add(end)
			return true
		}
		p.flush(end)
		chunk = rest
	}
}

// flush gives up the line so far.
func (p *lineParser) flush(end []byte) {
	line := bytes.TrimPrefix(bytes.TrimSuffix(p.pending.take(end), []byte("\r")), byteOrderMark)
	if len(line) > 0 {
		p.onLine(line)
	}
}

// eventPosition says where a stream can be resumed, and how long the server wants the client to wait first.
type eventPosition struct {
	lastEventID string
	retry       *time.Duration
}

// eventParser reads server-sent events, as the HTML standard defines them.
type eventParser struct {
	limit     int
	onMessage func([]byte)
	position  *eventPosition
	onOther   func(kind string, data []byte)

	pending   pending
	data      [][]byte
	dataBytes int
	kind      string
	id        *string
	afterCR   bool
	started   bool
}

func (p *eventParser) feed(chunk []byte) bool {
	if len(chunk) == 0 {
		return true
	}
	afterCR := p.afterCR
	p.afterCR = chunk[len(chunk)-1] == '\r'
	if afterCR {
		chunk = bytes.TrimPrefix(chunk, []byte("\n"))
	}
	if bytes.IndexByte(chunk, '\r') >= 0 {
		chunk = bytes.ReplaceAll(bytes.ReplaceAll(chunk, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	for {
		end, rest, found := bytes.Cut(chunk, []byte("\n"))
		if p.dataBytes+p.pending.size+len(end) > p.limit {
			return false
		}
		if !found {
			p.pending.add(end)
			return true
		}
		p.readLine(p.pending.take(end))
		chunk = rest
	}
}

func (p *eventParser) readLine(line []byte) {
	if !p.started {
		line, p.started = bytes.TrimPrefix(line, byteOrderMark), true
	}
	field, value, _ := bytes.Cut(line, []byte(":"))
	value = bytes.TrimPrefix(value, []byte(" "))
	switch {
	case len(line) == 0:
		p.dispatch()
	case string(field) == "event":
		p.kind = string(value)
	case string(field) == "id" && bytes.IndexByte(value, 0) < 0:
		p.id = pointerTo(string(value))
	case string(field) == "retry":
		if count, err := strconv.ParseUint(string(value), 10, 63); err == nil {
			p.position.retry = pointerTo(millis(int64(count)))
		}
	case string(field) == "data":
		p.data = append(p.data, value)
		p.dataBytes += len(line)
	}
}

func (p *eventParser) dispatch() {
	var data []byte
	if len(p.data) == 1 {
		data = p.data[0]
	} else {
		data = bytes.Join(p.data, []byte("\n"))
	}
	if p.id != nil {
		p.position.lastEventID = *p.id
	}
	switch {
	case len(data) == 0:
	case p.kind == "" || p.kind == "message":
		p.onMessage(data)
	case p.onOther != nil:
		p.onOther(p.kind, data)
	}
	p.data, p.dataBytes, p.kind = nil, 0, ""
}
