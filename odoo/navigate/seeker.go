package navigate

import (
	"slices"
	"strings"
	"sync"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/syntax/python"
)

// seeker decides whether a reference means a target.
type seeker struct {
	*scope.Scope
	target Target
	sought
	kinship map[string]kinship // by model
	// definers are the addons that give the target's model that member.
	definers     func() []string
	hasNamesakes func() bool
}

// kinship says whether a model's member of the target's name is the target.
type kinship uint8

const (
	unrelated kinship = iota
	same
	// sometimes is for a mixin that leaves the member to the models that inherit it, among them the target's.
	sometimes
)

func newSeeker(everyone *scope.Scope, target Target, shared sought) *seeker {
	s := &seeker{Scope: everyone, target: target, sought: shared, kinship: map[string]kinship{}}
	s.definers, s.hasNamesakes = sync.OnceValue(s.findDefiners), sync.OnceValue(s.findNamesake)
	return s
}

func (s *seeker) means(ref refs.Reference, near *scope.Scope, diverges bool) (certainty refs.Certainty, meant bool) {
	switch target := s.target; {
	case target.Kind.IsFrontEnd():
		return ref.Certainty, s.meansInFrontEnd(ref)
	case target.Kind == refs.Model && ref.Kind == refs.XMLID:
		return refs.Certain, strings.HasSuffix(ref.Name, scope.ModelID("", target.Name))
	case target.Kind == refs.Field && ref.Kind == refs.XMLID:
		return refs.Certain, s.isIDOfField(ref.Name)
	case ref.Name != target.Name:
		return 0, false
	case target.Model == "":
		return ref.Certainty, ref.Kind == target.Kind
	case ref.Kind != refs.Field && ref.Kind != refs.Method:
		return 0, false
	case ref.Kind == refs.Method && target.Kind == refs.Field:
		return 0, false // A field is not called.
	}
	owner := ref.Owner.In(s.Schema())
	if diverges {
		owner = s.Schema().Model(ref.Owner.In(near.Schema()).Name)
	}
	if owner == nil {
		return refs.Unknown, !s.leadsToNoRecords(ref.Owner)
	}
	switch s.kinshipOf(owner) {
	case same:
		return ref.Certainty, true
	case sometimes:
		return refs.Possible, true
	}
	return 0, false
}

// diverges reports whether a path of fields leads to another model in an addon's own scope than with every addon.
func (s *seeker) diverges(path refs.Owner, near *scope.Scope) bool {
	if len(path.Via) == 0 {
		return false
	}
	own, withAll := path.In(near.Schema()), path.In(s.Schema())
	return own != nil && (withAll == nil || withAll.Name != own.Name)
}

// isIDOfField knows the XML id that Odoo gives to a field, such as base.field_res_partner__email.
func (s *seeker) isIDOfField(id string) bool {
	addon, local, _ := strings.Cut(id, ".")
	table, isOfName := strings.CutSuffix(local, "__"+s.target.Name)
	if !isOfName || !strings.HasPrefix(table, "field_") {
		return false
	}
	owner := s.Schema().Model(s.ModelOfID(addon + ".model_" + strings.TrimPrefix(table, "field_")))
	return owner != nil && s.kinshipOf(owner) == same
}

// leadsToNoRecords reports whether a path passes a field that is known not to be a relation.
func (s *seeker) leadsToNoRecords(owner refs.Owner) bool {
	model := s.Schema().Model(owner.Model)
	for _, step := range owner.Via {
		if model == nil || model.Field(step) == nil {
			return false
		}
		field := model.Field(step)
		if field.LeadsToNoRecords() {
			return true
		}
		model = s.Schema().Model(field.Comodel())
	}
	return false
}

func (s *seeker) kinshipOf(model *orm.Model) kinship {
	known, found := s.kinship[model.Name]
	if !found {
		known = s.compare(model)
		s.kinship[model.Name] = known
	}
	return known
}

// compare counts the target's model, its heirs, and the mixins that it inherits from.
func (s *seeker) compare(model *orm.Model) kinship {
	target := s.target
	isHeir := slices.ContainsFunc(s.Schema().Parts(model.Name), func(part index.Part) bool {
		return part.Class.Model == target.Model && (target.Kind == refs.Field || !part.Delegated())
	})
	isMixin := slices.ContainsFunc(s.Schema().Parts(target.Model), func(part index.Part) bool {
		return part.Class.Model == model.Name && part.Class.Kind == index.Abstract && !part.Delegated()
	})
	hasMember := model.Field(target.Name) != nil || model.Chain(target.Name) != nil
	switch {
	case isHeir || isMixin && hasMember:
		return same
	case isMixin:
		return sometimes
	case model.Kind == index.Abstract && !hasMember && s.Schema().Model(target.Model).Kind == index.Abstract:
		return sometimes // Two mixins may meet in one model.
	}
	return unrelated
}

func (s *seeker) findDefiners() (addons []string) {
	model := s.Schema().Model(s.target.Model)
	if field := model.Field(s.target.Name); field != nil {
		for _, definition := range field.Definitions {
			addons = append(addons, definition.Class.Addon)
		}
	}
	for _, method := range model.Chain(s.target.Name) {
		addons = append(addons, method.Addon)
	}
	return addons
}

// knowsTarget reports whether an addon defines the target, or depends on both its model and a definition.
func (s *seeker) knowsTarget(addon *index.Addon) bool {
	closure := s.Closure(addon.Name)
	isSeen := func(definer string) bool { return definer == "" || closure[definer] } // Odoo's core has no addon.
	seesModel := slices.ContainsFunc(s.Schema().Declarations(s.target.Model), func(class *index.Class) bool {
		return closure[class.Addon]
	})
	return slices.Contains(s.definers(), addon.Name) ||
		seesModel && (len(s.definers()) == 0 || slices.ContainsFunc(s.definers(), isSeen))
}

// findNamesake reports whether an unrelated model has a member of the target's name.
func (s *seeker) findNamesake() bool {
	return slices.ContainsFunc(s.Schema().Models(), func(name string) bool {
		defines := slices.ContainsFunc(s.Schema().Classes(name), func(class *index.Class) bool {
			return class.Field(s.target.Name) != nil ||
				slices.ContainsFunc(class.Methods, func(method python.Function) bool { return method.Name == s.target.Name })
		})
		return defines && s.Schema().Model(name) != nil && s.kinshipOf(s.Schema().Model(name)) == unrelated
	}) || len(s.definers()) == 0 || slices.Contains(s.definers(), "")
}
