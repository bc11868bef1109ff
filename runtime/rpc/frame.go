// Package rpc is JSON-RPC over LSP's framing, with bounded memory. Params and
// results stay raw bytes. It knows no method.
package rpc

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
)

// MaxFrame is the largest message that a client may send.
const MaxFrame = 32 << 20

const (
	lengthHeader   = "content-length:"
	maxHeaderLines = 32
	readBufferSize = 16 << 10 // also the longest header line
)

// FrameError is a frame that was refused. Reading can go on after it.
type FrameError struct {
	Reason   string
	TooLarge bool
}

func (e *FrameError) Error() string { return e.Reason }

// FrameReader splits a stream into frames.
type FrameReader struct {
	in    *bufio.Reader
	limit int64
	skip  int64 // what is left of a body that was refused
	lost  bool  // the last frame's end is unknown
}

// NewFrameReader reads frames of at most limit bytes.
func NewFrameReader(in io.Reader, limit int) *FrameReader {
	return &FrameReader{in: bufio.NewReaderSize(in, readBufferSize), limit: int64(limit)}
}

// Read returns the next body, which the caller owns.
func (r *FrameReader) Read() ([]byte, error) {
	if err := r.recover(); err != nil {
		return nil, err
	}
	length, err := r.readHeader()
	if err != nil {
		return nil, err
	}
	if length > r.limit {
		r.skip = length
		return nil, &FrameError{TooLarge: true, Reason: fmt.Sprintf("a frame of %d bytes is over the limit of %d MiB", length, r.limit>>20)}
	}
	body := make([]byte, length)
	_, err = io.ReadFull(r.in, body)
	return body, err
}

// recover moves past what the last Read refused. That is put off until now so
// that the refusal goes out before the rest of the frame has come.
func (r *FrameReader) recover() error {
	if r.skip > 0 {
		_, err := io.CopyN(io.Discard, r.in, r.skip)
		r.skip = 0
		return err
	}
	for r.lost {
		next, err := r.in.Peek(len(lengthHeader))
		if err != nil {
			return err
		}
		if r.lost = !bytes.EqualFold(next, []byte(lengthHeader)); r.lost {
			_, _ = r.in.Discard(1)
		}
	}
	return nil
}

func (r *FrameReader) readHeader() (int64, error) {
	length := int64(-1)
	for fields := 0; fields < maxHeaderLines; {
		line, err := r.in.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			break
		} else if err != nil {
			return 0, err
		}
		line = bytes.TrimSpace(line)
		switch at := indexLengthHeader(line); {
		case len(line) == 0 && fields == 0:
			continue
		case len(line) == 0 && length >= 0:
			return length, nil
		case at > 0:
			// A body longer than it claimed, whose first part was refused already.
			line = line[at:]
			fallthrough
		case at == 0:
			length, err = strconv.ParseInt(string(bytes.TrimSpace(line[len(lengthHeader):])), 10, 64)
			if err != nil || length < 0 {
				return 0, r.malformed("Content-Length is not a number of bytes")
			}
		case bytes.IndexByte(line, ':') < 1 || line[0] == '{':
			return 0, r.malformed("a frame must start with a Content-Length header")
		}
		fields++
	}
	return 0, r.malformed("the frame's header is too long")
}

func indexLengthHeader(line []byte) int {
	colon := bytes.LastIndexByte(line, ':')
	start := colon + 1 - len(lengthHeader)
	if start >= 0 && bytes.EqualFold(line[start:colon+1], []byte(lengthHeader)) {
		return start
	}
	return -1
}

func (r *FrameReader) malformed(reason string) error {
	r.lost = true
	return &FrameError{Reason: reason}
}

// Frame returns body with its header.
func Frame(body []byte) []byte {
	frame := make([]byte, 0, len(body)+32)
	frame = append(frame, "Content-Length: "...)
	frame = strconv.AppendInt(frame, int64(len(body)), 10)
	return append(append(frame, "\r\n\r\n"...), body...)
}
