package addondoc

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"oduit-ls/odoo/docgen/diagram"
	"oduit-ls/odoo/docgen/markdown"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/syntax/python"
)

// ModelNames lists those that the addon declares, then those that it extends.
func (d *Dossier) ModelNames() []string {
	declared, extended := d.declaredAndExtended()
	return append(declared, extended...)
}

// Shown is ModelNames within the limit.
func (d *Dossier) Shown() []string { return cut(d.ModelNames(), d.limits.Models) }

func cut[T any](items []T, limit int) []T { return items[:min(len(items), cmp.Or(limit, len(items)))] }

func (d *Dossier) declaredAndExtended() (declared, extended []string) {
	for _, class := range d.classes {
		if class.Extends {
			extended = append(extended, class.Model)
		} else if class.Model != "" {
			declared = append(declared, class.Model)
		}
	}
	return unique(declared), slices.DeleteFunc(unique(extended), func(name string) bool { return slices.Contains(declared, name) })
}

func (d *Dossier) overview() string {
	declared, extended := d.declaredAndExtended()
	fields := 0
	for _, class := range d.classes {
		fields += len(class.Fields)
	}
	views := d.recordsOf("ir.ui.view")
	inheriting := len(slices.DeleteFunc(slices.Clone(views), func(view record) bool { return view.View == nil || view.View.InheritID == "" }))
	text := fmt.Sprintf("%s declares %s and extends %d, with %s in all. It adds %s and changes %d. It has %s and %s.", markdown.Code(d.addon.Name),
		counted(len(declared), "model"), len(extended), counted(fields, "field"), counted(len(views)-inheriting, "view"), inheriting,
		counted(len(d.routes), "route"), counted(d.Counts()["recommended_tests"], "test"))
	if len(d.ModelNames()) == 0 {
		return text
	}
	return markdown.Paragraphs(text, markdown.Fenced("mermaid", d.ModelDiagram(d.Shown())), "A box is a model of this addon, and a rounded one another's. A dotted line is inheritance.")
}

// maxLinks keeps a diagram readable, and well within what Mermaid draws.
const maxLinks = 60

// ModelDiagram is Mermaid: some models, and those that their classes here lead to.
func (d *Dossier) ModelDiagram(models []string) string {
	declared, _ := d.declaredAndExtended()
	var out strings.Builder
	out.WriteString("flowchart LR\n")
	numbers, drawn := map[string]int{}, map[[2]string]bool{}
	node := func(model string) int {
		if _, known := numbers[model]; !known {
			numbers[model] = len(numbers)
			shape := `    m%d("%s")` + "\n"
			if slices.Contains(declared, model) {
				shape = `    m%d["%s"]` + "\n"
			}
			fmt.Fprintf(&out, shape, numbers[model], diagram.MermaidText(model))
		}
		return numbers[model]
	}
	for _, model := range cut(models, maxLinks) {
		node(model)
	}
	left := 0
	// Links among the addon's own models go first.
	for _, inward := range []bool{true, false} {
		link := func(from, arrow, to string) {
			if to == "" || from == to || slices.Contains(declared, to) != inward || drawn[[2]string{from, to}] {
				return
			} else if drawn[[2]string{from, to}] = true; len(drawn) > maxLinks {
				left++
				return
			}
			fmt.Fprintf(&out, "    m%d %s m%d\n", node(from), arrow, node(to))
		}
		for _, class := range d.classes {
			if !slices.Contains(models, class.Model) {
				continue
			}
			for _, parent := range slices.Concat(class.Inherit, class.Delegates) {
				link(class.Model, "-.->", parent)
			}
			for _, field := range class.Fields {
				link(class.Model, `-->|"`+diagram.MermaidText(field.Name)+`"|`, field.Comodel)
			}
		}
	}
	if left > 0 {
		fmt.Fprintf(&out, "    more>\"and %s\"]\n", counted(left, "more link"))
	}
	return out.String()
}

func (d *Dossier) declarer(model string) string {
	if declarations := d.Schema().Declarations(model); len(declarations) > 0 {
		return declarations[0].Addon
	}
	return ""
}

func (d *Dossier) context() string {
	declared, extended := d.declaredAndExtended()
	uses := map[string][]string{}
	for _, model := range extended {
		uses[model] = []string{"extended"}
	}
	for _, class := range d.classes {
		for _, parent := range slices.Concat(class.Inherit, class.Delegates) {
			if parent != class.Model {
				uses[parent] = append(uses[parent], "inherited by "+markdown.Code(class.Model))
			}
		}
		for _, field := range class.Fields {
			uses[field.Comodel] = append(uses[field.Comodel], markdown.Code(class.Model+"."+field.Name))
		}
	}
	table := markdown.NewTable("Model", "From", "Use")
	for _, model := range slices.Sorted(maps.Keys(uses)) {
		if model != "" && !slices.Contains(declared, model) {
			table.Add(markdown.Code(model), markdown.Code(d.declarer(model)), strings.Join(uses[model], ", "))
		}
	}
	return table.String()
}

func (d *Dossier) models() string {
	var parts []string
	for _, name := range d.Shown() {
		parts = append(parts, "#### "+markdown.Code(name), d.Model(name))
	}
	if more := len(d.ModelNames()) - len(d.Shown()); more > 0 {
		parts = append(parts, fmt.Sprintf("Left out: %s.", counted(more, "more model")))
	}
	return markdown.Paragraphs(parts...)
}

func setting(class *index.Class, name string) python.Value {
	for _, assignment := range slices.Backward(class.Assignments) {
		if assignment.Name == name {
			return assignment.Value
		}
	}
	return python.Value{}
}

