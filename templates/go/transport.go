package sextet

import "context"

// Endpoint says where a server is. It is an [HTTP] URL or a [Command].
type Endpoint interface {
	newTransport(*Options, receiver, *callbacks) (transport, *Error)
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
	name    *string
	headers map[string]string
}

// receiver is where a transport delivers.
type receiver interface {
	// receive takes messages. owner is the request in whose reply they came, or 0.
	receive(batch []envelope, owner int64, reply *HTTPReply)
	isWaiting(id int64) bool
	// fail fails a request, unless it has ended already.
	fail(id int64, cause *failure)
	// disconnect fails every request. The next one needs a new connection.
	disconnect(cause *failure)
}

type transport interface {
	isHTTP() bool
	// open makes the transport ready to send: it starts the child process if none is running.
	open() *Error
	// request sends a request. It may block until stream ends, which drops the reply.
	request(stream context.Context, id int64, message outgoing)
	// post starts sending a notification or a response. The channel closes once it has gone, or has failed to.
	post(message outgoing) <-chan struct{}
	// listen opens the stream for messages that belong to no request, if the transport needs one.
	listen(*link)
	close(*link)
}
