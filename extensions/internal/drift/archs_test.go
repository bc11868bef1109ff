package drift

import "testing"

func TestANamespaceMayMoveButNotChange(t *testing.T) {
	const source = `<data><t xmlns:a="urn:a"><a:b/></t></data>`
	for stored, want := range map[string]bool{
		`<data xmlns:a="urn:a"><t><a:b/></t></data>`: true,
		`<data xmlns:a="urn:b"><t><a:b/></t></data>`: false,
		`<data xmlns:a="urn:a"><t><a:c/></t></data>`: false,
	} {
		if sameMarkup(source, stored) != want {
			t.Errorf("%s: want %t", stored, want)
		}
	}
}
