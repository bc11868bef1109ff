package model

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/support/lazyregexp"
)

// link is the table of a stored Many2many in one model.
type link struct {
	field            *orm.Field
	comodel          *orm.Model
	table            string
	column1, column2 string
	named            bool // the definition gives the table's name
	// cause is the class whose loading completes the link: the one with the field's latest definition, or the one by
	// which the model inherits that.
	cause *index.Class
}

// linkOf is nil if the field has no table, or the source does not decide its name and its columns.
var linkOf = check.PerKey(func(p *check.Pass, field *orm.Field) *link {
	if field == nil {
		return nil
	}
	table, isKnown := field.Link()
	if !isKnown {
		return nil
	}
	return &link{
		field: field, comodel: p.Schema().Model(field.Comodel()), named: field.IsGiven("relation_table"),
		cause: causeOf(p, field), table: table.Table, column1: table.Column1, column2: table.Column2,
	}
})

func causeOf(p *check.Pass, field *orm.Field) *index.Class {
	defining, name := field.Definitions[0].Class, field.Model.Name
	if defining.Model == name {
		return defining
	}
	hasField := func(parent string) bool {
		return parent != name && p.Schema().Model(parent) != nil && p.Schema().Model(parent).Field(field.Name) != nil
	}
	for _, heir := range p.Schema().Classes(name) {
		if slices.ContainsFunc(heir.Inherit, hasField) {
			if classOrder(p)[heir] > classOrder(p)[defining] {
				return heir
			}
			break
		}
	}
	return defining
}

// checkOwnTable judges the table of a field in its own model, and in those that had inherited from that before.
func checkOwnTable(p *check.Pass, field *check.Field) {
	for _, model := range facts.WithHeirs(p, field.Class.Model) {
		one := linkOf(p, model.Field(field.Name))
		if one == nil || one.cause != field.Class.Class || one.field.Definitions[0].Field != field.Field {
			continue
		}
		if fault, remedy := one.fault(p); fault != "" {
			p.Report(field.NameSpan, "%s %s", one.nameFrom(field.Class.Model), fault).Remedy(remedy)
			return
		}
	}
}

// checkInheritedTables judges the tables of the fields that a class gives its model by _inherit.
func checkInheritedTables(p *check.Pass, class *check.Class) {
	hasParent := slices.ContainsFunc(class.Inherit, func(parent string) bool { return parent != class.Model })
	if !hasParent || facts.IsObscure(p, class.Joined) || facts.IsNewByAccident(p, class) {
		return
	}
	inherited := map[string]*link{}
	for name, field := range class.Joined.Fields() {
		if field.Kind() != "many2many" || field.Definitions[0].Class == class.Class {
			continue
		}
		if one := linkOf(p, field); one != nil && one.cause == class.Class {
			inherited[name] = one
		}
	}
	for _, name := range slices.Sorted(maps.Keys(inherited)) {
		if fault, _ := inherited[name].fault(p); fault != "" {
			p.Report(class.NameSpan, "the inherited field %s %s", name, fault).
				Remedy("Define " + name + " again in this class, with a relation and columns of its own.")
		}
	}
}

func (l *link) nameFrom(model string) string {
	if l.field.Model.Name == model {
		return l.field.Name
	}
	return l.field.Model.Name + "." + l.field.Name
}

var (
	tableName  = lazyregexp.Compile(`^[A-Za-z_][A-Za-z0-9_$]*$`)
	columnName = lazyregexp.Compile(`^[A-Za-z0-9_][A-Za-z0-9_$-]*$`)
)

// fault says why Odoo refuses the table, in words that follow the field's name. It is empty if Odoo takes it.
func (l *link) fault(p *check.Pass) (fault, remedy string) {
	own, _ := l.field.Model.TableName()
	other, _ := l.comodel.TableName()
	isMade := l.field.Model.Table() != ""
	switch {
	case !tableName.MatchString(own):
		return "", "" // the name of the model is the problem
	case !l.named && own == other:
		return "links a table to itself, so Odoo cannot name its table and columns",
			"Give it relation, column1 and column2."
	case !tableName.MatchString(l.table):
		return fmt.Sprintf("would have a table called %q", l.table),
			"The second argument of a Many2many names its table. Give a label with string=."
	case len(l.table) > maxNameLength:
		return fmt.Sprintf("would have the table %s, whose name is longer than %d characters", l.table, maxNameLength),
			"Give it a shorter relation."
	case !isMade:
		return l.clash(p)
	case l.lacksColumns(p):
		return "would use the table " + l.table + ", which is that of a model and lacks its columns",
			"Give it a relation of its own."
	case l.column1 == l.column2 && !isTableOfModel(p, l.table):
		return "would have two columns called " + l.column1, "Give it a column1 and a column2 that differ."
	case p.On(series.IdentifiersChecked) && !(columnName.MatchString(l.column1) && columnName.MatchString(l.column2)):
		return fmt.Sprintf("would have the columns %q and %q", l.column1, l.column2),
			"The third and the fourth argument of a Many2many name its columns. Give a label with string=."
	}
	return l.clash(p)
}