// Model describes what the addon's classes give to one.
func (d *Dossier) Model(name string) string {
	var sentences, methods []string
	var fields []*index.Field
	for _, class := range d.classes {
		if class.Model != name {
			continue
		}
		verb := "Declared"
		if class.Extends {
			verb = "Extended"
		} else if class.Kind != index.Regular {
			verb = "Declared as " + string(class.Kind)
		}
		sentence := verb + " in " + d.where(class.Path, class.Lines.First)
		if parents := slices.DeleteFunc(slices.Concat(class.Inherit, class.Delegates), func(parent string) bool { return parent == name }); len(parents) > 0 {
			sentence += ", inheriting " + markdown.Codes(parents)
		}
		sentences, fields = append(sentences, sentence+"."), append(fields, class.Fields...)
		for _, method := range class.Methods {
			if method.Name[0] != '_' {
				methods = append(methods, method.Name)
			}
		}
	}
	table, shown := markdown.NewTable("Field", "Type", "Label", "Notes", "Help"), cut(fields, d.limits.Fields)
	for _, field := range shown {
		table.Add(markdown.Code(field.Name), strings.TrimSpace(markdown.Text(field.Type)+" "+markdown.Code(field.Comodel)),
			markdown.Text(field.Attribute("string").AsString()), d.notesOn(name, field), markdown.Text(field.Attribute("help").AsString()))
	}
	var after list
	if len(shown) < len(fields) {
		after.add("Left out", counted(len(fields)-len(shown), "more field"))
	}
	after.add("Public methods", markdown.Codes(unique(methods)))
	return markdown.Paragraphs(strings.Join(sentences, " "), table.String(), after.String(), d.More[name])
}

func (d *Dossier) notesOn(model string, field *index.Field) string {
	var notes, values []string
	if whole := d.Schema().Model(model); whole != nil && whole.Field(field.Name) != nil && len(whole.Field(field.Name).Definitions) > 0 {
		if definitions := whole.Field(field.Name).Definitions; definitions[len(definitions)-1].Class.Addon != d.addon.Name {
			notes = append(notes, "changes that of "+markdown.Code(definitions[len(definitions)-1].Class.Addon))
		}
	}
	for _, key := range []string{"related", "compute", "groups"} {
		if value := field.Attribute(key).AsString(); value != "" {
			notes = append(notes, key+" "+markdown.Code(value))
		}
	}
	for _, key := range []string{"required", "store", "index", "translate", "company_dependent", "tracking"} {
		if field.Attribute(key).Truthy() {
			notes = append(notes, markdown.Text(key))
		}
	}
	for _, pair := range slices.Concat(field.Attribute("selection").Items, field.Attribute("selection_add").Items) {
		if pair.IsSequence() && len(pair.Items) == 2 && pair.Items[0].AsString() != "" {
			values = append(values, pair.Items[0].Text)
		}
	}
	const mostValues = 12
	if len(values) > mostValues {
		notes = append(notes, counted(len(values), "value"))
	} else if values != nil {
		notes = append(notes, "values "+markdown.Codes(values))
	}
	return strings.Join(notes, "; ")
}

func (d *Dossier) overrides() string {
	table := markdown.NewTable("Model", "Method", "Overrides", "Calls super", "Where", "Purpose")
	for _, class := range d.classes {
		model := d.Schema().Model(class.Model)
		for i := 0; model != nil && i < len(class.Methods); i++ {
			method := orm.Method{Function: &class.Methods[i]}
			var overridden []string
			for _, other := range model.Chain(method.Function.Name) {
				if other.Addon != d.addon.Name {
					overridden = append(overridden, cmp.Or(other.Addon, "odoo"))
				}
			}
			if src := d.source(class.Path); overridden != nil {
				table.Add(markdown.Code(class.Model), markdown.Code(method.Function.Name), markdown.Codes(slices.Compact(overridden)),
					map[bool]string{true: "yes", false: "**no**"}[method.CallsSuper(src)], d.where(class.Path, method.Function.Lines.First), purpose(src, method.Function))
			}
		}
	}
	return table.String()
}

func (d *Dossier) invariants() string {
	table := markdown.NewTable("Model", "Rule", "About", "Message or purpose", "Where")
	for _, class := range d.classes {
		add := func(name, about, message string, line int) {
			table.Add(markdown.Code(class.Model), markdown.Code(name), about, message, d.where(class.Path, line))
		}
		for _, assignment := range class.Assignments {
			if value := assignment.Value; value.Kind == python.Call && (value.Text == "models.Constraint" || value.Text == "models.UniqueIndex") {
				add(assignment.Name, markdown.Code(value.Argument("definition", 0).AsString()), markdown.Text(value.Argument("message", 1).AsString()), assignment.Lines.First)
			}
			for _, rule := range assignment.Value.Items {
				if assignment.Name == "_sql_constraints" && len(rule.Items) == 3 {
					add(rule.Items[0].AsString(), markdown.Code(rule.Items[1].AsString()), markdown.Text(rule.Items[2].AsString()), assignment.Lines.First)
				}
			}
		}
		for _, method := range class.Methods {
			for _, decorator := range method.Decorators {
				if decorator.Text == "api.constrains" || decorator.Text == "api.ondelete" {
					add(method.Name, cmp.Or(markdown.Codes(stringsIn(decorator)), markdown.Code(decorator.Text)), purpose(d.source(class.Path), &method), method.Lines.First)
				}
			}
		}
	}
	return table.String()
}

func (d *Dossier) glossary() string {
	table := markdown.NewTable("Model", "Meaning")
	for _, class := range d.classes {
		if !class.Extends && class.Model != "" {
			table.Add(markdown.Code(class.Model), markdown.Text(setting(class, "_description").AsString()))
		}
	}
	return table.String()
}
