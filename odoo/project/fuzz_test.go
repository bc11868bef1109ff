package project

import (
	"bytes"
	"testing"
)

func FuzzOdooConf(f *testing.F) {
	f.Add([]byte("[DEFAULT]\na = 1\n; c\n[options]\nAddons_Path: b,\n  c\r\n\nd = False\n"))
	f.Fuzz(func(t *testing.T, src []byte) {
		entries, problem := readOdooConf(src)
		if problem != nil && (entries != nil || problem.Line > 1+bytes.Count(src, []byte("\n"))+bytes.Count(src, []byte("\r"))) {
			t.Fatalf("%+v with %d entries", problem, len(entries))
		}
	})
}
