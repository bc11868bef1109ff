package browser_test

import (
	"maps"
	"math"
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"strings"

	"oduit-ls/tests/internal/slips"
)

// candidates have a front end, and need little more than web. Each series has some of them.
var candidates = []string{
	// These are the community's.
	"date_range", "report_csv", "report_xml", "server_action_mass_edit", "web_calendar_slot_duration",
	"web_filter_header_button", "web_pivot_computed_measure", "web_timeline", "web_tree_dynamic_colored_field",
	"web_widget_numeric_step", "web_widget_one2many_tree_line_duplicate", "web_widget_x2many_2d_matrix",
	// These are Odoo's own.
	"auth_password_policy", "barcodes", "base_import", "google_address_autocomplete", "iap", "resource", "transifex",
	"uom", "web_hierarchy",
}

const manifest = "__manifest__.py"

// victim is the copy of a real addon.
type victim struct {
	name, folder string
	texts        slips.Files // the manifest, and the scripts and templates that may be damaged
	random       *rand.Rand

	// These are what the browser and check say of the undamaged addon.
	usualVerdict  verdict
	usualProblems []problem
}

func isFrontEndSource(file string) bool {
	return strings.HasPrefix(file, "static/src/") && slices.Contains([]string{".js", ".xml"}, path.Ext(file))
}

// weight has a large addon drawn more often than a small one, though not in proportion.
func (v *victim) weight() int {
	lines := 0
	for _, text := range v.texts {
		lines += strings.Count(text, "\n")
	}
	return int(math.Sqrt(float64(lines)))
}

var aroundAssets = regexp.MustCompile(`(?s)^(.*\n)([ \t]*['"]assets['"]\s*:\s*\{.*?\})(.*)$`)

// draw gives a slip in a script, in a template or in the assets of the manifest.
func (v *victim) draw() slips.Slip {
	parts := aroundAssets.FindStringSubmatch(v.texts[manifest])
	before, assets, after := parts[1], parts[2], parts[3]
	exposed := maps.Clone(v.texts)
	exposed[manifest] = assets
	for {
		s := slips.Draw(v.random, exposed)
		if s.File != manifest {
			return s
		}
		if s.Unit != "file" {
			s.Written[manifest] = before + s.Written[manifest] + after
			s.Line += strings.Count(before, "\n")
			return s
		}
	}
}
