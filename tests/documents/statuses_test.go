// Package documents_test tries addon-doc and the technical documentation, also beside oduit and Mermaid.
package documents_test

import (
	"os"
	"strings"
	"testing"

	"oduit-ls/tests/internal/drive"
)

const (
	report   = "custom/library/docs/architecture.md"
	sidecar  = "custom/library/docs/architecture.oduit.json"
	evidence = "custom/library/docs/architecture.evidence.md"
	book     = "custom/library/models/library_book.py"

	legacy  = "technical-doc library --allow-mutation"
	split   = "technical-report library --allow-mutation --generate-evidence"
	refresh = "technical-doc-refresh library --allow-mutation"
	accept  = "technical-doc-accept library --allow-mutation"
	renew   = "technical-evidence library --allow-mutation --force"
)

func examples(t *testing.T) *drive.Project {
	return drive.New(t, "-- .oduit.toml --\n[odoo_params]\naddons_path = 'custom'\n").WithExamples().WithoutDaemon()
}

func wantText(t *testing.T, p *drive.Project, name, want string) {
	t.Helper()
	if got := p.Read(name); got != want {
		t.Errorf("%s has changed:\n%.2000s", name, got)
	}
}

func wantStatus(p *drive.Project, status string, claims ...string) {
	p.T.Helper()
	p.Agent("technical-doc-check library --include-files").Get("data.status").Want(append(claims, "status = "+status)...)
}

func addField(p *drive.Project) (undo func()) {
	return p.Edit(book, "    isbn =", "    pages = fields.Integer()\n    isbn =")
}

func TestEveryStatusOfADocument(t *testing.T) {
	t.Parallel()
	p := examples(t)
	wantStatus(p, "missing")
	p.Agent("technical-doc library --no-dry-run").Want("operation = technical_doc_preview", "read_only = true", "data.would_write = "+report, "data.would_write_metadata = "+sidecar)
	wantStatus(p, "missing")
	p.Write(report, "Mine.\n")
	wantStatus(p, "untracked", "generated_by_oduit = false")
	p.Agent(legacy).Want("error_type = FileExistsError")
	wantText(t, p, report, "Mine.\n")
	p.Agent(legacy+" --force").Want("operation = write_technical_doc", "safety_level = controlled_source_mutation", "data.overwritten = true")
	wantStatus(p, "up_to_date")

	first := p.Read(report)
	p.Agent(legacy+" --force").Want("data.changed = false", "data.generation_count = 2")
	wantText(t, p, report, first)
	p.Edit(report, "TODO: Say what", "Books. TODO: Say what")
	wantStatus(p, "document_edited")
	p.Agent("technical-doc-accept library").Want("error_type = ConfirmationRequired")
	p.Agent(accept).Want("data.reviewed_by = manual", "data.status.status = up_to_date")

	addField(p)
	p.Write("custom/library/README.md", "")
	drive.Must(t, os.Remove(p.Path("custom/library/tests/test_book.py")))
	wantStatus(p, "generated_blocks_stale", "changed_files = [models/library_book.py]", "added_files = [README.md]", "removed_files = [tests/test_book.py]")
	p.Agent(accept).Want("error has source has changed")
	p.Edit(report, "Declared in", "My note. Declared in")
	wantStatus(p, "generated_blocks_edited", "edited_generated_blocks = [arc42.model_layer]")
	edited := p.Read(report)
	p.Agent(refresh).Want("error_type = ValidationError", "data.edited_blocks = [arc42.model_layer]")
	p.Agent("technical-doc-refresh library --force-edited-blocks --include-diff").Want("read_only = true", "data.diff has -My note.", "data.diff has +| `pages`")
	wantText(t, p, report, edited)
	p.Agent(refresh + " --force-edited-blocks").Want("data.metadata_summary.status = up_to_date")
	if text := p.Read(report); !strings.Contains(text, "Books. TODO") || !strings.Contains(text, "`pages`") {
		t.Error(text)
	}
	// A change that no block shows must not leave the document stale for good.
	p.Write("custom/library/README.md", "Other words.")
	p.Agent(refresh).Want("data.changed = false", "data.metadata_summary.status = up_to_date")

	drive.Must(t, os.Remove(p.Path(report)))
	wantStatus(p, "missing_document")
	p.Agent(split).Want("data.used_existing_evidence = false")
	p.Edit(book, "pages", "leaves")
	wantStatus(p, "source_changed")
	p.Edit(report, "TODO: Say what", "Books.")
	wantStatus(p, "source_and_document_changed")
	p.Agent(accept + " --force").Want("data.status.status = up_to_date")
	p.Write(sidecar, "{")
	wantStatus(p, "metadata_invalid")
	p.Agent("technical-doc-next").Want("data.next_module = library", "data.scanned_count = 4", "data.stale_count = 4")
}

