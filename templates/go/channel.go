package sextet

import (
	"context"
	"errors"
	"fmt"
	"sync"
)

// channelWire runs the client over a Transport: WebSocket, or one of the user's.
type channelWire struct {
	plainWire
	transport Transport
	options   *Options
	receiver  receiver
	lifetime  context.Context
	end       context.CancelFunc

	mu      sync.Mutex
	current *openChannel
}

// openChannel is one channel, its sink, and the messages that wait for it.
type openChannel struct {
	wire *channelWire
	// done closes once the channel has been closed.
	done    chan struct{}
	changed sync.Cond
	channel Channel
	outbox  [][]byte
	ending  bool
}

func newChannelWire(transport Transport, options *Options, receiver receiver) *channelWire {
	w := &channelWire{transport: transport, options: options, receiver: receiver}
	w.lifetime, w.end = context.WithCancel(context.Background())
	return w
}

func (w *channelWire) open() *Error {
	c := &openChannel{wire: w, done: make(chan struct{}), changed: sync.Cond{L: &w.mu}}
	w.mu.Lock()
	if w.current != nil {
		w.mu.Unlock()
		return nil
	}
	w.current = c
	w.mu.Unlock()

	ctx, cancel := context.WithTimeout(w.lifetime, w.options.Timeout)
	defer cancel()
	channel, err := w.transport.Open(ctx, c)
	if err != nil {
		w.detach(c)
		close(c.done)
		if own := (*Error)(nil); errors.As(err, &own) {
			return own
		}
		return errCannotOpen(err.Error())
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	c.channel, c.ending = channel, c.ending || w.lifetime.Err() != nil
	go c.write()
	return nil
}

func (w *channelWire) request(_ context.Context, id int64, message outgoing) {
	if !w.enqueue(message.data) {
		w.receiver.disconnect(lost(retryLossUnsent, errChannelClosed(textBeforeSending())))
	}
}

func (w *channelWire) post(message outgoing) <-chan struct{} {
	w.enqueue(message.data)
	return alreadyDone
}

func (w *channelWire) enqueue(data []byte) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if c := w.current; c != nil {
		c.outbox = append(c.outbox, data)
		c.changed.Signal()
	}
	return w.current != nil
}

func (w *channelWire) close(*link) {
	w.end()
	w.mu.Lock()
	c := w.current
	w.mu.Unlock()
	if c == nil || !w.detach(c) || waitAtMost(c.done, w.options.CloseTimeout/2) {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if c.channel != nil {
		go c.channel.Close()
	}
}

// detach makes the channel end after its last message. It returns false if it is no longer the current one.
func (w *channelWire) detach(c *openChannel) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.current != c {
		return false
	}
	w.current, c.ending = nil, true
	c.changed.Signal()
	return true
}

func (c *openChannel) write() {
	defer close(c.done)
	// The client is done with the channel, however closing it goes.
	defer c.channel.Close()
	for messages := c.take(); len(messages) > 0; messages = c.take() {
		for _, message := range messages {
			if err := c.channel.Send(message); err != nil {
				c.Closed(err)
				return
			}
		}
	}
}

// take waits for messages. It returns none once the channel is ending.
func (c *openChannel) take() (messages [][]byte) {
	c.wire.mu.Lock()
	defer c.wire.mu.Unlock()
	for len(c.outbox) == 0 && !c.ending {
		c.changed.Wait()
	}
	messages, c.outbox = c.outbox, nil
	return messages
}

func (c *openChannel) Message(data []byte) {
	w := c.wire
	w.mu.Lock()
	isCurrent := w.current == c
	w.mu.Unlock()
	if len(data) > w.options.MaxMessageBytes {
		c.Closed(errTooLarge)
	} else if isCurrent {
		w.receiver.receive(tryParseMessages(data), 0, nil)
	}
}

func (c *openChannel) Closed(cause error) {
	w := c.wire
	switch {
	case !w.detach(c):
	case errors.Is(cause, errTooLarge):
		w.receiver.disconnect(failed(errMessageTooLarge(int64(w.options.MaxMessageBytes))))
	default:
		w.receiver.disconnect(lost(retryLossBroken, errChannelClosed(fmt.Sprint(cause))))
	}
}
