package manifest

import "testing"

func FuzzParse(f *testing.F) {
	f.Add([]byte("# c\n{'name': 'a' \"\\N{DASH}\\x41\", 'depends': ('b',), 'assets': {'c': [('d', 1_0, -.5e3, 0xf, None, True)]}, 'auto_install': ['b']}"))
	f.Fuzz(func(t *testing.T, src []byte) {
		if m := Parse(src); !m.Readable() && len(m.Problems) == 0 {
			t.Fatal("it is unreadable for no reason")
		} else if encoded := m.JSON(); !encoded.IsValid() {
			t.Fatalf("not JSON: %s", encoded)
		}
	})
}