func TestEveryStatusOfADiff(t *testing.T) {
	t.Parallel()
	p := examples(t)
	diff := func(status string, claims ...string) {
		t.Helper()
		p.Agent("technical-doc-diff library --include-diff").Get("data").Want(append(claims, "status = "+status)...)
	}
	diff("missing_report")
	p.Agent("technical-report library --allow-mutation").Want("error_type = MissingEvidenceError")
	p.Write(report, "")
	diff("missing_evidence")
	p.Agent(split + " --force")
	diff("up_to_date", "snapshot_count = 8", "entries.*.status lacks snapshot")
	first := p.Read(evidence)
	p.Agent(renew).Want("data.evidence_version = 1", "data.changed = false")
	wantText(t, p, evidence, first)

	p.Write(evidence, strings.ReplaceAll(strings.ReplaceAll(first, "| Field |", "| Field    |"), `"source_sha256":"sha256:`, `"source_sha256":"sha256:0`))
	diff("up_to_date", "entries.*.status has snapshot_stale_insignificant", "stale_count = 8")
	p.Agent("technical-doc-diff library --significant-only").Want("data.entries = []")
	p.Write(evidence, strings.Replace(first, `"id":"arc42.risks"`, `"id":"arc42.other"`, 1))
	diff("stale", "entries.*.status has current_block_missing")
	p.Write(evidence, strings.Replace(first, "<!-- oduit:generated:end -->", "", 1))
	diff("invalid")

	addField(p)
	p.Agent(renew).Want("data.evidence_version = 2")
	diff("stale", "entries.*.status has snapshot_stale", "entries.*.diff has +| `pages`")
	p.Edit(report, "TODO: Say what", "Books.")
	p.Agent(refresh).Want("data.updated_blocks = [arc42.addon_overview arc42.model_layer]", "data.metadata_summary.status = up_to_date")
	diff("up_to_date")
	undo := p.Edit(report, "Declared in", "Mine. Declared in")
	diff("edited_snapshots", "entries.*.status has snapshot_edited")
	p.Agent("technical-doc-check library").Want("data.status.status = generated_blocks_edited")
	undo()
	p.Edit(report, `{"block_id"`, `{block_id"`)
	diff("invalid", "entries.*.status = [marker_invalid]")
}

func TestWhatIsBrokenIsLeftAlone(t *testing.T) {
	t.Parallel()
	p := examples(t)
	p.Agent(legacy)
	addField(p)
	for status, damage := range map[string][][3]string{
		"marker_invalid": {
			{report, "<!-- oduit:generated:end -->", ""}, {report, `start {`, `start `}, {report, `} -->`, `}`},
			{report, "<!-- oduit:generated:start", "<!--"}, {report, `"id":"arc42.addon_overview"`, `"id":"arc42.glossary"`},
		},
		"metadata_invalid": {{sidecar, "{", "<<<<<<< HEAD\n{"}, {sidecar, "documentation.v1", "documentation.v2"}, {sidecar, `"source_snapshot"`, `"other"`}},
	} {
		for _, change := range damage {
			undo := p.Edit(change[0], change[1], change[2])
			text, json := p.Read(report), p.Read(sidecar)
			p.Agent(refresh + " --force-edited-blocks").Want("data.status = " + status)
			p.Agent(accept + " --force").Want("data.status = " + status)
			p.Agent("technical-doc-check library").Want("warnings has docs/architecture.")
			wantText(t, p, report, text)
			wantText(t, p, sidecar, json)
			undo()
		}
	}
}

