// Package facts works out what several rules need to know, each thing once and on first need. It reports nothing.
package facts

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/loaded/assets"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/refs"
)

// Fault is what is wrong with a name.
type Fault uint8

// The faults of a name.
const (
	NoFault        Fault = iota // the name is right, or the source does not decide it
	Unknown                     // no addon has it
	NotADependency              // only addons outside the dependencies have it
	DeadEnd                     // it follows a field that leads to no records
	WrongModel                  // it is a record of another model than is needed
	OnlyInDemo                  // it is a record of demo data, and this is not demo data
	TooEarly                    // it is a record that is loaded later
	NotInBundle                 // a file of the dependencies has it, and the page lacks that file
)

// Verdict is what there is to say of one reference.
type Verdict struct {
	Fault Fault
	// Tolerated is set if Odoo installs the addon all the same.
	Tolerated bool
	// Fails is set beside Tolerated if the code or the template raises an exception when it gets to the name.
	Fails bool
	// OnUse is set for a name in a field's definition that Odoo looks up only when the field is used.
	OnUse bool

	Providers []string          // for NotADependency, in load order
	Model     *orm.Model        // that lacks a field or a method
	Last      *orm.Field        // for DeadEnd, the field that the path should end with
	Record    scope.Declaration // for WrongModel, OnlyInDemo and TooEarly
	Expected  string            // for WrongModel, how the record's model should start
	Holder    *assets.File      // for NotInBundle, the file that has it
	Page      *assets.Page      // for NotInBundle; nil if no bundle at all holds that file
}

// Grade gives the report of a name the severity that the verdict calls for, and says what it stops.
func (v Verdict) Grade(p *check.Pass, ref *refs.Reference, report *check.Report) *check.Report {
	fails := v.Fails && !IsInDeadOverride(p, ref)
	return report.WarningIf(v.Tolerated && !fails).OnUseIf(ref.OnUse || v.OnUse || fails && !RunsAtInstall(p, ref.Span))
}

// isEvaluated reports whether a name is in a function, in the code of a record or in a template, where nothing asks
// for it first.
func isEvaluated(ref *refs.Reference) bool {
	isCode := ref.Use == refs.Python && !ref.Optional || ref.Use == refs.Template || ref.Use == refs.Script
	return ref.InBody && !ref.Guarded && isCode
}

// Judge gives the verdict on a reference of the pass's file.
var Judge = check.PerVisit(func(p *check.Pass, ref *refs.Reference) Verdict {
	switch {
	case ref.IsAttribute() && ref.Certainty == refs.Certain && ref.Name != "" && isEvaluated(ref):
		return judgeAttribute(p, ref)
	case !ref.MustExist():
	case ref.Kind.IsFrontEnd():
		return judgeFrontEnd(p, ref)
	case ref.Kind == refs.XMLID:
		return judgeXMLID(p, ref)
	case ref.Use == refs.Declaration:
	case ref.Kind == refs.Model:
		return judgeModel(p, ref)
	case ref.Kind == refs.Field || ref.Kind == refs.Method:
		return judgeMember(p, ref)
	}
	return Verdict{}
})

func judgeModel(p *check.Pass, ref *refs.Reference) Verdict {
	schema := p.Schema()
	if schema.Model(ref.Name) != nil || len(schema.Unnamed) > 0 || strings.HasPrefix(ref.Name, "x_") {
		return Verdict{}
	}
	inCode := ref.Use == refs.Python || ref.Use == refs.Template || ref.Use == refs.Script ||
		ref.Class == nil && p.File.Role == check.Code
	if inCode && ref.Guarded {
		return Verdict{}
	}
	verdict := Verdict{Fault: Unknown, Tolerated: inCode || ref.Optional}
	if field := fieldOfComodel(p, ref); field != nil && !NeedsComodelAtInstall(p, field) {
		verdict.OnUse = true
	}
	for _, class := range p.Registry().Declarations(ref.Name) {
		verdict.Fault, verdict.Providers = NotADependency, append(verdict.Providers, class.Addon)
	}
	if inCode && verdict.Providers != nil && DependsOnUs(p, verdict.Providers[0]) {
		return Verdict{}
	}
	verdict.Fails = verdict.Fault == Unknown && isEvaluated(ref)
	return verdict
}

// fieldOfComodel is the field whose comodel a reference names, or nil.
func fieldOfComodel(p *check.Pass, ref *refs.Reference) *orm.Field {
	if ref.Use != refs.Comodel || ref.Class == nil || p.Schema().Model(ref.Class.Model) == nil {
		return nil
	}
	return p.Schema().Model(ref.Class.Model).Field(ref.Member)
}

// InAFieldsDefinition reports whether a name has a part in how a field is computed, which has rules of its own.
func InAFieldsDefinition(ref *refs.Reference) bool {
	return slices.Contains([]refs.Use{refs.Related, refs.Depends, refs.Compute, refs.Inverse}, ref.Use)
}
