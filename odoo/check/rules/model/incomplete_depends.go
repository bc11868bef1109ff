package model

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/python/ast"
)

var _ = check.Register(&check.Rule{
	Code:     "incomplete-depends",
	Severity: check.Warning,
	Summary:  "A computed field is not computed again when something that it is made of changes.",
	Explanation: "A stored, read-only field goes stale if its value is made of a field that it does not depend on. " +
		"Only the plain case is judged: an editable number or date of the same record, in the very " +
		"expression that is assigned.\n\n" +
		"Odoo itself warns of three more: a field that depends on itself in other records without " +
		"`recursive=True`, a path through a field that cannot be searched, and a field with `precompute` that " +
		"depends on a stored one without.",
	Example: check.Example{
		File: "models/extension.py",
		Bad:  bookWith("api, fields, models", strings.Replace(sheets, `, "covers"`, "", 1)),
		Good: bookWith("api, fields, models", sheets),
	},
	Fix:   check.UnsafeFix,
	Field: checkDependencies,
})

const sheets = `    pages = fields.Integer()
    covers = fields.Integer()
    sheets = fields.Integer(compute="_compute_sheets", store=True)

    @api.depends("pages", "covers")
    def _compute_sheets(self):
        for book in self:
            book.sheets = book.pages // 2 + book.covers`

func checkDependencies(p *check.Pass, field *check.Field) {
	if !gives(field, "compute", "related") || !isFinal(p, field) || field.Class.Joined.Kind == index.Abstract {
		return
	}
	paths := field.Joined.Dependencies()
	for _, path := range paths {
		if reportPath(p, field, path) {
			break
		}
	}
	if method := ownMethod(p, field, field.Argument("compute").AsString()); method != nil {
		checkReads(p, field, method, paths)
	}
}

// reportPath follows a dependency as Odoo does when it loads the model.
func reportPath(p *check.Pass, field *check.Field, path string) bool {
	joined, owner := field.Joined, field.Class.Joined
	mustBeEarly := joined.Attribute("precompute").Truthy() && isStored(joined) && p.On(series.Precompute)
	var previous *orm.Field
	for name := range strings.SplitSeq(path, ".") {
		if owner == nil || owner.Field(name) == nil ||
			joined.Model.Kind == index.Transient && owner.Kind != index.Transient {
			break
		}
		step := owner.Field(name)
		isLate := mustBeEarly && step != joined && isStored(step) && step.IsPlain() &&
			facts.Lacks(step, "precompute") &&
			(step.IsGiven("compute") || step.IsGiven("related"))
		switch {
		case step == joined && previous != nil && facts.Lacks(joined, "recursive") && p.On(series.RecursionDeclared):
			p.Report(field.NameSpan, "%s depends on itself by %s, and does not say so", field.Name, path).
				Remedy("Add recursive=True.").
				UnsafeFix("Add recursive=True", addArgument(p, field, "recursive=True")...)
		case isLate:
			p.Report(placeOf(field, "precompute"), "%s cannot be precomputed, since %s is not", field.Name, name).
				Remedy("Remove precompute, or give it to " + name + " too.")
		case previous != nil && isUnsearchable(previous) && p.On(series.SearchableDependencies):
			p.Report(field.NameSpan, "%s depends on %s, but %s cannot be searched for the records to compute again",
				field.Name, path, previous.Name).
				Remedy("Store " + previous.Name + ", give it a search method, or end the dependency there.")
		default:
			mustBeEarly = mustBeEarly && step.Kind() != "many2one"
			previous, owner = step, p.Schema().Model(step.Comodel())
			continue
		}
		return true
	}
	return false
}

// isUnsearchable is only for a computed field, since the series differ on when a related one can be searched.
func isUnsearchable(field *orm.Field) bool {
	searchable, known := field.Searchable()
	return known && !searchable && field.Origin() == field
}

func checkReads(p *check.Pass, field *check.Field, method *ast.FunctionDef, paths []string) {
	joined, model := field.Joined, field.Class.Joined
	if !isStored(joined) || !isComputedOnly(joined) || model.Kind != index.Regular || !facts.Lacks(joined, "depends") {
		return
	}
	decorator := onlyDepends(model, method.Name.Name)
	if decorator == nil {
		return
	}
	known := reachedBy(model, paths)
	for _, read := range readsFor(method, field.Name) {
		source := model.Field(read.Attr.Name)
		if source == nil || known == nil || known[source.Name] || !isEditableQuantity(source) {
			continue
		}
		if p.First(field.Class.Name + "." + method.Name.Name + " " + source.Name) {
			last := decorator.Items[len(decorator.Items)-1]
			p.Report(read.Attr.Span, "%s is stored and made of %s, but does not depend on it", field.Name,
				source.Name).
				Remedy("Add it to @api.depends.").
				UnsafeFix("Depend on "+source.Name, fix.Insert(last.Span.End, ", "+quoted(p, source.Name, last)))
		}
	}
}

// onlyDepends is the api.depends of a method that overrides none, if it has one of nothing but strings.
func onlyDepends(model *orm.Model, name string) *python.Value {
	chain := model.Chain(name)
	if len(chain) != 1 || len(chain[0].Decorators) != 1 {
		return nil
	}
	decorator := &chain[0].Decorators[0]
	isOther := func(argument python.Value) bool { return argument.Kind != python.String }
	if decorator.Text != "api.depends" || len(decorator.Items) == 0 || slices.ContainsFunc(decorator.Items, isOther) {
		return nil
	}
	return decorator
}

// reachedBy holds every name on some paths, and on those of the computed fields that they start with. It is nil if a
// path starts with no field, which may be the misspelt one that is missing.
func reachedBy(model *orm.Model, paths []string) map[string]bool {
	const maxPaths = 200
	names := map[string]bool{}
	for i := 0; i < len(paths) && i < maxPaths; i++ {
		steps := strings.Split(paths[i], ".")
		first := model.Field(steps[0])
		if first == nil {
			return nil
		} else if !names[first.Name] {
			paths = append(slices.Clip(paths), first.Dependencies()...)
		}
		for _, step := range steps {
			names[step] = true
		}
	}
	return names
}

// readsFor lists each record.other in what a method assigns to record.field.
func readsFor(method *ast.FunctionDef, field string) (reads []*ast.Attribute) {
	ast.Walk(method, func(node ast.Node) bool {
		assignment, isAssignment := node.(*ast.Assign)
		if !isAssignment {
			return true
		}
		target, _ := assignment.Targets[0].(*ast.Attribute)
		if target == nil || target.Attr.Name != field {
			return false
		}
		record, _ := target.Value.(*ast.Name)
		ast.Walk(assignment.Value, func(part ast.Node) bool {
			if read, ok := part.(*ast.Attribute); ok && record != nil {
				if owner, ok := read.Value.(*ast.Name); ok && owner.ID == record.ID {
					reads = append(reads, read)
				}
			}
			_, isCall := part.(*ast.Call)
			return !isCall
		})
		return false
	})
	return reads
}

func isEditableQuantity(field *orm.Field) bool {
	isQuantity := slices.Contains([]string{"integer", "float", "monetary", "date", "datetime"}, field.Kind())
	return isQuantity && isStored(field) && field.IsPlain() && !field.IsGiven("compute") &&
		!field.IsGiven("related") &&
		!field.IsGiven("readonly")
}
