package rename

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/navigate"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/support/lazyregexp"
)

// member is a field or a method, in all the models that share its definitions.
type member struct {
	*planner
	isField  bool
	old, new string
	// family holds the models that have it, and roots are those whose classes define it.
	family map[string]*orm.Model
	roots  []string
	addons []string
	rivals *rivals
	// calledFromOutside is a place where the web client calls the method.
	calledFromOutside string
}

func (p *planner) member() (subject, error) {
	m := &member{planner: p, isField: p.Target.Kind == refs.Field, old: p.Target.Name, new: p.NewName}
	m.findFamily()
	thing := p.Target.Model + ":" + m.old
	if len(m.addons) == 0 {
		m.addons = []string{""} // Odoo adds this field to every model.
	}
	if err := p.checkOwn(thing, m.addons); err != nil {
		return nil, err
	}
	if err := m.checkNewName(); err != nil {
		return nil, err
	}
	m.rivals = m.findRivals()
	return m, m.checkConventions()
}

// findFamily goes up to the mixins and parents that define the member, and down to all their heirs, until it finds no more.
func (m *member) findFamily() {
	schema := m.everyone.Schema()
	m.family = map[string]*orm.Model{}
	for queue := []string{m.Target.Model}; len(queue) > 0; queue = queue[1:] {
		model := schema.Model(queue[0])
		if model == nil || m.family[model.Name] != nil || !m.isIn(model) {
			continue
		}
		m.family[model.Name] = model
		for _, definer := range m.definitionsIn(model) {
			m.addons = append(m.addons, definer.addon)
			if definer.model != "" {
				m.roots, queue = append(m.roots, definer.model), append(queue, definer.model)
			}
		}
		for _, heir := range schema.Users(model.Name) {
			queue = append(queue, heir.Model)
		}
	}
	m.roots, m.addons = slices.Compact(slices.Sorted(slices.Values(m.roots))), slices.Compact(slices.Sorted(slices.Values(m.addons)))
}

func (m *member) isIn(model *orm.Model) bool {
	if m.isField {
		return model.Field(m.old) != nil
	}
	return model.Chain(m.old) != nil
}

type definition struct{ addon, model string }

func (m *member) definitionsIn(model *orm.Model) (found []definition) {
	if !m.isField {
		for _, method := range model.Chain(m.old) {
			owner := model.Name
			if method.Declared != nil {
				owner = method.Declared.Model
			}
			found = append(found, definition{method.Addon, owner})
		}
		return found
	}
	for field := model.Field(m.old); field != nil; field = field.Delegate {
		for _, defined := range field.Definitions {
			found = append(found, definition{defined.Class.Addon, defined.Class.Model})
		}
	}
	return found
}

var (
	identifier = lazyregexp.Compile(`^[A-Za-z_][A-Za-z0-9_]*$`)
	keywords   = strings.Fields(`False None True and as assert async await break class continue def del elif else except
		finally for from global if import in is lambda nonlocal not or pass raise return try while with yield`)
)

// maxName is the length of PostgreSQL's longest name.
const maxName = 63

func (m *member) checkNewName() error {
	const remedy = "Choose another name."
	switch {
	case !identifier.MatchString(m.new) || slices.Contains(keywords, m.new) || strings.HasPrefix(m.new, "__"):
		return refuse("Use letters, digits and underscores, and leave out the model.", "%q is no valid name in Python", m.new)
	case m.isField && (m.new[0] == '_' || len(m.new) > maxName):
		return refuse(remedy, "a field's name cannot start with an underscore, or have more than %d characters", maxName)
	case m.isField && strings.HasPrefix(m.new, "x_"):
		return refuse(remedy, "names that start with x_ are for the fields that users make")
	}
	for _, name := range slices.Sorted(maps.Keys(m.family)) {
		model := m.family[name]
		isTaken := model.Field(m.new) != nil || slices.Contains([]string{"env", "ids", "pool"}, m.new)
		for range model.Binders(m.new) {
			isTaken = true
		}
		if isTaken {
			return refuse(remedy, "%s has %s already", name, m.new)
		}
	}
	return nil
}

// checkConventions refuses a name that Odoo looks for by itself.
func (m *member) checkConventions() error {
	for _, name := range slices.Sorted(maps.Keys(m.family)) {
		if meaning, remedy := m.conventionIn(m.family[name]); meaning != "" {
			return refuse(remedy, "Odoo looks for %s by its name, %s of %s", m.old, meaning, name)
		}
	}
	return nil
}

