package addondoc

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"oduit-ls/odoo/docgen/diagram"
	"oduit-ls/odoo/docgen/markdown"
	"oduit-ls/odoo/docgen/techdoc"
	"oduit-ls/odoo/project/manifest"
)

func (d *Dossier) summary() string {
	m := d.addon.Manifest()
	var facts list
	facts.add("Name", markdown.Text(cmp.Or(m.Name, d.addon.Name)))
	facts.add("Version", markdown.Text(m.Version))
	facts.add("Category", markdown.Text(m.Category))
	facts.add("Author", markdown.Text(m.Author))
	facts.add("Licence", markdown.Text(m.License))
	return markdown.Paragraphs(markdown.Text(m.Summary), facts.String())
}

func (d *Dossier) requirements() string {
	m := d.addon.Manifest()
	var facts list
	facts.add("Python libraries", markdown.Codes(manifest.Texts(m.Libraries)))
	facts.add("Programs", markdown.Codes(manifest.Texts(m.Programs)))
	facts.add("Cannot be installed with", markdown.Codes(manifest.Texts(m.Excludes)))
	facts.add("For the countries", markdown.Codes(manifest.Texts(m.Countries)))
	if triggers := manifest.Texts(m.Triggers); m.AutoInstall && len(triggers) > 0 {
		facts.add("Installs by itself with", markdown.Codes(triggers))
	} else if m.AutoInstall {
		facts.add("", "It installs by itself once its dependencies are there.")
	}
	if !m.Installable {
		facts.add("", "It is marked as not installable.")
	}
	return facts.String()
}

// DependencyDiagram is Mermaid.
func (d *Dossier) DependencyDiagram() string {
	requires := func(name string) []string {
		if name == d.addon.Name {
			return unique(d.addon.Manifest().Requires(name))
		}
		return unique(d.Graph().Requires(name))
	}
	// A line that follows from the others only hides them.
	needed := func(name string) []string {
		all := requires(name)
		return slices.DeleteFunc(slices.Clone(all), func(required string) bool {
			return name != d.addon.Name && slices.ContainsFunc(all, func(other string) bool { return other != required && d.Closure(other)[required] })
		})
	}
	missing := slices.DeleteFunc(d.Graph().Missing(d.Set), func(name string) bool { return name == d.addon.Name })
	return diagram.Graph{Nodes: slices.Sorted(maps.Keys(d.Set)), Requires: needed, Missing: missing}.Mermaid()
}

func (d *Dossier) dependencies() string {
	table := markdown.NewTable("Addon", "Name", "Summary")
	for _, name := range d.addon.Manifest().Requires(d.addon.Name) {
		if other := d.Addon(name); other != nil {
			table.Add(markdown.Code(name), markdown.Text(other.Manifest().Name), markdown.Text(other.Manifest().Summary))
		} else {
			table.Add(markdown.Code(name), "", "Not in this project.")
		}
	}
	if table.String() == "" {
		return ""
	}
	return markdown.Paragraphs(table.String(), markdown.Fenced("mermaid", d.DependencyDiagram()))
}

func (d *Dossier) deployment() string {
	m := d.addon.Manifest()
	var facts list
	for _, hook := range []string{"pre_init_hook", "post_init_hook", "uninstall_hook", "post_load"} {
		facts.add(markdown.Code(hook), markdown.Code(m.Value.Get(hook).AsString()))
	}
	var versions, languages, bundles []string
	for _, file := range d.files {
		if parts := strings.Split(file, "/"); len(parts) == 3 && (parts[0] == "migrations" || parts[0] == "upgrades") {
			versions = append(versions, parts[1])
		} else if techdoc.Category(file) == "i18n" {
			languages = append(languages, strings.TrimSuffix(path.Base(file), path.Ext(file)))
		}
	}
	for pair := range slices.Chunk(m.Value.Get("assets").Items, 2) {
		bundles = append(bundles, pair[0].AsString())
	}
	facts.add("Migrations", markdown.Codes(unique(versions)))
	facts.add("Adds to the asset bundles", markdown.Codes(unique(bundles)))
	facts.add("Translations", markdown.Text(strings.Join(unique(languages), ", ")))
	crons := markdown.NewTable("Id", "Every", "Runs", "Where")
	for _, cron := range d.recordsOf("ir.cron") {
		crons.Add(cron.id(), markdown.Text(cron.values["interval_number"]+" "+cron.values["interval_type"]), markdown.Code(shortened(cron.values["code"])), d.where(cron.Path, cron.Line))
	}
	return markdown.Paragraphs(facts.String(), titled("Scheduled actions", crons))
}

// Counts has the keys of a sidecar's evidence_counts.
func (d *Dossier) Counts() map[string]int {
	categories := d.categories()
	counts := map[string]int{
		"models": len(d.ModelNames()), "xml_records": 0, "routes": len(d.routes), "security_files": categories["security"],
		"migration_files": categories["migration"], "recommended_tests": 0, "todo_markers": 0, "warnings": len(d.Problems()), "remediation": len(d.problems),
	}
	for _, r := range d.records {
		if strings.EqualFold(path.Ext(r.Path), ".xml") {
			counts["xml_records"]++
		}
	}
	for _, test := range d.testCases() {
		counts["recommended_tests"] += len(test.Tests)
	}
	for _, found := range d.marks {
		if found.kind == unfinished {
			counts["todo_markers"]++
		}
	}
	return counts
}

func (d *Dossier) categories() map[string]int {
	counts := map[string]int{}
	for _, file := range d.files {
		counts[techdoc.Category(file)]++
	}
	return counts
}

func tableOfCounts(heading string, counts map[string]int) string {
	table := markdown.NewTable(heading, "Count")
	for _, key := range slices.Sorted(maps.Keys(counts)) {
		if counts[key] > 0 {
			table.Add(strings.ReplaceAll(key, "_", " "), fmt.Sprint(counts[key]))
		}
	}
	return table.String()
}

func (d *Dossier) countTable() string {
	return cmp.Or(tableOfCounts("What", d.Counts()), "There is nothing to count.")
}

func (d *Dossier) fileTable() string { return tableOfCounts("Kind of file", d.categories()) }
