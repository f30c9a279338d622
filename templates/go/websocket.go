package sextet

import (
	"context"
	"errors"

	"github.com/coder/websocket"
)

// WebSocket is the ws or wss URL of a server that takes one message in each text frame.
// A program that does not use it does not link its code.
type WebSocket string

func (w WebSocket) newWire(options *Options, receiver receiver, _ *callbacks) (wire, *Error) {
	r, err := newRoute(string(w), "ws", options)
	if err != nil {
		return nil, err
	}
	return newChannelWire(webSocketTransport{r}, options, receiver), nil
}

type webSocketTransport struct{ *route }

func (t webSocketTransport) Open(ctx context.Context, sink ChannelSink) (Channel, error) {
	options := &websocket.DialOptions{HTTPClient: t.client, HTTPHeader: t.headers, Subprotocols: []string{webSocketProtocol}}
	socket, _, err := websocket.Dial(ctx, t.url.String(), options)
	if err != nil {
		return nil, errUnreachable(displayURL(t.url), withoutURL(err).Error())
	}
	socket.SetReadLimit(int64(t.options.MaxMessageBytes))
	go func() {
		for {
			kind, data, err := socket.Read(context.Background())
			if errors.Is(err, websocket.ErrMessageTooBig) {
				err = errTooLarge
			}
			if err != nil {
				sink.Closed(err)
				return
			}
			if kind == websocket.MessageText {
				sink.Message(data)
			}
		}
	}()
	return webSocketChannel{socket}, nil
}

type webSocketChannel struct {
	socket *websocket.Conn
}

func (c webSocketChannel) Send(message []byte) error {
	return c.socket.Write(context.Background(), websocket.MessageText, message)
}

// Close does not wait for the server's own close frame, which the library would do for 5 s.
func (c webSocketChannel) Close() error { return c.socket.CloseNow() }
