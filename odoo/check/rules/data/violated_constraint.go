package data

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/index/datafile"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/syntax/sql/constraint"
)

var _ = check.Register(&check.Rule{
	Code:     "violated-constraint",
	Severity: check.Error,
	Summary:  "A record breaks a constraint of its model.",
	Explanation: "The rule reads the model's SQL constraints. It reports two new records of the addon with the same " +
		"values for a `UNIQUE`, and a new record for which a `CHECK` is false, such as a record rule with no " +
		"permission. It works out comparisons, `IN`, `IS NULL`, `AND`, `OR` and `NOT`, on the values that are " +
		"written out and on plain defaults.\n\n" +
		"Of the constraints in Python it knows those of Odoo's technical models: a rule on `ir.rule` itself, the " +
		"`path` of an action, and a paper format that has both a format and a size. A sequence whose prefix or " +
		"suffix has an unknown placeholder fails when it gives its first number.",
	Example: check.Example{
		File: "views/views.xml",
		Bad: `<odoo>
    <record id="days" model="ir.config_parameter"><field name="key">library.days</field></record>
    <record id="fine" model="ir.config_parameter"><field name="key">library.days</field></record>
</odoo>
`,
		Good: `<odoo>
    <record id="days" model="ir.config_parameter"><field name="key">library.days</field></record>
    <record id="fine" model="ir.config_parameter"><field name="key">library.fine</field></record>
</odoo>
`,
	},
	Fix:  check.UnsafeFix,
	File: eachEntry(checkConstraints),
})

// tableConstraint is a constraint in SQL that could be read.
type tableConstraint struct {
	*constraint.Constraint
	model    *orm.Model
	declared orm.Constraint
}

var constraintsOf = check.PerKey(func(p *check.Pass, model *orm.Model) (found []*tableConstraint) {
	if model.Table() == "" || model.Name == "ir.ui.view" {
		return nil
	}
	// One that cannot be read may replace one that can.
	all, complete := model.Constraints(p.Series())
	for _, declared := range all {
		if read := constraint.Read(declared.Definition); read != nil && complete {
			found = append(found, &tableConstraint{read, model, declared})
		}
	}
	return found
})

func checkConstraints(p *check.Pass, e *entry) {
	checkTechnicalRecord(p, e)
	if !e.creates || e.doubtful {
		return
	}
	for _, c := range constraintsOf(p, e.model) {
		remedy := cmp.Or(strings.Join(strings.Fields(c.declared.Message), " "), "Change a value.")
		if c.Unique == nil {
			// The model's code is read only if the constraint seems broken without it.
			if c.Refuses(e.row(p, false)) && c.Refuses(e.row(p, true)) && e.isNew(p) {
				p.Report(e.at, "this record breaks the constraint %s of %s: %.160s", c.declared.Key, e.model.Name,
					strings.Join(strings.Fields(c.declared.Definition), " ")).Remedy(remedy)
			}
		} else if first, twice := earlierTwins(p, c)[e]; twice {
			p.Report(e.at, "%s must be unique in %s, and the record in %s has the same",
				strings.Join(c.Unique, " with "), e.model.Name, first).Remedy(remedy)
		}
	}
}

// row gives the values of the columns of a new record. If it is careful, it knows none that the model's code may set.
func (e *entry) row(p *check.Pass, careful bool) constraint.Row {
	return func(column string) constraint.Value {
		field := e.model.Field(column)
		if field == nil || field.Delegate != nil || len(field.Definitions) == 0 || !field.IsPlain() ||
			field.IsGiven("compute") || field.IsGiven("related") || field.IsGiven("company_dependent") ||
			slices.Contains(demandsOf(p, e.model).parents, field) || careful && maySupply(p, field, e.has) {
			return constraint.Value{}
		}
		if column == e.linked {
			return constraint.Value{Kind: constraint.Other}
		} else if v := e.get(column); v != nil {
			return columnValue(p, field, v.value)
		} else if careful && facts.HasDefaultInData(p, field) {
			return constraint.Value{}
		}
		switch fallback := field.Attribute("default"); fallback.Kind {
		case python.Absent:
			if field.Kind() != "boolean" && column != "sequence" {
				return constraint.Value{Kind: constraint.Null}
			}
		case python.True, python.False:
			return columnValue(p, field, value{form: aBoolean, text: pythonBoolean(fallback.Truthy())})
		case python.Number:
			return columnValue(p, field, value{form: aWhole, text: fallback.Text})
		case python.String:
			return columnValue(p, field, value{form: aText, text: fallback.Text})
		}
		return constraint.Value{}
	}
}

