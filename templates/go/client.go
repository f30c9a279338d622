package sextet

import (
	"context"
	"encoding/json"
	"sync"
)

// Client is a connection to one server, in whichever era it speaks. Any number of goroutines may share it.
type Client struct {
	rt *runtime
}

// Connect reaches the server, finds out its era, and returns a client that is ready for calls.
// The context covers connecting only. The options may be nil.
func Connect(ctx context.Context, endpoint Endpoint, options *Options) (*Client, error) {
	var resolved Options
	if options != nil {
		resolved = *options
	}
	if err := resolved.resolve(); err != nil {
		return nil, err
	}
	if resolved.Sampling {
		return nil, errSamplingOption()
	}
	rt, err := newRuntime(endpoint, &resolved)
	if err != nil {
		return nil, err
	}
	if _, err := rt.connection(ctx, "Connect"); err != nil {
		rt.close()
		return nil, err
	}
	rt.subscriptions.start(ctx)
	return &Client{rt}, nil
}

// Era returns the era that the server turned out to speak.
func (c *Client) Era() Era { return c.Server().Era }

// Server returns the server's name, version, capabilities and instructions, as it gave them on connecting.
func (c *Client) Server() Server { return *c.rt.server.Load() }

// Discover asks a modern server to describe itself. It returns nil for a legacy one.
func (c *Client) Discover(ctx context.Context, options ...CallOption) (*DiscoverResult, error) {
	if c.Era() != EraModern {
		return nil, nil
	}
	return invoke(ctx, c.rt, opDiscover, RequestParams{}, options)
}

// InspectCatalog fetches every list that the server offers. The others come back empty.
func (c *Client) InspectCatalog(ctx context.Context, options ...CallOption) (*Catalog, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var (
		catalog  Catalog
		fetching sync.WaitGroup
		once     sync.Once
		firstErr error
	)
	for _, fill := range catalogFillers(&catalog) {
		fetching.Go(func() {
			if err := fill(ctx, c.rt, options); err != nil {
				once.Do(func() { firstErr = err })
				cancel()
			}
		})
	}
	if fetching.Wait(); firstErr != nil {
		return nil, firstErr
	}
	return &catalog, nil
}

// SetLogLevel sets the lowest level of log entry that the server should send from now on.
func (c *Client) SetLogLevel(ctx context.Context, level LoggingLevel, options ...CallOption) error {
	l, err := c.rt.connection(ctx, opSetLevel.method)
	if err != nil {
		return err
	}
	if l.modern {
		l.setLogLevel(level)
	} else if _, err := invoke(ctx, c.rt, opSetLevel, SetLevelRequestParams{Level: level}, options); err != nil {
		return err
	}
	c.rt.logLevel.Store(&level)
	return nil
}

// StartTool is like [Client.CallTool], but if the call becomes a task, it returns the task instead of waiting.
func (c *Client) StartTool(ctx context.Context, name string, arguments any, options ...CallOption) (*ToolStart, error) {
	raw := rawArguments{method: opCallTool.method}
	params := CallToolRequestParams{Name: name, Arguments: raw.encode(arguments)}
	if raw.err != nil {
		return nil, raw.err
	}
	start, err := c.rt.callTool(ctx, params, resolveCall(options), true)
	return orError(&start, err)
}

// GetTask returns the state of a task. Any client of the same server and user can ask, given the id.
func (c *Client) GetTask(ctx context.Context, taskID string, options ...CallOption) (*DetailedTask, error) {
	return orError(c.rt.getTask(ctx, taskID, resolveCall(options)))
}

// WaitForTask waits for a task's result, and answers its requests for input.
// Cancelling the wait leaves the task running.
func (c *Client) WaitForTask(ctx context.Context, taskID string, options ...CallOption) (*CallToolResult, error) {
	return orError(c.rt.waitForTask(ctx, taskID, nil, resolveCall(options)))
}

// Subscribe has OnResourceUpdated run when the resource changes. It returns once the server has agreed.
func (c *Client) Subscribe(ctx context.Context, uri string) error {
	if err := c.rt.subscriptions.subscribe(ctx, uri); err != nil {
		return err
	}
	return nil
}

// Unsubscribe undoes one Subscribe. The subscription ends when each has been undone.
// It cannot fail: the URI is no longer wanted, whether or not the server hears of it.
func (c *Client) Unsubscribe(ctx context.Context, uri string) {
	if p := c.rt.subscriptions.release(uri); p != nil {
		p.wait(ctx)
	}
}

// SetRoots replaces the Roots option, and tells a legacy server.
func (c *Client) SetRoots(ctx context.Context, roots []Root) error {
	if err := c.rt.input.setRoots(roots); err != nil {
		return err
	}
	// A modern server asks each time, and so does a new session.
	if l := c.rt.current.Load(); l != nil && !l.modern {
		select {
		case <-c.rt.notify(l, notificationRootsChanged, nil, nil):
		case <-ctx.Done():
			return interruption(ctx, notificationRootsChanged)
		}
	}
	return nil
}

// Request sends a method that the spec lacks, and returns its result as it came.
// It is never repeated if it may have run.
func (c *Client) Request(ctx context.Context, method string, params any, options ...CallOption) (json.RawMessage, error) {
	op, err := customOperation(method)
	if err != nil {
		return nil, err
	}
	raw := rawArguments{method: method}
	a, err := prepare(op, raw.encode(params), resolveCall(options))
	if err != nil {
		return nil, err
	}
	if raw.err != nil {
		return nil, raw.err
	}
	a.params, a.call = liftMeta(a.params, a.call)
	result, err := c.rt.exchange(ctx, &op.operationInfo, a)
	if err != nil {
		return nil, err
	}
	return result, nil
}

// Close fails the calls in flight, and ends the session or the child process. Calling it again does nothing.
// It cannot fail, and returns an error only to be an [io.Closer].
func (c *Client) Close() error {
	c.rt.close()
	return nil
}
