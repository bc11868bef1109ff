package rpc

import (
	"bytes"
	"errors"
	"testing"
)

func FuzzFrames(f *testing.F) {
	f.Add([]byte("Content-Length: 2\r\ncontent-type: a\r\n\r\n{}Content-Length: 99\r\n\r\njunk\nContent-Length: -1\r\n\r\n"))
	f.Fuzz(func(t *testing.T, stream []byte) {
		const limit = 64
		reader := NewFrameReader(bytes.NewReader(stream), limit)
		for range len(stream) + 2 {
			body, err := reader.Read()
			if _, refused := errors.AsType[*FrameError](err); err != nil && !refused {
				return
			} else if len(body) > limit || !bytes.Contains(stream, body) {
				t.Fatalf("the body %q", body)
			}
		}
		t.Fatal("the reading makes no progress")
	})
}
