package echoes

import (
	"slices"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/syntax/python"
)

// aboutTheModel are the rules whose problems in a class come from what its model has, or from which model that is.
var aboutTheModel = []string{
	"broken-inverse", "broken-related", "invalid-field", "model-name", "no-access", "no-description",
}

// lostClass is a class that has not become a part of its model.
type lostClass struct {
	*python.Class
	cause int // among the findings
	// declared holds the names of its fields and its methods, and that of its model with underscores.
	declared map[string]bool
}

// blameClasses finds the causes that cut a whole class off from its model, such as a misspelt _inherit.
func (f *folder) blameClasses() {
	classes := f.lostClasses()
	for i, finding := range f.findings {
		if finding.Hides != check.HidesNothing || f.isEcho(i) {
			continue
		}
		if at := slices.IndexFunc(classes, func(lost lostClass) bool { return f.explains(lost, finding) }); at >= 0 {
			f.causes[i] = classes[at].cause
		}
	}
}

func (f *folder) explains(lost lostClass, finding Finding) bool {
	cause := f.findings[lost.cause]
	if finding.Path == cause.Path && holdsLine(lost.Class, finding.Line) {
		lacksMember := finding.Lacks.Kind == refs.Field || finding.Lacks.Kind == refs.Method
		if lacksMember || slices.Contains(aboutTheModel, finding.Code) {
			return true
		}
	}
	word, inPython := wordFor(finding.Lacks)
	return inPython && lost.declared[word] && f.Closure(finding.Addon.Name)[cause.Addon.Name]
}

func (f *folder) lostClasses() (lost []lostClass) {
	scanned := map[string][]*python.Class{}
	for i, finding := range f.findings {
		if finding.Hides != check.LostClass {
			continue
		}
		if _, isScanned := scanned[finding.Path]; !isScanned {
			src, _ := f.Text(finding.Path) // the index reports a file that cannot be read
			scanned[finding.Path] = python.Scan(src).Classes
		}
		for _, class := range scanned[finding.Path] {
			if holdsLine(class, finding.Line) {
				lost = append(lost, lostClass{class, i, namesIn(class)})
			}
		}
	}
	return lost
}

func holdsLine(class *python.Class, line int) bool {
	return class.Lines.First <= line && line <= class.Lines.Last
}

func namesIn(class *python.Class) map[string]bool {
	names := map[string]bool{}
	for _, assignment := range class.Assignments {
		names[assignment.Name] = true
		if model := assignment.Value.AsString(); assignment.Name == "_name" && model != "" {
			names[underscored(model)] = true
		}
	}
	for _, method := range class.Methods {
		names[method.Name] = true
	}
	return names
}