func (m *member) conventionIn(model *orm.Model) (meaning, remedy string) {
	const keep = "Keep this name."
	hasField := func(is func(*orm.Field) bool) bool {
		return slices.ContainsFunc(slices.Collect(maps.Values(model.Fields())), is)
	}
	switch old := m.old; {
	case !m.isField:
		if old == "_get_report_values" || old == "get_values" || old == "set_values" {
			return "as a hook", keep
		}
	case old == "name" && model.Setting("_rec_name").AsString() == "":
		return "for the display name", `Give the model _rec_name = "name", and rename again.`
	case old == "parent_id" && model.Field(old).Comodel() == model.Name && model.Setting("_parent_name").AsString() == "parent_id" &&
		!m.states(model, "_parent_name"):
		return "for the hierarchy", `Give the model _parent_name = "parent_id", and rename again.`
	case old == "currency_id" && hasField(func(f *orm.Field) bool { return f.Kind() == "monetary" && !f.IsGiven("currency_field") }):
		return "for the Monetary fields", `Give each of them currency_field="currency_id", and rename again.`
	case old == "state" && hasField(func(f *orm.Field) bool { return f.IsGiven("states") }):
		return "for the option states in the fields", keep
	case old == "state" && model.Field(old).Delegate == nil && !model.Field(old).IsGiven("copy"):
		return "to leave it out of a copy", "Give it copy=False, and rename again."
	case old == "fold" && !m.states(model, "_fold_name"):
		return "for the folded columns", `Give the model _fold_name = "fold", and rename again.`
	case old == "active" || old == "parent_path" || old == "company_id" || old == "display_name":
		return "among the special fields", keep
	case model.Name == "res.config.settings" && prefixOfSetting(old) != prefixOfSetting(m.new):
		return "among the settings", "Keep default_, group_ or module_ at the start of the name as it is."
	case model.Name == "res.config.settings" && slices.Contains([]string{"module", "default"}, prefixOfSetting(old)):
		return "among the settings", keep
	}
	return "", ""
}

// states reports whether a class of an addon assigns a setting.
func (m *member) states(model *orm.Model, setting string) bool {
	for part := range model.Binders(setting) {
		if part.Addon != "" {
			return true
		}
	}
	return false
}

func prefixOfSetting(name string) string {
	if prefix, _, _ := strings.Cut(name, "_"); slices.Contains([]string{"default", "group", "module"}, prefix) {
		return prefix
	}
	return ""
}

func (m *member) definers() []string { return m.addons }

func (m *member) targets() (targets []navigate.Target) {
	for _, root := range m.roots {
		// The usages of a model's member have those of its heirs among them.
		isHeir := slices.ContainsFunc(m.everyone.Schema().Parts(root), func(part index.Part) bool {
			return part.Class.Model != root && slices.Contains(m.roots, part.Class.Model) && (m.isField || !part.Delegated())
		})
		if !isHeir {
			targets = append(targets, navigate.Target{Kind: m.Target.Kind, Model: root, Name: m.old})
		}
	}
	return targets
}

// shortestStart keeps starts such as is_ from being taken for a part of the name.
const shortestStart = 5

func (m *member) spellings() []spelling {
	plain := word(m.old, m.new)
	// Code may put the name together from its first words.
	var starts []spelling
	for end := shortestStart; end < len(m.old); end++ {
		if m.old[end-1] == '_' {
			starts = append(starts, spelling{old: m.old[:end], before: []string{""}, after: []string{"{", "%s"}})
		}
	}
	if !m.isField {
		return append([]spelling{plain}, starts...)
	}
	plain.before = []string{"", "default_", "search_default_"}
	ofField := spelling{old: m.old, new: m.new, after: []string{""}, isDerived: true}
	ofChoice := spelling{old: m.old, new: m.new, after: []string{"__"}, isDerived: true}
	for name := range m.family {
		ofField.before = append(ofField.before, "field_"+stemOf(name)+"__")
		ofChoice.before = append(ofChoice.before, "selection__"+stemOf(name)+"__")
	}
	return append([]spelling{plain, ofField, ofChoice}, starts...)
}

// stemOf is a model's name as XML ids have it.
func stemOf(model string) string { return strings.ReplaceAll(model, ".", "_") }

func (m *member) calls() []string {
	if !m.isField {
		return nil
	}
	tables := "{\n"
	for _, name := range slices.Sorted(maps.Keys(m.family)) {
		table, _ := m.family[name].TableName()
		tables += fmt.Sprintf("        %q: %q,\n", name, table)
	}
	return []string{"tables = " + tables + "    }", fmt.Sprintf("rename_field(cr, tables, %q, %q)", m.old, m.new)}
}

var soughtByMail = strings.Fields("user_id partner_id partner_ids email email_from partner_email email_cc")

func (m *member) finish(plan *Plan) error {
	if m.calledFromOutside != "" && m.new[0] == '_' {
		return refuse("Choose a name without an underscore at its start.",
			"the web client calls it from %s, and may call no private method", m.calledFromOutside)
	}
	if slices.Contains(soughtByMail, m.old) && m.family[m.Target.Model].Field("message_follower_ids") != nil {
		plan.Notes = append(plan.Notes, "Odoo's mail finds followers and recipients in a field named "+m.old+", and will no longer find it.")
	}
	if field := m.family[m.Target.Model].Field(m.old); m.isField && !field.IsGiven("string") && !field.IsGiven("related") {
		if label, isKnown := field.Label(); isKnown {
			plan.Notes = append(plan.Notes, fmt.Sprintf(
				"The label is made of the name, so it changes too. To keep it and its translations, add string=%q.", label))
		}
	}
	return nil
}
