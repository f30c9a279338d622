package sextet

import (
	"context"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"time"
)

// ResourcePolicy says which resources a client subscribes to by itself. The zero value picks none.
type ResourcePolicy struct {
	URIs []string
	// All picks every resource that the server lists.
	All bool
	// Select picks those of them for which it is true.
	Select func(Resource) bool
}

func (p ResourcePolicy) followsList() bool { return p.All || p.Select != nil }

// pass is one round of bringing the server in step with what is wanted.
type pass struct {
	done chan struct{}
	// claimed holds the URIs whose refusal a caller will hear of, so that no warning is needed.
	claimed  map[string]bool
	refusals refusals
	err      *Error
}

type drop struct {
	cause string
	delay time.Duration
}

// subscriptions keeps the server's subscriptions in step with what the user wants, in the background, across any drop.
type subscriptions struct {
	rt     *runtime
	policy ResourcePolicy

	mu       sync.Mutex
	owners   map[string]int
	picked   []string
	isPicked bool
	// next has not started yet, and latest is the one that was scheduled last.
	next, latest  *pass
	listener      listener
	link          *link
	closeListener context.CancelFunc
	warned        refusals
	drop          *drop
	failures      int
	upSince       time.Time
}

// start gives the first subscriptions a while to be confirmed.
func (s *subscriptions) start(ctx context.Context) {
	s.mu.Lock()
	if !s.isWanted() {
		s.mu.Unlock()
		return
	}
	first := s.schedule()
	s.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, s.rt.options.BackgroundWait)
	defer cancel()
	first.wait(ctx)
}

func (p *pass) wait(ctx context.Context) bool {
	select {
	case <-p.done:
		return true
	case <-ctx.Done():
		return false
	}
}

func (s *subscriptions) subscribe(ctx context.Context, uri string) (err *Error) {
	s.mu.Lock()
	s.owners[uri]++
	p := s.schedule()
	p.claimed[uri] = true
	s.mu.Unlock()
	if !p.wait(ctx) {
		err = interruption(ctx, "Subscribe")
	} else if err = p.err; err == nil {
		err = p.refusals[uri]
	}
	if err != nil {
		s.release(uri)
	}
	return err
}

// release returns the pass that ends the subscription, if this was its last owner.
func (s *subscriptions) release(uri string) *pass {
	s.mu.Lock()
	defer s.mu.Unlock()
	count := s.owners[uri]
	if s.owners[uri]--; count <= 1 {
		delete(s.owners, uri)
	}
	if count != 1 {
		return nil
	}
	return s.schedule()
}

func (s *subscriptions) onResourcesChanged() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.policy.followsList() {
		s.isPicked = false
		s.schedule()
	}
}

// onConnected runs when a call has opened a new connection, which has no subscriptions.
func (s *subscriptions) onConnected() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.listener != nil && s.isWanted() {
		s.schedule()
	}
}

func (s *subscriptions) onDisconnected(err *Error) {
	s.mu.Lock()
	// Handlers and logs alone are no reason to start a server again.
	mustReturn := s.listener != nil && !isEmpty(s.filter())
	if s.listener != nil {
		s.closeListener()
	}
	s.mu.Unlock()
	if mustReturn {
		s.onEnd(listenerEndLost, err, nil)
	}
}

// isWanted needs the lock.
func (s *subscriptions) isWanted() bool {
	hears := s.rt.options.wantsNotifications() || s.rt.input.answersAnything()
	return !isEmpty(s.filter()) || (s.rt.server.Load().Era == EraLegacy && hears)
}

// filter needs the lock.
func (s *subscriptions) filter() SubscriptionFilter {
	filter := s.rt.options.listFilter()
	if s.policy.followsList() {
		filter.ResourcesListChanged = pointerTo(true)
	}
	if uris := slices.Concat(slices.Collect(maps.Keys(s.owners)), s.policy.URIs, s.picked); len(uris) > 0 {
		slices.Sort(uris)
		filter.ResourceSubscriptions = slices.Compact(uris)
	}
	return filter
}

// schedule needs the lock. Passes run one at a time, and whatever changes before the next one starts shares it.
func (s *subscriptions) schedule() *pass {
	if s.next == nil {
		previous, p := s.latest, &pass{done: make(chan struct{}), claimed: map[string]bool{}}
		s.next, s.latest = p, p
		go func() {
			defer close(p.done)
			if previous != nil {
				<-previous.done
			}
			p.refusals, p.err = s.run(p)
		}()
	}
	return s.next
}

