package navigate

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/text"
)

const maxChoices = 200

// Completion is what may stand in a span.
type Completion struct {
	Kind    refs.Kind
	Span    text.Span
	Choices []Choice // the best first
}

// Choice is one name.
type Choice struct {
	Name, Detail string
	rank         int
}

// Complete offers what the file's addon and its dependencies have.
func Complete(snapshot *index.Snapshot, file string, offset int) (completion Completion) {
	asker := snapshot.AddonOf(file)
	s := scope.For(snapshot, asker)
	src, _ := s.Text(file)
	mentions := slices.DeleteFunc(refs.At(s, file, offset), func(m refs.Reference) bool {
		return m.Use == refs.Declaration || m.Kind == refs.Element || m.Guess && m.Use == refs.Python && m.Owner.Model == "" || offset > len(src)
	})
	if len(mentions) == 0 {
		return completion
	}
	m := mentions[0]
	if m.Use == refs.Manifest && !m.Kind.IsFrontEnd() {
		m.Span = text.Span{Start: m.Span.Start + 1, End: m.Span.End - 1} // less its quotes
		if !m.Span.Touches(offset) {
			return completion
		}
	}
	typed := strings.ToLower(string(src[m.Span.Start:offset]))
	offer := func(name, detail string) {
		if rank := rankOf(name, typed); rank >= 0 {
			completion.Choices = append(completion.Choices, Choice{name, detail, rank})
		}
	}
	completion.Kind, completion.Span = m.Kind, m.Span
	if m.Kind == refs.XMLID {
		offerIDs(s, asker, m, func(id, detail string) {
			// In data files, an addon's own ids need no prefix.
			if asker != nil && !strings.Contains(typed, ".") && (m.Use == refs.Data || m.Use == refs.CSV) {
				id = strings.TrimPrefix(id, asker.Name+".")
			}
			offer(id, detail)
		})
	} else if m.Kind.IsFrontEnd() {
		offerFrontEnd(snapshot, asker, m, typed, offer)
	} else {
		offerNames(s, asker, m, offer)
	}
	slices.SortFunc(completion.Choices, func(a, b Choice) int {
		return cmp.Or(a.rank-b.rank, strings.Count(a.Name, ".")-strings.Count(b.Name, "."), strings.Compare(a.Name, b.Name))
	})
	choices := slices.CompactFunc(completion.Choices, func(a, b Choice) bool { return a.Name == b.Name })
	completion.Choices = choices[:min(len(choices), maxChoices)]
	return completion
}

func offerNames(s *scope.Scope, asker *index.Addon, m refs.Reference, offer func(name, detail string)) {
	switch owner := m.Owner.In(s.Schema()); {
	case m.Kind == refs.Model:
		for _, name := range s.Schema().Models() {
			offer(name, s.Schema().Classes(name)[0].Addon)
		}
	case m.Kind == refs.Addon:
		for _, addon := range s.Addons() {
			offer(addon.Name, addon.Manifest().Value.Get("name").AsString())
		}
	case m.Kind == refs.DataFile:
		for _, relative := range asker.Files(".") {
			if extension := strings.ToLower(path.Ext(relative)); (extension == ".xml" || extension == ".csv") && !strings.HasPrefix(relative, "static/") {
				offer(relative, "")
			}
		}
	case owner == nil:
	case m.Kind == refs.Field:
		for name, field := range owner.Fields() {
			offer(name, strings.TrimSpace(field.Type()+" "+field.Comodel()))
		}
	default:
		for _, part := range owner.Parts {
			for _, method := range part.Methods {
				if part.Addon != "" && (m.Use != refs.View || method.Name[0] != '_') {
					offer(method.Name, part.Addon)
				}
			}
		}
	}
}

func offerIDs(s *scope.Scope, asker *index.Addon, m refs.Reference, offer func(id, detail string)) {
	expected := ""
	if model := m.Owner.In(s.Schema()); model != nil {
		expected = strings.Replace(model.Name, "ir.actions.actions", "ir.actions.", 1)
	}
	for _, addon := range s.Members() {
		for id, records := range s.Declarations(addon) {
			model := records[0].Model
			if (expected == "" || model == expected || expected == "ir.actions." && strings.HasPrefix(model, expected)) && (!records[0].Demo || addon == asker) {
				offer(id, model)
			}
		}
		for _, class := range s.Code(addon).Classes {
			if class.Model != "" && !class.Extends && (expected == "" || expected == "ir.model") {
				offer(scope.ModelID(addon.Name, class.Model), class.Model)
			}
		}
	}
}
