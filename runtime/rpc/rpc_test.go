package rpc

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"go.lsp.dev/jsonrpc2"
)

func framed(body string) string { return string(Frame([]byte(body))) }

var ping = framed(`{"jsonrpc":"2.0","method":"ping"}`)

// transcript lists a stream's methods, its responses' and refusals' id:code.
func transcript(in io.Reader) (seen []string) {
	for frames := NewFrameReader(in, MaxFrame); ; {
		message, body, err := frames.Next()
		if fault, ok := errors.AsType[*jsonrpc2.Error](err); ok {
			id, _ := IDField(Refusal(body, fault)).Number()
			seen = append(seen, fmt.Sprintf("%d:%d", id, fault.Code))
		} else if err != nil {
			return seen
		} else if response, ok := message.(*jsonrpc2.Response); ok {
			id, _ := response.ID().Number()
			fault, _ := errors.AsType[*jsonrpc2.Error](errors.Join(response.Err(), &jsonrpc2.Error{}))
			seen = append(seen, fmt.Sprintf("%d:%d", id, fault.Code))
		} else {
			seen = append(seen, message.(interface{ Method() string }).Method())
		}
	}
}

func await[T any](t *testing.T, from <-chan T) T {
	t.Helper()
	select {
	case value := <-from:
		return value
	case <-time.After(time.Minute):
		t.Fatal("still waiting after a minute")
		panic("unreachable")
	}
}

func spawn[T any](run func() T) <-chan T {
	result := make(chan T, 1)
	go func() { result <- run() }()
	return result
}

func pipe(t *testing.T) (r, w *os.File) {
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = r.Close(), w.Close() })
	return r, w
}

