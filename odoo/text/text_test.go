package text

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestDecode(t *testing.T) {
	const xml = `<?xml version="1.0" encoding=`
	// The head is ASCII, and so must come out as it went in.
	for name, c := range map[string]struct{ path, head, raw, want string }{
		"empty":             {"a.py", "", "", ""},
		"line endings":      {"a.py", "a\r\nb\rc\n", "😀", "😀"},
		"invalid UTF-8":     {"a.py", "# coding: utf-8\n", "\xe9", "\xe9"},
		"BOM":               {"a.csv", "", "\ufeffé", "é"},
		"BOM wins":          {"a.xml", "", "\ufeff" + xml + `"latin1"?>é`, xml + `"latin1"?>é`},
		"UTF-16LE":          {"a.xml", "", "\xff\xfea\x00\x3d\xd8\x00\xde", "a😀"},
		"UTF-16BE":          {"a.csv", "", "\xfe\xff\x00a\xd8\x3d\xde\x00", "a😀"},
		"false UTF-16":      {"a.xml", xml + `"UTF-16"?>`, "é", "é"},
		"XML":               {"a.XML", xml + `'ISO-8859-15'?>`, "\xa4", "€"},
		"latin-1":           {"a.py", "# -*- coding: latin-1 -*-\n", "\xe9", "é"},
		"Emacs suffix":      {"a.py", "# coding: iso-latin-1-unix\n", "\xe9", "é"},
		"utf-8-sig":         {"a.py", "# coding: utf-8-sig\n", "é", "é"},
		"underscore":        {"a.py", "# coding=shift_jis\n", "\x82\xa0", "あ"},
		"DOS code page":     {"a.py", "# coding: cp850\n", "\x82", "é"},
		"second line":       {"a.py", "#!/bin/python\r\n# coding: cp1251\r\n", "\xe0", "а"},
		"after a long line": {"a.py", "#" + strings.Repeat("-", 242) + "\n# coding: latin_1\n", "\xe9", "é"},
		"third line":        {"a.py", "#\n#\n# coding: latin-1\n", "é", "é"},
		"third line by CR":  {"a.py", "#\r#\r# coding: latin-1\r", "é", "é"},
		"after code":        {"a.py", "x = 1\n# coding: latin-1\n", "é", "é"},
		"not Python":        {"a.csv", "# coding: latin-1\n", "é", "é"},
	} {
		if got, err := appendDecoded(nil, c.path, []byte(c.head+c.raw)); err != nil || string(got) != c.head+c.want {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
	for _, name := range []string{"klingon", "iso-2022-kr"} {
		if got, err := appendDecoded(nil, "a.py", []byte("# coding: "+name)); err == nil {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestReadFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.py")
	if err := os.WriteFile(path, []byte("\ufeffx"), 0o600); err != nil {
		t.Fatal(err)
	}
	if got, err := ReadFile(path); string(got) != "x" {
		t.Errorf("got %q, %v", got, err)
	}
	if err := os.Truncate(path, MaxFileSize+1); err != nil {
		t.Fatal(err)
	}
	if _, err := ReadFile(path); err != ErrTooLarge {
		t.Errorf("a large file gives %v", err)
	}
}

func TestMapperEdges(t *testing.T) {
	m := NewMapper([]byte("a😀b\r\nc\r"))
	for offset, want := range map[int][2]int{-1: {0, 0}, 4: {0, 1}, 5: {0, 3}, 7: {0, 4}, 99: {2, 0}} {
		if line, character := m.UTF16(offset); [2]int{line, character} != want {
			t.Errorf("UTF16(%d) = %d:%d, want %v", offset, line, character, want)
		}
	}
	for at, want := range map[[2]int]int{{0, -1}: 0, {0, 2}: 1, {0, 99}: 6, {9, 0}: 10} {
		if got := m.OffsetOfUTF16(at[0], at[1]); got != want {
			t.Errorf("OffsetOfUTF16(%v) = %d, want %d", at, got, want)
		}
	}
	for _, at := range [][2]int{{0, 1}, {1, 0}, {1, 5}, {4, 1}} {
		if _, err := m.OffsetOfCodePoint(at[0], at[1]); err != ErrOutside {
			t.Errorf("OffsetOfCodePoint(%v) gives %v", at, err)
		}
	}
}

func TestMapperRoundTrip(t *testing.T) {
	pieces := []string{"a", "é", "€", "😀", "\u2028", "\xff", "\x80", "\n", "\r\n", "\r"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		type place struct{ offset, line, units, points int }
		content, places := "", []place{{}}
		for range random.IntN(40) {
			piece, at := pieces[random.IntN(len(pieces))], places[len(places)-1]
			switch {
			case piece == "\n" && strings.HasSuffix(content, "\r"):
				continue
			case strings.ContainsAny(piece, "\r\n"):
				at = place{line: at.line + 1}
			default:
				at.units, at.points = at.units+1+len(piece)/4, at.points+1
			}
			content += piece
			at.offset = len(content)
			places = append(places, at)
		}
		m := NewMapper([]byte(content))
		for _, at := range places {
			line, units := m.UTF16(at.offset)
			row, column := m.CodePoint(at.offset)
			back, err := m.OffsetOfCodePoint(row, column)
			if (place{m.OffsetOfUTF16(line, units), line, units, column - 1}) != at || back != at.offset || err != nil || row != line+1 || m.Line(at.offset) != row {
				t.Fatalf("%q at %+v: LSP %d:%d, code point %d:%d, back %d, %v", content, at, line, units, row, column, back, err)
			}
		}
	}
}
