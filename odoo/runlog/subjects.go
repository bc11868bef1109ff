package runlog

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/text"
)

// This file finds the model, the field and the record that an error is about.

// subjectPatterns match the ways in which Odoo names a model or a field.
var subjectPatterns = []*lazyregexp.Regexp{
	lazyregexp.Compile(`failed to assign (?P<model>[\w.]+)\(.*?\)\.(?P<field>\w+)`),
	lazyregexp.Compile(`Invalid field '?(?P<field>\w+)'? (?:on model|in) '(?P<model>[\w.]+)'`),
	lazyregexp.Compile(`(?:Invalid|Unknown|Non-stored) field "?(?P<model>[\w.]+)\.(?P<field>\w+)`),
	lazyregexp.Compile("Field [\"`'](?P<field>\\w+)[\"`'] does not exist in model [\"`'](?P<model>[\\w.]+)"),
	lazyregexp.Compile(`'(?P<model>[a-z]\w*(?:\.\w+)+)' object has no attribute '(?P<field>\w+)'`),
	lazyregexp.Compile(`"(?P<model>[\w.]+)"\."(?P<field>\w+)" field is undefined`),
	lazyregexp.Compile(`Wrong value for (?P<model>[\w.]+)\.(?P<field>\w+)`),
	lazyregexp.Compile(`Expected singleton: (?P<model>[\w.]+)\(`),
	lazyregexp.Compile(`not allowed to \w+ '.*?' \((?P<model>[\w.]+)\)`),
	lazyregexp.Compile(`Access Denied .* model: (?P<model>[\w.]+)`),
	lazyregexp.Compile(`(?s)(?:security restrictions|doesn't have '\w+' access).*?\((?P<model>[a-z]\w*(?:\.\w+)+)[:)]`),
	lazyregexp.Compile(`^KeyError: '(?P<model>[a-z]\w*(?:\.\w+)+)'$`),
}

var columnPatterns = []*lazyregexp.Regexp{
	lazyregexp.Compile(`column "?(?P<table>\w+)"?\."?(?P<field>\w+)"? does not exist`),
	lazyregexp.Compile(`column "(?P<field>\w+)" of relation "(?P<table>\w+)"`),
	lazyregexp.Compile(`relation "(?P<table>\w+)" does not exist`),
}

func firstMatch(patterns []*lazyregexp.Regexp, message string) (groups map[string]string) {
	for _, pattern := range patterns {
		if match := pattern.FindStringSubmatch(message); match != nil {
			groups = map[string]string{}
			for i, name := range pattern.SubexpNames() {
				groups[name] = match[i]
			}
			return groups
		}
	}
	return nil
}

// ModelIn is the model that a message of Odoo's is about, or empty.
func ModelIn(message string) string { return firstMatch(subjectPatterns, message)["model"] }

// nameSubject takes what the messages name, and else the field that the user's own frame was computing.
func (r Reader) nameSubject(p *Problem, chain []Raised, own Frame) {
	for _, raised := range slices.Backward(chain) {
		message := raised.Type + ": " + strings.TrimSpace(raised.Message)
		if named := firstMatch(subjectPatterns, message); named != nil {
			p.Model, p.Field = named["model"], named["field"]
			break
		} else if named := firstMatch(columnPatterns, message); named != nil {
			p.Model, p.Field = r.modelOfTable(named["table"]), named["field"]
			break
		}
	}
	if model, field := r.ComputedAt(own); field != "" && p.Field == "" && (p.Model == "" || p.Model == model) {
		p.Model, p.Field = model, field
	}
}

func (r Reader) modelOfTable(table string) string {
	registry := r.Snapshot.Registry()
	table, _, _ = strings.Cut(table, "__") // An alias goes on with the field that joins.
	for _, model := range registry.Models() {
		hasTable := func(class *index.Class) bool { return class.Table() == table }
		if strings.ReplaceAll(model, ".", "_") == table || slices.ContainsFunc(registry.Classes(model), hasTable) {
			return model
		}
	}
	return ""
}

// ComputedAt is the field that the method of a frame computes. It is empty for another frame.
func (r Reader) ComputedAt(frame Frame) (model, field string) {
	addon := r.Snapshot.AddonOf(frame.File)
	if addon == nil {
		return "", ""
	}
	for _, class := range r.Snapshot.Code(addon).Classes {
		for _, method := range class.Methods {
			if !method.Lines.Hold(frame.Line) || filepath.Base(class.Path) != filepath.Base(frame.File) || method.Name != frame.Function && frame.Function[:min(1, len(frame.Function))] != "<" {
				continue
			}
			for _, other := range r.Snapshot.Code(addon).Classes {
				for _, own := range other.Fields {
					if other.Model == class.Model && own.Argument("compute").Text == method.Name {
						return class.Model, own.Name
					}
				}
			}
		}
	}
	return "", ""
}

// placeAtUnassigned is for a compute method that has left a record out, and so is in no traceback.
func (r Reader) placeAtUnassigned(p *Problem, message string) bool {
	return strings.Contains(message, "failed to assign") && r.placeAtField(p, true)
}

// placeAtField goes to the user's own definition of the problem's field, or to their method that computes it.
func (r Reader) placeAtField(p *Problem, prefersMethod bool) (isPlaced bool) {
	registry, compute := r.Snapshot.Registry(), ""
	for _, found := range registry.Definitions(p.Model, p.Field) {
		if compute = cmp.Or(compute, found.Field.Argument("compute").Text); r.IsOwn(found.Field.Path) && !isPlaced {
			p.File, p.Line, isPlaced = found.Field.Path, found.Field.Lines.First, true
		}
	}
	for _, part := range registry.Parts(p.Model) {
		for _, method := range part.Class.Methods {
			if prefersMethod && method.Name == compute && r.IsOwn(part.Class.Path) {
				p.File, p.Line = part.Class.Path, method.Lines.First
				return true
			}
		}
	}
	return isPlaced
}

// placeAtRecord goes to a record, and in it to the first element with a name, if there is one.
func (r Reader) placeAtRecord(p *Problem, id, element string) (isPlaced bool) {
	within := scope.Of(r.Snapshot, nil)
	records := within.Records(id, r.Snapshot.Addon(r.Subject))
	if len(records) == 0 {
		return false
	}
	record := records[len(records)-1]
	p.File, p.Line, p.XMLID = record.Path, record.Line, id
	if top := within.Element(record.Record); top != nil && element != "" {
		for node := range top.All() {
			if node.Get("name") == element && node.Attr("position") == nil {
				p.Line = r.lineOf(record.Path, node.Span.Start)
				break
			}
		}
	}
	return true
}

func (r Reader) lineOf(path string, offset int32) int {
	content, _ := r.Snapshot.Text(path)
	return text.NewMapper(content).Line(int(offset))
}
