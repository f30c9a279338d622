package sextet

import (
	"context"
	"encoding/json"
	"sync"
	"sync/atomic"
	"time"
)

// session keeps a connection to one endpoint, opens a new one when it is lost, and sends requests again when
// that is safe.
type session struct {
	*rpc
	info Implementation
	// current is nil while there is no connection.
	current atomic.Pointer[link]
	// server is what the latest connection learned.
	server   atomic.Pointer[Server]
	logLevel atomic.Pointer[LoggingLevel]

	closing   chan struct{}
	closeOnce sync.Once
	openMu    sync.Mutex
	opening   *opening
}

// opening is one try at a connection, which all calls that need it share.
type opening struct {
	done chan struct{}
	link *link
	err  *Error
}

func newSession(endpoint Endpoint, options *Options) (*session, *Error) {
	s := &session{info: Implementation{Name: sdkName, Version: sdkVersion}, closing: make(chan struct{})}
	if options.ClientInfo != nil {
		s.info = *options.ClientInfo
	}
	if _, err := marshal(s.info, writeImplementation); err != nil {
		return nil, errBadParams(opInitialize.method, err.Error())
	}
	s.server.Store(&Server{})
	s.logLevel.Store(&options.LogLevel)
	s.rpc = &rpc{
		options:      options,
		callbacks:    newCallbacks(options),
		waiters:      map[int64]*waiter{},
		onDisconnect: func() { s.current.Store(nil) },
	}
	var err *Error
	s.transport, err = endpoint.newTransport(options, s.rpc, s.callbacks)
	return s, err
}

// connection returns the current link, or opens one.
func (s *session) connection(ctx context.Context, method string) (*link, *Error) {
	if l := s.current.Load(); l != nil {
		return l, nil
	}
	o := s.startOpening()
	select {
	case <-o.done:
		return o.link, o.err
	case <-s.closing:
		return nil, errClientClosed()
	case <-ctx.Done():
		return nil, interruption(ctx, method)
	}
}

func (s *session) startOpening() *opening {
	s.openMu.Lock()
	defer s.openMu.Unlock()
	if s.opening == nil {
		o := &opening{done: make(chan struct{})}
		s.opening = o
		go func() {
			// Another opening may have ended since the caller looked.
			if o.link = s.current.Load(); o.link == nil {
				o.link, o.err = s.connect()
			}
			s.openMu.Lock()
			defer s.openMu.Unlock()
			s.opening = nil
			close(o.done)
		}()
	}
	return s.opening
}

func (s *session) connect() (*link, *Error) {
	// No one caller may cancel this. Closing the client fails its requests.
	ctx := context.Background()
	c, err := negotiation{rpc: s.rpc, ctx: ctx, info: s.info}.connect(s.server.Load().Era)
	if err != nil {
		return nil, err
	}
	s.server.Store(&c.server)
	if err := s.restore(ctx, c.link); err != nil {
		return nil, err
	}
	s.current.Store(c.link)
	return c.link, nil
}

// restore gives a new connection the state that the user asked for.
func (s *session) restore(ctx context.Context, l *link) *Error {
	if !l.modern && s.options.wantsNotifications() {
		s.transport.listen(l)
	}
	switch level := *s.logLevel.Load(); {
	case level == "":
	case l.modern:
		l.setLogLevel(level)
	case s.offers(&opSetLevel.operationInfo):
		params, _ := marshal(SetLevelRequestParams{Level: level}, opSetLevel.write)
		_, cause := s.send(ctx, &opSetLevel.operationInfo, attempt{link: l, params: params, call: plainCall})
		if cause != nil && cause.isLost {
			return cause.err
		}
		if cause != nil {
			s.callbacks.warn(textLogLevelRefused(cause.err.Message))
		}
	}
	return nil
}

// offers says whether the server announced the operation's capability, or gave no capabilities to judge by.
func (s *session) offers(op *operationInfo) bool {
	capabilities := s.server.Load().Capabilities
	return op.isOffered == nil || capabilities == nil || op.isOffered(capabilities)
}

func (s *session) close() {
	s.closeOnce.Do(func() {
		l := s.current.Load()
		close(s.closing)
		s.disconnect(failed(errClientClosed()))
		s.transport.close(l)
	})
	s.callbacks.wait(s.options.CloseTimeout / 8)
}

func invoke[P, R any](ctx context.Context, s *session, op *operation[P, R], params P, options []CallOption) (*R, error) {
	encoded, problem := marshal(params, op.write)
	if problem != nil {
		return nil, errBadParams(op.method, problem.Error())
	}
	a := attempt{params: encoded, call: resolveCall(options)}
	if op.name != nil {
		a.name = pointerTo(op.name(params))
	}
	raw, err := s.run(ctx, &op.operationInfo, a)
	if err != nil {
		return nil, err
	}
	result, err := readResult(op, raw, s.callbacks)
	if err != nil {
		return nil, err
	}
	return result, nil
}

func (s *session) run(ctx context.Context, op *operationInfo, a attempt) (json.RawMessage, *Error) {
	for count := 1; ; count++ {
		var err *Error
		if a.link, err = s.connection(ctx, op.method); err != nil {
			return nil, err
		}
		raw, cause := s.send(ctx, op, a)
		if cause == nil {
			return raw, nil
		}
		if !cause.isLost {
			return nil, cause.err
		}
		if cause.loss == retryLossSessionExpired {
			s.current.CompareAndSwap(a.link, nil)
		}
		if err := s.prepareRetry(ctx, op, cause, count); err != nil {
			return nil, err
		}
	}
}

// send fills in the attempt's method and timeout.
func (s *session) send(ctx context.Context, op *operationInfo, a attempt) (json.RawMessage, *failure) {
	if a.method = op.legacyMethod; a.link.modern {
		a.method = op.modernMethod
	}
	if a.method == "" {
		return nil, failed(errNotInEra(op.method, string(s.server.Load().Era)))
	}
	if a.timeout, a.timeoutOption = op.timeout(s.options), op.timeoutOption; a.call.timeout != nil {
		a.timeout, a.timeoutOption = *a.call.timeout, "WithTimeout"
	}
	if a.timeout <= 0 {
		return nil, failed(errBadOption(a.timeoutOption))
	}
	return s.request(ctx, a)
}

// prepareRetry returns nil when the request may be sent again.
func (s *session) prepareRetry(ctx context.Context, op *operationInfo, cause *failure, count int) *Error {
	delay := s.options.RetryDelay << (count - 1)
	canRetry := count < s.options.MaxAttempts
	if cause.retryAfter != nil {
		delay, canRetry = *cause.retryAfter, canRetry && *cause.retryAfter <= s.options.MaxRetryAfter
	}
	switch decideRetry(retryFacts{loss: cause.loss, repeatable: op.repeatable, canRetry: canRetry}) {
	case retryActionFailUnknown:
		return errOutcomeUnknown(op.method, cause.err.Message).causedBy(cause.err)
	case retryActionReport:
		return cause.err
	case retryActionWaitAndResend:
		return s.pause(ctx, op.method, delay)
	default:
		return nil
	}
}

func (s *session) pause(ctx context.Context, method string, delay time.Duration) *Error {
	select {
	case <-time.After(delay):
		return nil
	case <-s.closing:
		return errClientClosed()
	case <-ctx.Done():
		return interruption(ctx, method)
	}
}