func (s *subscriptions) run(p *pass) (refusals, *Error) {
	s.mu.Lock()
	waiting := s.drop
	s.mu.Unlock()
	if waiting != nil {
		// If the client closes, so does the attempt to connect.
		_ = s.rt.pause(context.Background(), "", waiting.delay, nil)
	}
	s.mu.Lock()
	s.next = nil
	s.mu.Unlock()

	l, err := s.rt.connection(context.Background(), "")
	if err != nil {
		s.onEnd(listenerEndUnreachable, err, nil)
		return nil, err
	}
	current, known := s.listenerOn(l)
	s.pick()
	s.mu.Lock()
	filter := s.filter()
	s.mu.Unlock()
	refused, cause := current.update(filter)
	if cause != nil {
		if end := endOf(cause); end != listenerEndRefused || len(p.claimed) == 0 {
			s.onEnd(end, cause.err, nil)
		}
		return nil, cause.err
	}
	s.report(p, refused, known)
	return refused, nil
}

// listenerOn also returns the drop that this pass mends, if there is one.
func (s *subscriptions) listenerOn(l *link) (listener, *drop) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.link != l {
		if s.listener != nil {
			s.closeListener()
		}
		base := &listenerBase{link: l, session: s.rt.session, onEnd: s.onEnd}
		base.ctx, s.closeListener = context.WithCancel(s.rt.lifetime)
		if s.link, s.listener = l, (&modernListener{listenerBase: base}); !l.modern {
			s.listener = &legacyListener{listenerBase: base, subscribed: map[string]bool{}}
		}
	}
	return s.listener, s.drop
}

func (s *subscriptions) pick() {
	s.mu.Lock()
	isCurrent := s.isPicked || !s.policy.followsList()
	s.isPicked = true
	s.mu.Unlock()
	if isCurrent {
		return
	}
	resources, err := listResources.collect(context.Background(), s.rt, nil)
	if err != nil {
		// The next change of the list, or the next reconnect, tries again.
		s.warn(err.Error())
		return
	}
	var picked []string
	guarded(func() {
		for _, resource := range resources {
			if s.policy.All || s.policy.Select(resource) {
				picked = append(picked, resource.URI)
			}
		}
	}, s.warn)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.picked = picked
}

// report warns of each refusal once, and says so if the pass has mended a drop.
func (s *subscriptions) report(p *pass, refused refusals, mended *drop) {
	s.mu.Lock()
	for subject, err := range refused {
		if !p.claimed[subject] && s.warned[subject] == nil {
			s.warn(err.Message)
		}
	}
	s.warned = refused
	isBack := mended != nil && mended == s.drop
	if isBack {
		s.drop, s.upSince = nil, time.Now()
	}
	s.mu.Unlock()
	if !isBack {
		return
	}
	s.rt.forgetAll()
	s.onResourcesChanged()
	if onReconnect := s.rt.options.OnReconnect; onReconnect != nil {
		s.rt.callbacks.push(func() { onReconnect(mended.cause) })
	}
}

func (s *subscriptions) onEnd(end listenerEnd, err *Error, retry *time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err.Kind == ErrClosed || s.rt.lifetime.Err() != nil || !s.isWanted() {
		return
	}
	if decideListener(listenerFacts{end: end}) == listenerActionGiveUp {
		if !isEmpty(s.filter()) {
			s.warn(err.Message)
		}
		return
	}
	longest, cause := s.rt.options.MaxReconnectDelay, err.Message
	if s.drop != nil {
		cause = s.drop.cause
	} else if time.Since(s.upSince) > longest {
		// A server that accepts and then drops at once must not be asked ever faster.
		s.failures = 0
	}
	ceiling := min(s.rt.options.ReconnectDelay<<s.failures, longest)
	if ceiling < longest {
		s.failures++
	}
	s.drop = &drop{cause, ceiling - rand.N(ceiling/2+1)}
	if retry != nil {
		s.drop.delay = max(*retry, minPollInterval)
	}
	s.schedule()
}

func (s *subscriptions) warn(cause string) {
	if s.rt.lifetime.Err() == nil {
		s.rt.callbacks.warn(textListenerRefused(cause))
	}
}