func TestStreamSurvivesBadInput(t *testing.T) {
	const parse, invalid = "0:-32700 ping", "0:-32600 ping"
	for name, c := range map[string]struct{ input, want string }{
		"other headers":    {"\r\nContent-Type: x\n" + strings.ToLower(ping), "ping ping"},
		"no header":        {"{\"a\":1}\n", parse},
		"no length":        {"Content-Type: x\r\n\r\n{}", parse},
		"wordy length":     {"Content-Length: two\r\n\r\n{}", parse},
		"negative length":  {"Content-Length: -2\r\n\r\n{}", parse},
		"endless line":     {strings.Repeat("x", 3*readBufferSize), parse},
		"endless header":   {strings.Repeat("A: b\r\n", 100), parse},
		"length too short": {"Content-Length: 3\r\n\r\n{\"a\":1}", parse},
		"empty body":       {framed(""), parse},
		"bad params":       {framed(`{"jsonrpc":"2.0","method":"m","params":{"a":}}`), parse},
		"number":           {framed("1"), invalid},
		"batch":            {framed("[]"), invalid},
		"empty object":     {framed("{}"), invalid},
		"numeric method":   {framed(`{"jsonrpc":"2.0","id":7,"method":1}`), "7:-32600 ping"},
		"id beside Latin1": {framed("{\"id\":7,\"params\":\"\xe9\"}"), "7:-32600 ping"},
		"over the cap":     {fmt.Sprintf("Content-Length: %d\r\n\r\n", int64(1)<<40), "0:-32600"},
	} {
		if got := strings.Join(transcript(strings.NewReader(c.input+ping)), " "); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestOversizedFrameIsSkippedWithoutAllocating(t *testing.T) {
	// The body holds a frame, which must not be taken for the next one.
	in := strings.NewReader(framed(ping+strings.Repeat(" ", MaxFrame+1-len(ping))) + ping)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	got := transcript(in)
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > MaxFrame/8 || !slices.Equal(got, []string{"0:-32600", "ping"}) {
		t.Errorf("got %q and allocated %d bytes", got, used)
	}
}

func TestFramingIgnoresChunking(t *testing.T) {
	const limit = 2 * readBufferSize
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 100 {
		var bodies [][]byte
		var stream []byte
		for range 8 {
			size := []int{0, random.IntN(80), random.IntN(limit), limit, limit + 1}[random.IntN(5)]
			body := bytes.Repeat([]byte(ping), size/len(ping)+2)[random.IntN(len(ping)):][:size]
			bodies, stream = append(bodies, body), append(stream, Frame(body)...)
		}
		var chunks []io.Reader
		for len(stream) > 0 {
			size := min(len(stream), 1+random.IntN(1<<random.IntN(14)))
			chunks, stream = append(chunks, bytes.NewReader(stream[:size])), stream[size:]
		}
		frames := NewFrameReader(io.MultiReader(chunks...), limit)
		for i, want := range bodies {
			got, err := frames.Read()
			refused, _ := errors.AsType[*FrameError](err)
			if over := len(want) > limit; over != (refused != nil && refused.TooLarge) || !over && (err != nil || !bytes.Equal(got, want)) {
				t.Fatalf("round %d, frame %d of %d bytes: got %d bytes, %v", round, i, len(want), len(got), err)
			}
		}
		if _, err := frames.Read(); err != io.EOF {
			t.Fatalf("round %d ends with %v", round, err)
		}
	}
}

// echo answers "echo" with its params, and never answers anything else.
type echo struct {
	*Peer
	heard chan string
}

func (e echo) Notification(method string, params []byte) { e.heard <- method + string(params) }

func (e echo) Request(id jsonrpc2.ID, method string, params []byte) {
	if method == "echo" {
		e.Reply(id, params, nil)
	}
}

func TestCalls(t *testing.T) {
	serverIn, clientOut := pipe(t)
	clientIn, serverOut := pipe(t)
	client, server := NewPeer(clientIn, clientOut, MaxFrame), echo{NewPeer(serverIn, serverOut, MaxFrame), make(chan string, 1)}
	go client.Serve(Deaf{client}, client.Send)
	go server.Serve(server, server.Send)
	call := func(ctx context.Context, from *Peer, method, params string, want error) <-chan error {
		return spawn(func() error {
			got, err := from.Call(ctx, method, []byte(params))
			if !errors.Is(err, want) || err == nil && string(got) != params {
				t.Errorf("%s: got %.20q, %v; want %.20q, %v", method, got, err, params, want)
			}
			return err
		})
	}

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	await(t, call(cancelled, client, "hang", "{}", context.Canceled))
	if got := await(t, server.heard); got != CancelMethod+`{"id":1}` {
		t.Errorf("the server heard %s", got)
	}
	if client.takeCall(jsonrpc2.NewNumberID(1)) != nil {
		t.Error("a cancelled call is kept for an answer that may never come")
	}

	var calls []<-chan error
	for i := range 30 { // large enough for partial writes
		calls = append(calls, call(t.Context(), client, "echo", fmt.Sprintf("[%q]", strings.Repeat("x", i*5000)), nil))
	}
	for _, done := range append(calls, call(t.Context(), server.Peer, "echo", "{}", jsonrpc2.ErrMethodNotFound)) {
		await(t, done)
	}

	open := make(chan error, 1)
	client.Start("hang", nil, func(_ []byte, err error) { open <- err })
	server.Close()
	if err := await(t, open); err != ErrClosed {
		t.Errorf("an open call ended with %v", err)
	}
	await(t, call(t.Context(), client, "echo", "{}", ErrClosed))
}

func TestEachRequestIsAnsweredOnce(t *testing.T) {
	r, w := pipe(t)
	answers := spawn(func() []string { return transcript(r) })
	peer := NewPeer(io.NopCloser(nil), w, MaxFrame)
	in := NewIncoming(peer)
	accept := func(id int, work Work) { in.Accept(jsonrpc2.NewNumberID(int64(id)), func() Work { return work }) }
	cancel := func(id int) { in.Cancel(fmt.Appendf(nil, `{"id":%d}`, id)) }
	hang := func(ctx context.Context) ([]byte, error) { <-ctx.Done(); return Null, nil }

	accept(1, Answer(nil, nil))
	accept(2, Answer(nil, errors.New("plain")))
	accept(3, func(context.Context) ([]byte, error) { panic("in work") })
	in.Accept(jsonrpc2.NewNumberID(4), func() Work { panic("in prepare") })
	accept(5, hang)
	accept(5, hang)
	cancel(5)
	cancel(5)
	accept(5, Answer(nil, jsonrpc2.ErrInvalidParams)) // the cancelled work must not answer this one
	await(t, spawn(func() bool { in.running.Wait(); return true }))
	cancel(1)
	want := []string{"1:0", "2:-32803", "3:-32603", "4:-32603", "5:-32600", "5:-32800", "5:-32602", "6:-32600"}
	for id := 1000; id < 1000+maxOpenRequests; id++ {
		accept(id, hang)
		want = append(want, fmt.Sprint(id, ":-32800"))
	}
	accept(6, hang)
	await(t, spawn(func() bool { in.Abandon(); return true }))
	for id := 100; id < 600; id++ { // either side may win this race, but only one
		accept(id, Answer(nil, ErrCancelled))
		cancel(id)
		want = append(want, fmt.Sprint(id, ":-32800"))
	}
	in.running.Wait()
	await(t, peer.outbox.drained())
	peer.Close()

	counts := map[string]int{}
	for _, answer := range await(t, answers) {
		counts[answer]++
	}
	for _, answer := range want {
		counts[answer]--
	}
	for answer, extra := range counts {
		if extra != 0 {
			t.Errorf("answer %s: %+d", answer, extra)
		}
	}
}

func TestPeerThatDoesNotRead(t *testing.T) {
	large := Encode([]string{strings.Repeat("x", 1<<20)})
	t.Run("gets only the latest", func(t *testing.T) {
		r, w := pipe(t)
		peer := NewPeer(io.NopCloser(nil), w, MaxFrame)
		await(t, spawn(func() bool {
			peer.Notify("first", large)
			peer.NotifyLatest("key", "stale", nil)
			peer.NotifyLatest("key", "fresh", nil)
			peer.Notify("last", nil)
			return true
		}))
		go func() { <-peer.outbox.drained(); peer.Close() }()
		if got := strings.Join(transcript(r), " "); got != "first fresh last" {
			t.Errorf("got %q", got)
		}
	})
	t.Run("is dropped", func(t *testing.T) {
		in, _ := io.Pipe()
		_, out := pipe(t)
		peer := NewPeer(in, out, MaxFrame)
		await(t, spawn(func() bool {
			for range maxBacklog>>20 + 4 {
				peer.Send(large)
			}
			peer.Serve(Deaf{peer}, peer.Send) // ends only on hanging up
			return true
		}))
	})
}
