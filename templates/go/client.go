package sextet

import (
	"context"
	"sync"
)

// Client is a connection to one server, in whichever era it speaks. Any number of goroutines may share it.
type Client struct {
	session *session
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
	s, err := newSession(endpoint, &resolved)
	if err != nil {
		return nil, err
	}
	if _, err := s.connection(ctx, "Connect"); err != nil {
		s.close()
		return nil, err
	}
	return &Client{s}, nil
}

// Era returns the era that the server turned out to speak.
func (c *Client) Era() Era { return c.Server().Era }

// Server returns the server's name, version, capabilities and instructions, as it gave them on connecting.
func (c *Client) Server() Server { return *c.session.server.Load() }

// Discover asks a modern server to describe itself. It returns nil for a legacy one.
func (c *Client) Discover(ctx context.Context, options ...CallOption) (*DiscoverResult, error) {
	if c.Era() != EraModern {
		return nil, nil
	}
	return invoke(ctx, c.session, opDiscover, RequestParams{}, options)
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
			if err := fill(ctx, c.session, options); err != nil {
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
	l, err := c.session.connection(ctx, opSetLevel.method)
	if err != nil {
		return err
	}
	if l.modern {
		l.setLogLevel(level)
	} else if _, err := invoke(ctx, c.session, opSetLevel, SetLevelRequestParams{Level: level}, options); err != nil {
		return err
	}
	c.session.logLevel.Store(&level)
	return nil
}

// Close fails the calls in flight, and ends the session or the child process. Calling it again does nothing.
// It cannot fail, and returns an error only to be an [io.Closer].
func (c *Client) Close() error {
	c.session.close()
	return nil
}