func TestACheckoutWithCRLFIsNoEdit(t *testing.T) {
	t.Parallel()
	p := examples(t)
	p.Agent(legacy)
	for _, name := range []string{report, sidecar, book} {
		p.Write(name, "\ufeff"+strings.ReplaceAll(p.Read(name), "\n", "\r\n"))
	}
	wantStatus(p, "up_to_date")
	p.Agent(refresh).Want("data.changed = false")
	p.Edit(book, "isbn", "code")
	p.Agent(refresh).Want("data.updated_blocks = [arc42.model_layer]")
	if text := p.Read(report); strings.Count(text, "\n") != strings.Count(text, "\r\n") || !strings.HasPrefix(text, "\ufeff#") {
		t.Error("the refresh has not kept the file's form")
	}
	for _, name := range []string{report, book} {
		p.Write(name, strings.ReplaceAll(p.Read(name), "\r\n", "\n"))
	}
	wantStatus(p, "up_to_date")
}

func TestTargetsAndFaces(t *testing.T) {
	t.Parallel()
	p := examples(t).Unpack("-- vendor/library/__manifest__.py --\n{}\n-- vendor/theirs/__manifest__.py --\n{}\n-- loose/stray/__manifest__.py --\n{}\n")
	p.Write(".oduit.toml", "[odoo_params]\naddons_path = 'custom,vendor'\n")
	p.Agent(legacy).Want("error_type = AmbiguousTargetError", "data.candidate_addon_roots.# = 2")
	p.In("vendor").Agent("technical-evidence @" + book + " --allow-mutation").Want("data.evidence_path = " + evidence)
	p.Agent("technical-doc vendor/library --path vendor/.. --allow-mutation").Want("data.output_path = vendor/library/docs/architecture.md")
	p.Agent("technical-doc loose/stray").Want("success = true", "warnings has outside addons_path")
	p.Agent("technical-doc libary").Want("error_type = NotFoundError", "remediation has `library`")
	p.Agent("technical-doc-status --select-dir vendor --only-stale").Want("data.statuses.*.module = [theirs]", "data.statuses.0.changed_files = null")
	if told := p.Run("agent", "technical-doc", "theirs", "--progress"); !strings.Contains(told.Stderr, "reading the source of theirs") || p.Run("agent", "technical-doc", "theirs").Stderr != "" {
		t.Errorf("%+v", told)
	}

	p.Write(".oduit.toml", p.Read(".oduit.toml")+"[documentation]\nallowed_addon_dirs = ['custom']\n")
	p.Agent("technical-doc theirs --allow-mutation").Want("error_type = DocumentationTargetNotAllowedError", "data.allowed_addon_dirs = [custom]")
	p.Agent("technical-doc-next vendor").Want("error_type = DocumentationTargetNotAllowedError")
	p.Agent("technical-doc-status").Want("data.statuses.*.addon_root lacks vendor", "data.statuses.# = 4")

	write := drive.Object{"target": "library_loan", "allow_mutation": true, "force": true}
	p.Editor().Operate("technicalDoc", write).Want("data.created = true")
	agent := p.MCP()
	agent.Use("oduit_run", drive.Object{"operation": "technical-doc", "arguments": write}).Want("error_type = MutationForbidden")
	agent.Use("oduit_run", drive.Object{"operation": "technical-doc", "arguments": drive.Object{"target": "library_loan"}}).Want("data.preview has # Architecture of")
	agent.Use("oduit_mutate", drive.Object{"operation": "technical-doc", "arguments": write}).Want("data.generation_count = 2")
}
