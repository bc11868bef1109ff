package owl

import (
	"testing"

	"oduit-ls/odoo/syntax/xml"
)

func FuzzFaults(f *testing.F) {
	f.Add("<t><A b.bind='c' t-on-d.stop='() => e(`${f or g}`)'/><p t-else='' t-attf-h='{{ i }}'/></t>")
	f.Fuzz(func(t *testing.T, src string) {
		for _, template := range xml.Parse([]byte(src)).Top.Children {
			for _, fault := range Faults(template, Dialect{}) {
				if fault.Attr == nil || fault.Message == "" {
					t.Errorf("a fault lacks its place or its message: %+v", fault)
				}
			}
		}
	})
}
