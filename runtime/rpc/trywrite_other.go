//go:build !unix

package rpc

import "io"

func directWriter(io.Writer) func([]byte) int { return nil }
