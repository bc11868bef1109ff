package documents

import (
	"context"
	"slices"

	"oduit-ls/extensions/op"
	"oduit-ls/odoo/docgen/techdoc"
)

// DiffReport is technical-doc-diff.
var DiffReport = op.Define(op.Spec{
	Name: "technical-doc-diff", Type: "technical_evidence_diff", Safety: op.ReadOnly, Tier: op.Beta,
	Summary: "Compare the snapshots in an addon's report with its evidence file.",
	Example: "library --include-diff",
}, diffReport)

type diffInput struct {
	Target
	IncludeDiff     bool `json:"include_diff" jsonschema:"Give each difference as a unified diff."`
	SignificantOnly bool `json:"significant_only" jsonschema:"Leave out what is the same but for spacing."`
	Base
}

// Compared is the answer of technical-doc-diff.
type Compared struct {
	Located
	Report           string `json:"report_path"`
	Evidence         string `json:"evidence_path"`
	EvidenceMetadata string `json:"evidence_metadata_path"`
	techdoc.Comparison
}

var remediesOfDiff = map[string]string{
	"missing_report": "Run technical-report.", "missing_evidence": "Run technical-evidence.", "stale": "Run technical-doc-refresh, and see that the text still holds.",
	"edited_snapshots": "Move what people wrote out of the snapshots, then run technical-doc-refresh with --force-edited-blocks.",
}

func diffReport(_ context.Context, call *op.Call, input diffInput) (*Compared, error) {
	s, err := input.open(call, input.Base, false)
	if err != nil {
		return nil, err
	}
	c := techdoc.Compare(s.root)
	c.Entries = slices.DeleteFunc(c.Entries, func(entry techdoc.Entry) bool { return input.SignificantOnly && !entry.Significant })
	for i := range c.Entries {
		if c.Entries[i].Diff = s.Shorten(c.Entries[i].Diff, 2*len(c.Entries)); !input.IncludeDiff {
			c.Entries[i].Diff = ""
		}
	}
	if c.Fault != nil {
		s.Warn("%v", c.Fault)
	} else if remediesOfDiff[c.Status] != "" {
		s.Remedy("%s", remediesOfDiff[c.Status])
	}
	return &Compared{s.located(), s.file(techdoc.Report.Document), s.file(techdoc.Evidence.Document), s.file(techdoc.Evidence.Sidecar), c}, nil
}
