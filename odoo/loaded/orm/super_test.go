package orm

import (
	"testing"

	"oduit-ls/odoo/syntax/python"
)

func TestCallsSuper(t *testing.T) {
	for body, want := range map[string]bool{
		"return super().write(vals)":                                 true,
		"return super(A, self.sudo()).write(vals)":                   true,
		"return super().with_context(a=1).write(vals)":               true,
		"parent = super()\n  return parent.write(vals)":              true,
		"return f'{super().write(vals)}'":                            true,
		"for r in self:\n   super(A, r).write(vals)\n  x = (":        true,
		"return self.write(vals) # super().write(vals)":              false,
		"super().create(vals)\n  self.line_ids.write(vals)":          false,
		"created = super().create(vals)\n  return created.write({})": false,
		"'super().write(vals)'":                                      false,
	} {
		src := []byte("class A:\n def write(self, vals):\n  " + body + "\n def other(self): super().write({})\n")
		method := Method{Function: &python.Scan(src).Classes[0].Methods[0]}
		if got := method.CallsSuper(src); got != want {
			t.Errorf("%q: got %t", body, got)
		}
	}
}
