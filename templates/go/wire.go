package sextet

import "context"

// Endpoint says where a server is. It is an [HTTP] or a [WebSocket] URL, a [Command], or comes from [Via].
type Endpoint interface {
	newWire(*Options, receiver, *callbacks) (wire, *Error)
}

// HTTP is the URL of a Streamable HTTP server.
type HTTP string

// Command is a server to run as a child process, which speaks on stdio. No shell is involved.
type Command struct {
	Name string
	Args []string
	// Env adds to the few variables that a child gets by default (path, home, locale, proxy and CA).
	Env map[string]string
	// InheritEnv gives the child this process's whole environment, secrets included.
	InheritEnv bool
	Dir        string
}

type outgoing struct {
	data []byte
	link *link
	// method is empty in a response.
	method string
	// name is what the name header mirrors, if there is one.
	name *string
	// headers are the caller's own, and mirrored those of a tool's arguments.
	headers, mirrored map[string]string
}

// receiver is where a wire delivers.
type receiver interface {
	// receive takes messages. owner is the request in whose reply they came, or 0.
	receive(batch []envelope, owner int64, reply *HTTPReply)
	isWaiting(id int64) bool
	// fail fails a request, unless it has ended already.
	fail(id int64, cause *failure)
	// disconnect fails every request. The next one needs a new connection.
	disconnect(cause *failure)
}

// wire is what the runtime needs of stdio, HTTP or a channel.
type wire interface {
	isHTTP() bool
	// open makes it ready to send: it starts the child process or opens the channel, if there is none.
	open() *Error
	// request sends a request. It may block until stream ends, which drops the reply.
	request(stream context.Context, id int64, message outgoing)
	// post starts sending something whose reply does not matter. The channel closes once it has gone, or has failed to.
	post(message outgoing) <-chan struct{}
	// listen opens the stream for messages that belong to no request. onEnd also gets a failure to open it.
	listen(ctx context.Context, l *link, position *eventPosition, onEnd func(*failure))
	// fallBack switches to the HTTP+SSE transport. It returns false if it cannot, or had done so before.
	fallBack() (bool, *Error)
	close(*link)
}

// plainWire is what the wires that have one stream for everything share.
type plainWire struct{}

func (plainWire) isHTTP() bool { return false }

func (plainWire) listen(context.Context, *link, *eventPosition, func(*failure)) {}

func (plainWire) fallBack() (bool, *Error) { return false, nil }

var alreadyDone = func() <-chan struct{} {
	done := make(chan struct{})
	close(done)
	return done
}()
