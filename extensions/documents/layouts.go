package documents

import (
	"fmt"
	"slices"
	"strings"

	"oduit-ls/odoo/docgen/addondoc"
	"oduit-ls/odoo/docgen/markdown"
	"oduit-ls/odoo/docgen/techdoc"
)

const blockPrefix = "arc42."

func blocksOf(d *addondoc.Dossier) (blocks []techdoc.Block) {
	for _, part := range addondoc.Parts {
		text, _ := d.Write(part)
		// A table that touches a marker is not one to every reader of Markdown.
		blocks = append(blocks, techdoc.NewBlock(blockPrefix+part.ID, "\n"+text))
	}
	return blocks
}

// under puts those of the blocks that have one of some ids, or all, under their titles.
func under(heading string, blocks []techdoc.Block, ids ...string) (paragraphs []string) {
	for _, part := range addondoc.Parts {
		at := slices.IndexFunc(blocks, func(block techdoc.Block) bool { return block.Name() == blockPrefix+part.ID })
		if at >= 0 && (ids == nil || slices.Contains(ids, part.ID)) {
			paragraphs = append(paragraphs, heading+" "+part.Title, blocks[at].String())
		}
	}
	return paragraphs
}

func document(title, module string, paragraphs ...string) string {
	return markdown.Paragraphs(append([]string{"# " + title + " of " + markdown.Text(module)}, paragraphs...)...) + "\n"
}

func evidenceText(module string, blocks []techdoc.Block, version int) string {
	header := fmt.Sprintf("<!--\n%s\nSchema: %s\nEvidence version: %d\nAll of this file is replaced when it is generated again. Write in architecture.md.\n-->", techdoc.Stamp, techdoc.Evidence.Schema, version)
	return document("Facts", module, append([]string{header}, under("###", blocks)...)...)
}

// copied are the blocks of which a report has snapshots.
var copied = strings.Fields("addon_overview manifest_dependencies constraints technical_context model_layer routes recommended_tests risks")

func snapshotsOf(evidence []techdoc.Block, path string, version int) (snapshots []techdoc.Block) {
	for _, block := range evidence {
		snapshots = append(snapshots, block.Copy(path, version))
	}
	return snapshots
}

var reportSections = []string{"Narrative Summary", "Evidence Snapshots", "Analysis and Decisions", "Links"}

func reportText(module string, snapshots []techdoc.Block) string {
	contents := [][]string{
		{"TODO: Say what the addon is for, and who uses it."},
		under("###", snapshots, copied...),
		{"TODO: Say why it is built this way, and what else was considered."},
		{"- [All the generated facts](architecture.evidence.md)"},
	}
	paragraphs := []string{"<!-- This file is yours. Leave the marked blocks to technical-doc-refresh, which changes nothing else. -->"}
	for i, title := range reportSections {
		paragraphs = append(append(paragraphs, fmt.Sprintf("## %d. %s", i+1, title)), contents[i]...)
	}
	return document("Architecture", module, paragraphs...)
}

// arc42 has that template's sections, with what only people can write, and the blocks of each.
var arc42 = []struct{ title, todo, blocks string }{
	{"Introduction and Goals", "Say what the addon is for, and who uses it.", "manifest_summary addon_overview"},
	{"Architecture Constraints", "", "constraints"},
	{"Context and Scope", "", "manifest_dependencies technical_context"},
	{"Solution Strategy", "", "solution_strategy_evidence"},
	{"Building Block View", "", "model_layer xml_records file_categories"},
	{"Runtime View", "", "routes"},
	{"Deployment View", "", "deployment_aspects"},
	{"Cross-cutting Concepts", "", "quality_goals security_files"},
	{"Architecture Decisions", "Say why it is built this way, and what else was considered.", ""},
	{"Quality Requirements", "", "recommended_tests quality_tree quality_scenarios"},
	{"Risks and Technical Debt", "", "risks"},
	{"Glossary", "", "glossary"},
}

func legacyText(module string, blocks []techdoc.Block) string {
	paragraphs := []string{"<!-- " + techdoc.Stamp + " Write outside the marked blocks: technical-doc-refresh changes only those. -->"}
	for i, section := range arc42 {
		if paragraphs = append(paragraphs, fmt.Sprintf("## %d. %s", i+1, section.title)); section.todo != "" {
			paragraphs = append(paragraphs, "TODO: "+section.todo)
		}
		if ids := strings.Fields(section.blocks); len(ids) == 1 {
			paragraphs = append(paragraphs, under("", blocks, ids...)[1])
		} else if len(ids) > 1 {
			paragraphs = append(paragraphs, under("###", blocks, ids...)...)
		}
	}
	appendix := slices.DeleteFunc(slices.Clone(blocks), func(block techdoc.Block) bool { return !strings.HasPrefix(block.ID, blockPrefix+"appendix_") })
	return document("Architecture", module, slices.Concat(paragraphs, []string{"## Appendix"}, under("###", appendix))...)
}
