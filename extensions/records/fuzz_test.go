package records

import "testing"

func FuzzDomain(f *testing.F) {
	f.Add(`['|', ('a.b', 'in', (1, -2.5, None)), ["c", "=", True]]`)
	f.Add(`[["a", "ilike", "\u00e9"]]`)
	f.Fuzz(func(t *testing.T, domain string) {
		if parsed, err := (filter{Domain: domain}).parse(); err == nil && !parsed.IsValid() {
			t.Fatalf("not JSON: %s", parsed)
		}
	})
}
