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
	info   Implementation
	input  *input
	events sessionEvents
	// current is nil while there is no connection.
	current atomic.Pointer[link]
	// server is what the latest connection learned.
	server   atomic.Pointer[Server]
	logLevel atomic.Pointer[LoggingLevel]

	// lifetime ends when the client closes.
	lifetime  context.Context
	end       context.CancelFunc
	closeOnce sync.Once
	openMu    sync.Mutex
	opening   *opening
}

type sessionEvents interface {
	onNotice(method string, params json.RawMessage)
	onConnected()
	onDisconnected(*Error)
}

// opening is one try at a connection, which all calls that need it share.
type opening struct {
	done chan struct{}
	link *link
	err  *Error
}

func newSession(endpoint Endpoint, options *Options, events sessionEvents) (*session, *Error) {
	s := &session{info: Implementation{Name: sdkName, Version: sdkVersion}, input: &input{options: options}, events: events}
	if options.Roots != nil {
		if err := s.input.setRoots(options.Roots); err != nil {
			return nil, err
		}
	}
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
		onNotice:     events.onNotice,
		onDisconnect: func(err *Error) { s.forgetLink(s.current.Load(), err) },
	}
	s.inbound = &inbound{input: s.input, callbacks: s.callbacks, running: map[*question]bool{}}
	s.lifetime, s.end = context.WithCancel(context.Background())
	var err *Error
	s.wire, err = endpoint.newWire(options, s.rpc, s.callbacks)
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
	case <-s.lifetime.Done():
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
	c, err := negotiation{rpc: s.rpc, ctx: ctx, info: s.info, input: s.input}.connect(s.server.Load().Era)
	if err != nil {
		return nil, err
	}
	s.server.Store(&c.server)
	if err := s.restoreLogLevel(ctx, c.link); err != nil {
		return nil, err
	}
	s.current.Store(c.link)
	s.events.onConnected()
	return c.link, nil
}

// forgetLink gives up a link that the server no longer knows.
func (s *session) forgetLink(l *link, err *Error) {
	if l != nil && s.current.CompareAndSwap(l, nil) {
		s.events.onDisconnected(err)
	}
}

func (s *session) restoreLogLevel(ctx context.Context, l *link) *Error {
	switch level := *s.logLevel.Load(); {
	case level == "":
	case l.modern:
		l.setLogLevel(level)
	case s.offers(&opSetLevel.operationInfo):
		params, _ := marshal(SetLevelRequestParams{Level: level}, opSetLevel.write)
		_, cause := s.send(ctx, &opSetLevel.operationInfo, attempt{link: l, params: params, call: plainCall})
		if cause != nil && (cause.isLost || cause.err.Kind == ErrClosed) {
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
		s.failAll(failed(errClientClosed()))
		s.end()
		s.forgetLink(l, errClientClosed())
		s.wire.close(l)
	})
	s.callbacks.wait(s.options.CloseTimeout / 8)
}

// exchange returns the raw result. It sends the request as often as the retry table says.
func (s *session) exchange(ctx context.Context, op *operationInfo, a attempt) (json.RawMessage, *Error) {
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
		if err := s.prepareRetry(ctx, op.method, a.repeatable, cause, count); err != nil {
			return nil, err
		}
	}
}

// send sends once, on the attempt's link.
func (s *session) send(ctx context.Context, op *operationInfo, a attempt) (json.RawMessage, *failure) {
	if err := s.complete(op, &a); err != nil {
		return nil, failed(err)
	}
	raw, cause := s.request(ctx, a)
	if cause != nil && cause.isLost && cause.loss == retryLossSessionExpired {
		s.forgetLink(a.link, cause.err)
	}
	return raw, cause
}

// sendAndForget sends a request whose outcome nobody waits for. Closing lets it go out first.
func (s *session) sendAndForget(op *operationInfo, a attempt) {
	if a.link = s.current.Load(); a.link == nil || s.complete(op, &a) != nil {
		return
	}
	if _, message, err := s.encode(a); err == nil {
		s.wire.post(message)
	}
}

// listen holds a modern listen request open until it ends, or ctx does.
func (s *session) listen(
	ctx context.Context, filter SubscriptionFilter, call *callOptions, onAcknowledged func(SubscriptionFilter),
) *failure {
	a, err := prepare(opListen, SubscriptionsListenRequestParams{Notifications: filter}, call)
	if err == nil {
		a.link, err = s.connection(ctx, opListen.method)
	}
	if err != nil {
		return failed(err)
	}
	a.onAcknowledged = onAcknowledged
	_, cause := s.send(ctx, &opListen.operationInfo, a)
	return cause
}

// complete fills in the attempt's method and timeout.
func (s *session) complete(op *operationInfo, a *attempt) *Error {
	if a.method = op.legacyMethod; a.link.modern {
		a.method = op.modernMethod
	}
	if a.method == "" {
		return errNotInEra(op.method, string(s.server.Load().Era))
	}
	if a.timeout, a.timeoutOption = op.timeout(s.options), op.timeoutOption; a.call.timeout != nil {
		a.timeout, a.timeoutOption = *a.call.timeout, "WithTimeout"
	}
	if a.timeout <= 0 {
		return errBadOption(a.timeoutOption)
	}
	return nil
}

// prepareRetry returns nil when the request may be sent again.
func (s *session) prepareRetry(ctx context.Context, method string, repeatable bool, cause *failure, count int) *Error {
	delay := s.options.RetryDelay << (count - 1)
	canRetry := count < s.options.MaxAttempts
	if cause.retryAfter != nil {
		delay, canRetry = *cause.retryAfter, canRetry && *cause.retryAfter <= s.options.MaxRetryAfter
	}
	switch decideRetry(retryFacts{loss: cause.loss, repeatable: repeatable, canRetry: canRetry}) {
	case retryActionFailUnknown:
		return errOutcomeUnknown(method, cause.err.Message).causedBy(cause.err)
	case retryActionReport:
		return cause.err
	case retryActionWaitAndResend:
		return s.pause(ctx, method, delay, nil)
	default:
		return nil
	}
}

// pause waits, but not past a value on wake.
func (s *session) pause(ctx context.Context, method string, delay time.Duration, wake <-chan struct{}) *Error {
	select {
	case <-wake:
		return nil
	case <-time.After(delay):
		return nil
	case <-s.lifetime.Done():
		return errClientClosed()
	case <-ctx.Done():
		return interruption(ctx, method)
	}
}
