package sextet

import (
	"bytes"
	"container/list"
	"context"
	"encoding/json"
	"sync"
	"time"
)

// cache holds the results that a modern server lets the client keep for a while.
type cache struct {
	limit int

	mu      sync.Mutex
	entries map[string]*list.Element
	// byAge holds each *cacheEntry, oldest first.
	byAge list.List
	size  int
	// epochs counts how often each operation's results were cleared, which shows that a request was overtaken.
	epochs map[*operationInfo]int
}

type cacheEntry struct {
	key, credentials string
	op               *operationInfo
	data             []byte
	expires          time.Time
	shared           bool
}

// fetchCached answers from the cache, or asks the server and keeps the result if that is allowed.
func fetchCached[P, R any](ctx context.Context, rt *runtime, op *operation[P, R], a attempt) (*R, *Error) {
	credentials, others := splitCredentials(a.call.headers)
	// Sending the request reports metadata that cannot be encoded.
	meta, _ := json.Marshal(a.call.meta)
	entry := cacheEntry{key: op.method + string(a.params) + string(meta) + others, credentials: credentials, op: &op.operationInfo}
	data, epoch := rt.cache.find(entry, a.call.refresh)
	if data != nil {
		// The result points into its JSON, and no caller may change it for the next.
		result, _, err := readResult(op, bytes.Clone(data), rt.callbacks)
		return result, err
	}

	answer, err := converse(ctx, rt.session, op, a)
	if err != nil {
		// The cursor may have come from a cached page that no longer holds.
		if memberAt(a.params, "cursor") != nil {
			rt.cache.clear(func(cached *operationInfo) bool { return cached == entry.op })
		}
		return nil, err
	}
	ttl, scope := op.cacheHints(answer.result)
	entry.expires = time.Now().Add(millis(ttl))
	entry.data, entry.shared = answer.raw, scope == CacheScopePublic
	rt.cache.offer(entry, cacheWriteFacts{hasTTL: ttl > 0, hadRounds: answer.hadRounds}, epoch)
	return answer.result, nil
}

func (c *cache) find(wanted cacheEntry, refresh bool) (data []byte, epoch int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	// Reading an absent epoch adds it, so that clear knows of the request.
	epoch = c.epochs[wanted.op]
	c.epochs[wanted.op] = epoch
	element := c.entries[wanted.key]
	if element == nil {
		return nil, epoch
	}
	entry := element.Value.(*cacheEntry)
	fresh := !refresh && time.Now().Before(entry.expires)
	facts := cacheReadFacts{fresh: fresh, shared: entry.shared, sameCredentials: entry.credentials == wanted.credentials}
	if decideCacheRead(facts) == cacheReadActionServe {
		return entry.data, epoch
	}
	c.remove(element)
	return nil, epoch
}

func (c *cache) offer(entry cacheEntry, facts cacheWriteFacts, epoch int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	facts.overtaken = c.epochs[entry.op] != epoch
	if decideCacheWrite(facts) == cacheWriteActionDiscard || len(entry.key)+len(entry.data) > c.limit {
		return
	}
	if earlier := c.entries[entry.key]; earlier != nil {
		c.remove(earlier)
	}
	entry.data = bytes.Clone(entry.data)
	c.entries[entry.key] = c.byAge.PushBack(&entry)
	for c.size += len(entry.key) + len(entry.data); c.size > c.limit; {
		c.remove(c.byAge.Front())
	}
}

func (c *cache) clear(isAffected func(*operationInfo) bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, element := range c.entries {
		if isAffected(element.Value.(*cacheEntry).op) {
			c.remove(element)
		}
	}
	for op := range c.epochs {
		if isAffected(op) {
			c.epochs[op]++
		}
	}
}

func (c *cache) remove(element *list.Element) {
	entry := c.byAge.Remove(element).(*cacheEntry)
	delete(c.entries, entry.key)
	c.size -= len(entry.key) + len(entry.data)
}