// lacksColumns is for a table that has the name of a model's.
func (l *link) lacksColumns(p *check.Pass) bool {
	owner := p.Schema().Model(strings.ReplaceAll(l.table, "_", "."))
	lacks := func(column string) bool { return owner.Field(column) == nil && !facts.MayHave(p, owner, column) }
	return owner != nil && owner.Table() == l.table && (lacks(l.column1) || lacks(l.column2))
}

// clash compares the link with those that had its table before.
func (l *link) clash(p *check.Pass) (fault, remedy string) {
	const maxCompared = 50
	sharing, isFirstMade := linksWithTable(p, l.table), true
	for _, other := range sharing[:min(len(sharing), maxCompared)] {
		if other == l || compareLinks(p, other, l) > 0 {
			break
		}
		isSameModel, name := other.field.Model == l.field.Model, other.nameFrom(l.field.Model.Name)
		areMade := l.field.Model.Table() != "" && other.field.Model.Table() != ""
		switch {
		case other.column1 == l.column1 && other.column2 == l.column2:
			isOnPurpose := other.comodel == l.comodel && l.isExplicit(p) && other.isExplicit(p)
			if isSameModel && !isOnPurpose || !isSameModel && areMade {
				return "would use the same table as " + name, "Give it a relation of its own."
			}
		case other.column1 == l.column2 && other.column2 == l.column1:
		case areMade && isFirstMade && l.comodel.Table() != "" && !isTableOfModel(p, l.table):
			return fmt.Sprintf("would use the table of %s, which has the columns %s and %s", name, other.column1,
				other.column2), "Give it those columns, or a relation of its own."
		}
		// The first link that has a table gives it its columns.
		isFirstMade = isFirstMade && other.field.Model.Table() == ""
	}
	return "", ""
}

func (l *link) isExplicit(p *check.Pass) bool {
	return l.named && (p.On(series.RelationAloneIsExplicit) ||
		l.field.IsGiven("column1") && l.field.IsGiven("column2"))
}

// compareLinks puts links in the order in which they come about.
func compareLinks(p *check.Pass, a, b *link) int {
	isInherited := func(l *link) int {
		if l.field.Definitions[0].Class.Model == l.field.Model.Name {
			return 0
		}
		return 1
	}
	return cmp.Or(classOrder(p)[a.cause]-classOrder(p)[b.cause], compareByDefinition(p, a.field, b.field),
		isInherited(a)-isInherited(b), cmp.Compare(a.field.Model.Name, b.field.Model.Name))
}

// linksWithTable is in the order of compareLinks.
var linksWithTable = check.PerKey(func(p *check.Pass, table string) (links []*link) {
	for _, definition := range definitionsByTable(p)[table] {
		for _, model := range facts.WithHeirs(p, definition.Class.Model) {
			if one := linkOf(p, model.Field(definition.Name)); one != nil && one.table == table {
				links = append(links, one)
			}
		}
	}
	slices.SortFunc(links, func(a, b *link) int { return compareLinks(p, a, b) })
	return slices.Compact(links)
})

// definitionsByTable holds the definitions of Many2many by the table that each seems to have by itself.
var definitionsByTable = check.PerAddon(func(p *check.Pass) map[string][]orm.Definition {
	byTable := map[string][]orm.Definition{}
	for _, addon := range p.Members() {
		for _, definition := range many2manyOf(p, addon) {
			byTable[definition.table] = append(byTable[definition.table], definition.Definition)
		}
	}
	return byTable
})

type tabled struct {
	orm.Definition
	table string
}

// many2manyOf lists the Many2many of an addon. All addons that depend on it share the list.
func many2manyOf(p *check.Pass, addon *index.Addon) []tabled {
	if known, found := many2manyByAddon(p).Load(addon); found {
		return known.([]tabled)
	}
	var list []tabled
	for _, class := range p.Code(addon).Classes {
		for _, field := range class.Fields {
			if field.Type == "Many2many" {
				own, other := cmp.Or(class.Table(), tableOf(class.Model)), tableOf(field.Comodel)
				table := cmp.Or(field.Argument("relation").AsString(), orm.DefaultRelation(own, other))
				list = append(list, tabled{orm.Definition{Field: field, Class: class}, table})
			}
		}
	}
	many2manyByAddon(p).Store(addon, list)
	return list
}

var many2manyByAddon = check.PerProject(func(*index.Snapshot) *sync.Map { return new(sync.Map) })

// isTableOfModel is for a Many2many that lies on the table of a model, whose columns are those of its fields.
func isTableOfModel(p *check.Pass, table string) bool { return tablesOfModels(p)[table] }

var tablesOfModels = check.PerAddon(func(p *check.Pass) map[string]bool {
	tables := map[string]bool{}
	for _, model := range p.Schema().Models() {
		tables[tableOf(model)] = true
		for _, class := range p.Schema().Classes(model) {
			tables[class.Table()] = true
		}
	}
	return tables
})
