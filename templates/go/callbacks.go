package sextet

import (
	"fmt"
	"log/slog"
	"sync"
	"time"
)

// callbacks runs a client's callbacks one at a time, in order, on a goroutine that lives while there is work.
type callbacks struct {
	limit     int
	onWarning func(string)

	mu      sync.Mutex
	jobs    []func()
	dropped int64
	// idle is closed when the running goroutine ends. It is nil if none is running.
	idle chan struct{}
}

func logWarning(text string) { slog.Warn(text, "logger", sdkName) }

func newCallbacks(options *Options) *callbacks {
	c := &callbacks{limit: options.MaxQueuedCallbacks, onWarning: options.OnWarning}
	if c.onWarning == nil {
		c.onWarning = logWarning
	}
	return c
}

func (c *callbacks) push(job func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.jobs) < c.limit {
		c.jobs = append(c.jobs, job)
	} else {
		c.dropped++
	}
	if c.idle == nil {
		c.idle = make(chan struct{})
		go c.run()
	}
}

func (c *callbacks) warn(text string) { c.push(c.warning(text)) }

func (c *callbacks) warning(text string) func() {
	// Reporting its own failure to the warning callback would loop.
	return func() { guarded(func() { c.onWarning(text) }, logWarning) }
}

// wait gives the queued callbacks that long to run. It may be called from one of them.
func (c *callbacks) wait(limit time.Duration) {
	c.mu.Lock()
	idle := c.idle
	c.mu.Unlock()
	if idle != nil {
		waitAtMost(idle, limit)
	}
}

func (c *callbacks) run() {
	for job := c.next(); job != nil; job = c.next() {
		guarded(job, c.warn)
	}
}

func (c *callbacks) next() (job func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case len(c.jobs) > 0:
		job, c.jobs[0], c.jobs = c.jobs[0], nil, c.jobs[1:]
	case c.dropped > 0:
		job, c.dropped = c.warning(textCallbacksDropped(c.dropped)), 0
	default:
		close(c.idle)
		c.idle = nil
	}
	return job
}

func guarded(job func(), report func(string)) {
	defer func() {
		if cause := recover(); cause != nil {
			report(textCallbackFailed(fmt.Sprint(cause)))
		}
	}()
	job()
}
