package rpc

import (
	"io"
	"sync"
)

// maxBacklog is how far a peer may fall behind before it is dropped.
const maxBacklog = 64 << 20

// outbox writes frames in order without ever making a sender wait.
type outbox struct {
	out      io.Writer
	tryWrite func([]byte) int // writes what fits at once; nil if out cannot
	broken   func()

	mu      sync.Mutex
	queue   []*queuedFrame
	byKey   map[string]*queuedFrame
	backlog int
	writing chan struct{} // closed when the queue is drained; nil while idle
	failed  bool
}

type queuedFrame struct {
	key  string
	data []byte
}

// put queues a frame. One with a key replaces a waiting frame with that key.
func (o *outbox) put(key string, frame []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.failed {
		return
	}
	if o.writing == nil && o.tryWrite != nil {
		// Saves waking a goroutine, which is most of what a proxy adds to a request.
		if frame, key = frame[o.tryWrite(frame):], ""; len(frame) == 0 {
			return
		}
	}
	if o.backlog > maxBacklog {
		o.fail()
		return
	}
	o.backlog += len(frame)
	if waiting := o.byKey[key]; waiting != nil {
		o.backlog -= len(waiting.data)
		waiting.data = frame
		return
	}
	queued := &queuedFrame{key, frame}
	o.queue = append(o.queue, queued)
	if key != "" {
		o.byKey[key] = queued
	}
	if o.writing == nil {
		o.writing = make(chan struct{})
		go o.drain()
	}
}

func (o *outbox) drain() {
	o.mu.Lock()
	defer o.mu.Unlock()
	for len(o.queue) > 0 {
		next := o.queue[0]
		o.queue[0], o.queue = nil, o.queue[1:]
		delete(o.byKey, next.key)
		o.backlog -= len(next.data)
		o.mu.Unlock()
		_, err := o.out.Write(next.data)
		o.mu.Lock()
		if err != nil {
			o.fail()
		}
	}
	close(o.writing)
	o.writing = nil
}

func (o *outbox) fail() {
	if !o.failed {
		o.failed, o.queue = true, nil
		go o.broken()
	}
}

// drained returns a channel that closes when all that is queued has gone out.
func (o *outbox) drained() <-chan struct{} {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.writing != nil {
		return o.writing
	}
	idle := make(chan struct{})
	close(idle)
	return idle
}
