package model

import (
	"bytes"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/support/spelling"
	"oduit-ls/odoo/syntax/python"
)

var _ = check.Register(&check.Rule{
	Code:     "misspelt-setting",
	Severity: check.Warning,
	Summary:  "An attribute of a model's class is nearly one of Odoo's, such as `_oder` for `_order`.",
	Explanation: "Odoo passes over an attribute that it does not know. One counts as a slip if it is a keystroke or " +
		"two from one of Odoo's that the class does not set, no other class of the model has it, and nothing " +
		"else in the file names it.",
	Example: check.Example{
		File: "models/extension.py",
		Bad:  bookWith("models", `    _oder = "isbn"`),
		Good: bookWith("models", `    _order = "isbn"`),
	},
	Fix:   check.UnsafeFix,
	Class: checkSettingNames,
})

// settings are the attributes that addons set. Odoo's classes have more, which are not meant for them.
var settings = []string{
	"_name", "_inherit", "_inherits", "_description", "_order", "_rec_name", "_rec_names_search", "_table",
	"_table_query", "_auto", "_log_access", "_parent_name", "_parent_store", "_sql_constraints",
	"_check_company_auto", "_active_name", "_transient_max_hours", "_transient_max_count",
}

// slip is an attribute that is most likely meant for one of the settings.
type slip struct {
	*python.Assignment
	meant string
}

func (s slip) offer(report *check.Report) {
	report.Remedy(spelling.DidYouMean([]string{s.meant})).UnsafeFix("Write "+s.meant, fix.Replace(s.NameSpan, s.meant))
}

func checkSettingNames(p *check.Pass, class *check.Class) {
	isReplacement := !class.Extends && facts.Declaration(p, class.Model).Addon != class.Addon
	for _, found := range slipsIn(p, class) {
		// Where the slip decides which model the class is of, that is the problem.
		isNaming := found.meant == "_name" || found.meant == "_inherit"
		if !isNaming || !isReplacement && !isNameless(p, class) {
			found.offer(p.Report(found.NameSpan, "Odoo does not read %s", found.Name))
		}
	}
}

var slipsIn = check.PerVisit(func(p *check.Pass, class *check.Class) (slips []slip) {
	for i := range class.Assignments {
		given := &class.Assignments[i]
		if !isLiteral(given.Value) || slices.Contains(settings, given.Name) || given.Name == "_constraints" {
			continue
		}
		near := slices.DeleteFunc(spelling.Closest(given.Name, settings), func(setting string) bool {
			isFar := len(setting)-len(given.Name) > 1 || len(given.Name)-len(setting) > 1
			return isFar || class.Assignment(setting) != nil ||
				setting == "_inherits" && given.Value.Kind != python.Dict
		})
		if len(near) > 0 && given.Name != strings.ToUpper(given.Name) && !isUsed(p, class, given.Name) {
			slips = append(slips, slip{given, near[0]})
		}
	}
	return slips
})

// isUsed reports whether anything but its assignment knows an attribute.
func isUsed(p *check.Pass, class *check.Class, name string) bool {
	isInOtherClass := func(part *orm.Part) bool {
		isIt := func(other python.Assignment) bool { return other.Name == name }
		return part.Declared != class.Class && slices.ContainsFunc(part.Assignments, isIt)
	}
	return bytes.Contains(p.File.Source(), []byte("."+name)) || slices.ContainsFunc(class.Joined.Parts, isInOtherClass)
}
