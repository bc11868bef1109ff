package python

import "testing"

func FuzzScan(f *testing.F) {
	f.Add([]byte("from . import a as b\n@c('d')\nclass E(f.G):\n\t_h = ['i', -1.5, {j: (k,)}]\n\tdef l(m, n=f'{o!r:{p}}'):\n\t\treturn '''q''' \\\n\t\t+ r\r\n"))
	f.Fuzz(func(t *testing.T, src []byte) {
		inside := func(what string, start, end int32) {
			if start < 0 || start > end || int(end) > len(src) {
				t.Fatalf("%s is at %d to %d", what, start, end)
			}
		}
		for _, class := range Scan(src).Classes {
			if inside("a class", class.NameSpan.Start, class.NameSpan.End); string(src[class.NameSpan.Start:class.NameSpan.End]) != class.Name {
				t.Fatalf("%q is not at its span", class.Name)
			}
			for _, method := range class.Methods {
				inside("a method", method.Span.Start, method.Span.End)
			}
			for _, assignment := range class.Assignments {
				inside("a value", assignment.Value.Span.Start, assignment.Value.Span.End)
			}
		}
	})
}
