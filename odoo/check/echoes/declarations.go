package echoes

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/support/spelling"
	"oduit-ls/odoo/text"
)

// blameSlips finds the causes that say which name they keep from being declared.
func (f *folder) blameSlips() {
	slips := map[check.Name]int{}
	for i, finding := range f.findings {
		if finding.Loses.Text != "" {
			slips[plain(finding.Loses)] = i
		}
	}
	for i, finding := range f.findings {
		cause, isLost := slips[plain(finding.Lacks)]
		if _, isEcho := f.causes[i]; isLost && !isEcho {
			f.causes[i] = cause
		}
	}
}

// misspeltDeclaration is for many uses of one name that does not exist. If the addon declares a name that is near it,
// and writes that one less often, then the slip is in the declaration.
func (f *folder) misspeltDeclaration(about subject, group []int) (cause Finding, found bool) {
	first := slices.IndexFunc(group, func(i int) bool { return f.findings[i].Lacks.Kind == about.name.Kind })
	if about.fix != "" || first < 0 {
		return cause, false
	}
	use := f.findings[group[first]]
	wanted := use.Lacks.Text
	if use.Lacks.Kind == refs.XMLID {
		if wanted, found = strings.CutPrefix(wanted, about.addon.Name+"."); !found {
			return cause, false
		}
	}
	declared := f.declaredBy(about.addon, use.Lacks)
	near := spelling.Closest(wanted, slices.Collect(maps.Keys(declared)))
	if len(near) == 0 || f.timesWritten(about.addon, near[0]) >= len(group) {
		return cause, false
	}
	place := declared[near[0]]
	src, _ := f.Text(place.Path)
	if int(place.Span.End) > len(src) {
		return cause, false // the file has changed since the index read it
	}
	offset := strings.LastIndex(string(src[place.Span.Start:place.Span.End]), near[0])
	if offset < 0 {
		return cause, false
	}
	start := place.Span.Start + int32(offset)
	span := text.Span{Start: start, End: start + int32(len(near[0]))}
	line, column := text.NewMapper(src).CodePoint(int(start))
	rename := edit.Fix{Title: "Write " + wanted, Edits: []edit.Edit{{Path: place.Path, Span: span, NewText: wanted}}}
	return Finding{Addon: about.addon, Problem: check.Problem{
		Code: use.Code, Severity: check.Warning, Path: place.Path, Line: line, Column: column, Span: span,
		Message: fmt.Sprintf("this declares %s, but %d places name %s, which does not exist", near[0], len(group), wanted),
		Remedy:  fmt.Sprintf("Write `%s` here, or `%s` in those places.", wanted, near[0]),
		Fixes:   []edit.Fix{rename},
	}}, true
}

// followersOf lists the problems that a misspelt declaration causes: the uses of the right name, also in the addons
// that depend on its own, and that a model of the wrong name has no access line.
func (f *folder) followersOf(declaration Finding, right check.Name) (followers []int) {
	for i, finding := range f.findings {
		isUse := plain(finding.Lacks) == right && f.Closure(finding.Addon.Name)[declaration.Addon.Name]
		lacksAccess := right.Kind == refs.Model && finding.Code == "no-access" && finding.Path == declaration.Path &&
			f.classAt(declaration) == f.classAt(finding)
		if !f.isEcho(i) && (isUse || lacksAccess) {
			followers = append(followers, i)
		}
	}
	return followers
}

// classAt gives the place, among the classes of its addon, of the one that a finding is in.
func (f *folder) classAt(finding Finding) int {
	return slices.IndexFunc(f.Code(finding.Addon).Classes, func(class *index.Class) bool {
		return class.Path == finding.Path && class.Lines.First <= finding.Line && finding.Line <= class.Lines.Last
	})
}

// declaredBy lists the names of the same kind as a lacking one that an addon declares.
func (f *folder) declaredBy(addon *index.Addon, lacking check.Name) map[string]scope.Place {
	declared := map[string]scope.Place{}
	if lacking.Kind == refs.XMLID {
		for id, records := range f.Declarations(addon) {
			if local, isOwn := strings.CutPrefix(id, addon.Name+"."); isOwn {
				declared[local] = scope.Place{Path: records[0].Path, Span: records[0].IDSpan}
			}
		}
		return declared
	}
	for _, class := range f.Code(addon).Classes {
		for _, assignment := range class.Assignments {
			if lacking.Kind == refs.Model && assignment.Name == "_name" && !class.Extends {
				declared[class.Model] = scope.Place{Path: class.Path, Span: assignment.Value.Span}
			}
		}
		if class.Model != lacking.Model {
			continue
		}
		for _, field := range class.Fields {
			declared[field.Name] = scope.Place{Path: field.Path, Span: field.NameSpan}
		}
		for _, method := range class.Methods {
			declared[method.Name] = scope.Place{Path: class.Path, Span: method.NameSpan}
		}
	}
	return declared
}

// timesWritten counts a name in the files that Odoo loads of an addon, alone or after a dot.
func (f *folder) timesWritten(addon *index.Addon, name string) (times int) {
	files := slices.Clone(f.Code(addon).Files)
	for _, file := range addon.Data().Files {
		files = append(files, file.Path)
	}
	for _, path := range files {
		src, _ := f.Text(path)
		for _, word := range dottedWord.FindAllString(string(src), -1) {
			if strings.Contains("."+word+".", "."+name+".") {
				times++
			}
		}
	}
	return times
}
