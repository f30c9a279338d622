package sextet

import "context"

// Transport is a way of your own to reach a server: anything that carries whole JSON-RPC messages in both
// directions. The client does the rest, in either era, as it does on stdio.
type Transport interface {
	// Open opens a channel. It is called again after one has ended, when a call or a subscription needs it.
	// The context covers opening only.
	Open(ctx context.Context, sink ChannelSink) (Channel, error)
}

// Channel is an open connection. The client never calls two of its methods at once, except that Close may
// interrupt a Send that is stuck.
type Channel interface {
	// Send sends one message. An error ends the channel.
	Send(message []byte) error
	Close() error
}

// ChannelSink is where a channel delivers.
type ChannelSink interface {
	// Message takes one message, and keeps the slice.
	Message(data []byte)
	// Closed says that the channel has ended. Calls in flight are then lost.
	Closed(cause error)
}

// Via is the endpoint that a transport of your own leads to.
func Via(transport Transport) Endpoint { return viaEndpoint{transport} }

type viaEndpoint struct{ transport Transport }

func (v viaEndpoint) newWire(options *Options, receiver receiver, _ *callbacks) (wire, *Error) {
	return newChannelWire(v.transport, options, receiver), nil
}
