package spelling

import (
	"strings"
	"testing"
)

func TestClosest(t *testing.T) {
	known := []string{"res.partner.bank", "res.partner", "res.partner", "sale", "sales", "salt", "pale", "web"}
	for name, want := range map[string]string{
		"res.partnre": "res.partner",
		"RES_PARTNER": "res.partner res.partner.bank",
		"partner":     "res.partner res.partner.bank",
		"res.partner": "res.partner.bank",
		"Sale":        "sale pale sales",
		"wbe":         "web",
		"res":         "",
		"":            "",

		strings.Repeat("a", maxSuggestedLength+1): "",
	} {
		if got := strings.Join(Closest(name, known), " "); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