func columnValue(p *check.Pass, field *orm.Field, v value) constraint.Value {
	number, err := strconv.ParseFloat(strings.TrimSpace(v.text), 64)
	switch kind := field.Kind(); {
	case v.form == unknown:
	case kind == "boolean" && v.form == aText && v.code == nil:
		return constraint.Truth(facts.IsOn(v.text))
	case kind == "boolean" && (v.form == aBoolean || v.form == aWhole):
		return constraint.Truth(!v.isFalsy())
	case kind == "integer" || kind == "float":
		if err == nil && v.form != aRecord && (kind == "float" || v.form != aFraction) {
			return constraint.Value{Kind: constraint.Number, Number: number}
		}
	case kind == "boolean" || kind == "monetary":
	case v.isNothing():
		return constraint.Value{Kind: constraint.Null}
	case kind == "many2one" && v.form == aRecord && v.text != "":
		return constraint.Value{Kind: constraint.Other, Text: index.Qualify(p.Addon.Name, v.text)}
	case v.form != aText || v.text == "":
	case kind == "char" || kind == "text" || kind == "selection":
		return constraint.Value{Kind: constraint.Text, Text: v.text}
	case kind == "date" || kind == "datetime":
		return constraint.Value{Kind: constraint.Other, Text: v.text}
	}
	return constraint.Value{}
}

// keyOf words the values that a new record has for a unique key. It is empty if one is NULL or not known.
func (e *entry) keyOf(p *check.Pass, columns []string, careful bool) (key string) {
	row := e.row(p, careful)
	for _, column := range columns {
		v := row(column)
		if v.Kind == constraint.Unknown || v.Kind == constraint.Null || v.Kind == constraint.Other && v.Text == "" {
			return ""
		}
		key += v.Text + "\x00" + strconv.FormatFloat(v.Number, 'g', -1, 64) + "\x00"
	}
	return key
}

// earlierTwins maps each new record of the addon that repeats the key of an earlier one to the place of that one.
var earlierTwins = check.PerKey(func(p *check.Pass, c *tableConstraint) map[*entry]string {
	type placed struct {
		*entry
		file *dataFile
	}
	twins, byKey := map[*entry]string{}, map[string]placed{}
	for _, listed := range p.Addon.Data().Files {
		if !slices.ContainsFunc(listed.Records, func(r datafile.Record) bool { return r.Model == c.model.Name }) {
			continue
		}
		file := dataFileAt(p, listed.Path)
		if file.deletes[c.model.Name] {
			return twins // The key may be free again.
		}
		for _, e := range file.entries {
			// A record that is declared again may get another key.
			if e.model != c.model || !e.creates || e.doubtful || len(p.Declarations(p.Addon)[e.id]) > 1 {
				continue
			}
			key := e.keyOf(p, c.Unique, false)
			if first, taken := byKey[key]; !taken {
				byKey[key] = placed{e, file}
			} else if key != "" && e.keyOf(p, c.Unique, true) == key && first.keyOf(p, c.Unique, true) == key &&
				e.isNew(p) {
				twins[e] = fmt.Sprintf("%s:%d", first.file.Relative, first.file.Line(first.at.Start))
			}
		}
	}
	return twins
})
