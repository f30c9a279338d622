package sextet

import (
	"context"
	"errors"
	"math"
	"strings"
	"sync"
)

// stdioWire carries messages as lines on a child process's stdin and stdout.
type stdioWire struct {
	plainWire
	command   Command
	options   *Options
	receiver  receiver
	callbacks *callbacks
	watching  sync.WaitGroup

	mu     sync.Mutex
	child  *child
	closed bool
}

func (c Command) newWire(options *Options, receiver receiver, callbacks *callbacks) (wire, *Error) {
	return &stdioWire{command: c, options: options, receiver: receiver, callbacks: callbacks}, nil
}

func (t *stdioWire) open() *Error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.closed {
		return errClientClosed()
	}
	if t.child != nil {
		return nil
	}
	c, err := startChild(t.command)
	if err != nil {
		return errCannotStart(t.command.Name, err.Error())
	}
	t.child = c
	t.watching.Go(func() { t.watch(c) })
	return nil
}

func (t *stdioWire) request(_ context.Context, _ int64, message outgoing) {
	if !t.write(message) {
		t.receiver.disconnect(lost(retryLossUnsent, errChildExited(textBeforeSending(), "")))
	}
}

func (t *stdioWire) post(message outgoing) <-chan struct{} {
	t.write(message)
	return alreadyDone
}

func (t *stdioWire) write(message outgoing) bool {
	t.mu.Lock()
	c := t.child
	t.mu.Unlock()
	if c != nil {
		c.write(append(message.data, '\n'))
	}
	return c != nil
}

func (t *stdioWire) close(*link) {
	t.mu.Lock()
	c := t.child
	t.child, t.closed = nil, true
	t.mu.Unlock()
	if c != nil {
		c.stop(t.options.CloseTimeout)
	}
	t.watching.Wait()
}

// watch reads the child's output until it can no longer answer, and then fails what was waiting for it.
func (t *stdioWire) watch(c *child) {
	stderr := newStderrTail(t.options, t.callbacks)
	stderrDone, stdoutDone := make(chan struct{}), make(chan struct{})
	var readErr error
	t.watching.Go(func() {
		defer close(stderrDone)
		stderr.drain(c)
	})
	t.watching.Go(func() {
		defer close(stdoutDone)
		readErr = t.readMessages(c)
	})

	select {
	case <-c.exited:
		waitAtMost(stdoutDone, exitDrain)
	case <-stdoutDone:
		waitAtMost(c.exited, exitDrain)
	}
	status := c.status()
	waitAtMost(stderrDone, exitDrain)

	t.mu.Lock()
	isCurrent := t.child == c
	t.mu.Unlock()
	if !isCurrent {
		return
	}
	c.kill()
	<-stdoutDone
	<-stderrDone
	cause := lost(retryLossBroken, errChildExited(status, stderr.text()))
	if errors.Is(readErr, errTooLarge) {
		// Nothing says whose response that was, or where the next one starts.
		cause = failed(errMessageTooLarge(int64(t.options.MaxMessageBytes)))
	}
	// Under the lock, no new child can start while the requests of this one are failed.
	t.mu.Lock()
	defer t.mu.Unlock()
	t.child = nil
	t.receiver.disconnect(cause)
}

func (t *stdioWire) readMessages(c *child) error {
	deliver := func(line []byte) { t.receiver.receive(tryParseMessages(line), 0, nil) }
	lines := &lineParser{limit: t.options.MaxMessageBytes, onLine: deliver}
	err := pump(c.stdout, lines)
	if err == nil {
		lines.flush(nil)
	}
	return err
}

// stderrTail keeps the end of a child's stderr, and hands each line to the user's callback.
type stderrTail struct {
	limit int
	tail  []byte
	lines lineParser
}

func newStderrTail(options *Options, callbacks *callbacks) *stderrTail {
	onLine := func(line []byte) {
		if options.OnStderr != nil {
			callbacks.push(func() { options.OnStderr(string(line)) })
		}
	}
	return &stderrTail{limit: options.StderrTailBytes, lines: lineParser{limit: math.MaxInt, onLine: onLine}}
}

func (s *stderrTail) drain(c *child) {
	// However the stream ends, what came is all there is.
	_ = pump(c.stderr, s)
	s.lines.flush(nil)
}

func (s *stderrTail) feed(chunk []byte) bool {
	s.tail = append(s.tail, chunk...)
	s.tail = s.tail[max(len(s.tail)-s.limit, 0):]
	s.lines.feed(chunk)
	// A line with no end goes to the callback in pieces.
	if s.lines.pending.size > s.limit {
		s.lines.flush(nil)
	}
	return true
}

func (s *stderrTail) text() string {
	return strings.TrimSpace(strings.ToValidUTF8(string(s.tail), "\uFFFD"))
}
