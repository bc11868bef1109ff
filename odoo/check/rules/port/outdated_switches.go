package port

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/text"
)

// This file ports what asks for a switch that is gone: a flag of a record, or the group behind a setting.

// featureWords start the names of the flags whose feature is always there once they are gone.
var featureWords = []string{"allow", "show", "use", "display", "enable"}

// withoutFlag writes a constant where the condition of a view reads a flag that has no successor.
func withoutFlag(p *check.Pass, ref *refs.Reference, model string) []edit.Edit {
	if ref.Use != refs.Condition || !facts.Finder(p).WasFlag(model, ref.Name) {
		return nil
	}
	at, before := ref.Span, p.File.Written(text.Span{Start: max(0, ref.Span.Start-int32(len("parent."))), End: ref.Span.Start})
	if before == "parent." {
		at.Start -= int32(len(before))
	} else if strings.ContainsAny(before[len(before)-1:], `.'`) {
		return nil // It is a step of a path, or in a domain.
	}
	firstWord, _, _ := strings.Cut(ref.Name, "_")
	return []edit.Edit{fix.Replace(at, map[bool]string{true: "True", false: "False"}[slices.Contains(featureWords, firstWord)])}
}

// withoutSettingGroup shows to all what a setting has shown. A group that gave rights is left, since that would widen them.
func withoutSettingGroup(p *check.Pass, ref *refs.Reference) []edit.Edit {
	node := elementAt(p, ref.Span)
	if node == nil || node.Get("groups") != ref.Name || !facts.Finder(p).WasSetting(ref.Name) {
		return nil
	}
	return []edit.Edit{fix.RemoveAttribute(p.File.Source(), node.Attr("groups"))}
}
