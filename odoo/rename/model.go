package rename

import (
	"bytes"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/index/datafile"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/navigate"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/python"
)

// model is a model, with its table unless it names that itself.
type model struct {
	*planner
	*orm.Model
	old, new           string
	oldTable, newTable string
	addons             []string
	// linkers are the models that may have a many2many from or to it.
	linkers []*orm.Model
	// links are the statements for the tables of many2many fields.
	links []string
	// linkNames are the tables and columns of those fields that get another name.
	linkNames []spelling
	// computedLinks are the fields whose tables or columns get their names from code.
	computedLinks []string
}

var modelName = lazyregexp.Compile(`^[a-z_][a-z0-9_]*(\.[a-z0-9_]+)*$`)

func (p *planner) model() (subject, error) {
	schema := p.everyone.Schema()
	m := &model{planner: p, Model: schema.Model(p.Target.Name), old: p.Target.Name, new: p.NewName}
	if m.Model == nil {
		return nil, refuse("Add the addon that declares it to the project.", "no addon of the project declares %s", m.old)
	}
	for _, class := range schema.Declarations(m.old) {
		m.addons = append(m.addons, class.Addon)
	}
	if err := p.checkOwn(m.old, m.addons); err != nil {
		return nil, err
	}
	for _, class := range schema.Classes(m.old) {
		if class.Setting("_name").Kind == python.Absent && class.Setting("_inherit").Kind != python.String && !slices.Contains(class.Inherit, m.old) {
			return nil, refuse(fmt.Sprintf("Give it _name = %q, and rename again.", m.old),
				"the class %s has its model's name from its own", class.Name)
		}
	}
	m.oldTable, _ = m.TableName()
	if m.newTable = m.oldTable; m.Setting("_table").AsString() == "" {
		m.newTable = stemOf(m.new)
	}
	if err := m.checkNewName(); err != nil {
		return nil, err
	}
	m.linkers = m.mayLink()
	return m, m.findLinks()
}

func (m *model) checkNewName() error {
	const remedy = "Choose another name."
	switch {
	case strings.HasPrefix(m.old, "report.") && m.Chain("_get_report_values") != nil || m.isModelOfReport():
		return refuse("Keep this name.", "Odoo finds the model of a report by the report's name")
	case !modelName.MatchString(m.new) || len(m.new) > maxName:
		return refuse("Use at most 63 small letters, digits, underscores and dots.", "%q is no valid name for a model", m.new)
	}
	for _, name := range m.everyone.Schema().Models() {
		hasTable := func(class *index.Class) bool { return class.Table() == m.newTable && m.newTable != m.oldTable }
		if name == m.new {
			return refuse(remedy, "there is a model %s already", name)
		} else if name != m.old && (stemOf(name) == stemOf(m.new) || slices.ContainsFunc(m.everyone.Schema().Classes(name), hasTable)) {
			return refuse(remedy, "%s would get the same table or XML id as %s", m.new, name)
		}
	}
	return nil
}

func (m *model) isModelOfReport() bool {
	report, isOne := strings.CutPrefix(m.old, "report.")
	return isOne && m.Kind == index.Abstract && m.everyone.Owner(report) != nil
}

// findLinks goes through the many2many fields from and to the model. What they leave to Odoo is named after the table.
func (m *model) findLinks() error {
	schema, links := m.everyone.Schema(), map[string][]string{}
	tableOf := func(model *orm.Model) string {
		if table, _ := model.TableName(); model != m.Model {
			return table
		}
		return m.newTable
	}
	for _, owner := range m.linkers {
		for _, field := range owner.Fields() {
			stored, isDecided := field.Stored()
			comodel := schema.Model(field.Comodel())
			if field.Kind() != "many2many" || field.Delegate != nil || isDecided && !stored || comodel == nil || owner.Table() == "" ||
				owner != m.Model && comodel != m.Model {
				continue
			}
			// What code works out may be Odoo's default. If it is not, the statements find nothing to rename.
			otherTable, _ := comodel.TableName()
			before := field.LinkBetween(owner.Table(), otherTable)
			if _, isKnown := field.Link(); !isKnown && !field.IsGiven("related") {
				m.computedLinks = append(m.computedLinks, owner.Name+":"+field.Name)
			}
			after := field.LinkBetween(tableOf(owner), tableOf(comodel))
			if len(after.Table) > maxName {
				return refuse(fmt.Sprintf("Choose a shorter name, or give that field relation=%q.", before.Table),
					"the table of %s:%s would get a name of more than %d characters", owner.Name, field.Name, maxName)
			}
			var calls []string
			for _, names := range [][2]string{{before.Column1, after.Column1}, {before.Column2, after.Column2}} {
				if names[0] != names[1] {
					calls = append(calls, fmt.Sprintf("rename_column(cr, %q, %q, %q)", before.Table, names[0], names[1]))
					m.linkNames = append(m.linkNames, word(names[0], names[1]))
				}
			}
			if before.Table != after.Table {
				calls = append(calls, fmt.Sprintf("rename_table(cr, %q, %q)", before.Table, after.Table))
				m.linkNames = append(m.linkNames, word(before.Table, after.Table))
			}
			if links[before.Table] == nil {
				links[before.Table] = calls
			}
		}
	}
	for _, table := range slices.Sorted(maps.Keys(links)) {
		m.links = append(m.links, links[table]...)
	}
	return nil
}

// mayLink lists the models that the addons which can see this one have classes of, with their heirs.
func (m *model) mayLink() (models []*orm.Model) {
	schema, seen := m.everyone.Schema(), map[string]bool{}
	var queue []string
	for _, addon := range slices.Sorted(maps.Keys(m.reach(m.addons))) {
		for _, class := range m.Code(m.Addon(addon)).Classes {
			queue = append(queue, class.Model)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		if name := queue[0]; !seen[name] && schema.Model(name) != nil {
			seen[name], models = true, append(models, schema.Model(name))
			for _, heir := range schema.Users(name) {
				queue = append(queue, heir.Model)
			}
		}
	}
	return models
}

func (m *model) definers() []string { return m.addons }

func (m *model) targets() []navigate.Target { return []navigate.Target{m.Target} }

func (m *model) spellings() []spelling {
	old, new := stemOf(m.old), stemOf(m.new)
	return append([]spelling{
		word(m.old, m.new),
		{old: old, new: new, before: []string{"field_", "selection__"}, after: []string{"__"}, isDerived: true},
		{old: old, new: new, before: []string{"model_", ""}, after: []string{""}},
		{old: old, new: new, before: []string{"constraint_"}, after: []string{"_"}},
	}, m.linkNames...)
}

// beforeTable is what SQL has before a table's name, or before one that stands for a table.
var beforeTable = lazyregexp.Compile(`(?i)\b(?:from|join|update|into|table|view|exists|on|references)\s+["']?$|\b(?:select|where)\s`)

// isInSQL reports whether the name of a table or a column may stand there as one.
func (o *occurrence) isInSQL() bool {
	head := o.head()
	return beforeTable.Match(head[max(0, len(head)-400):]) || o.isWholeString(o.start)
}

var rightBeforeName = lazyregexp.Compile(`\b(?:FROM|JOIN|UPDATE|INTO|TABLE|VIEW|EXISTS|REFERENCES|SELECT|WHERE|AND|ON)\s+"?$`)

// fateInSQL changes a name that follows a keyword in capitals, or that qualifies a column, unless a field has it too.
func (m *model) fateInSQL(o *occurrence) Fate {
	head := o.head()
	isQualifier := o.old == m.oldTable && firstOf(o.tail()) == '.' && strings.Contains(o.old, "_") && o.isInString()
	if !isQualifier && !rightBeforeName.Match(head[max(0, len(head)-100):]) ||
		slices.ContainsFunc(m.linkers, func(other *orm.Model) bool { return other.Field(o.old) != nil }) {
		return InSQL
	}
	return Inferred
}

func (m *model) judge(o *occurrence) Fate {
	head, tail := o.head(), o.tail()
	// A longer name may start or end with this one.
	isPart := lastOf(head) == '.' || firstOf(tail) == '.' && python.IsNameByte(firstOf(tail[1:]))
	switch {
	case o.old != m.old && o.old != stemOf(m.old):
		if o.isInReach && (o.extension() == ".py" || o.extension() == ".sql") && o.isInSQL() {
			return m.fateInSQL(o)
		}
	case o.usage != nil && o.usage.Certainty == refs.Certain && (!o.usage.Guess || o.prefix != ""):
		return Certain
	case o.prefix == "constraint_":
		if o.isTranslationReference() && m.hasConstraint(tail) {
			return Certain
		}
	case o.prefix == "model_":
		if o.isTranslationReference() {
			return Certain
		} else if o.isInReach && m.Addon(addonBefore(head)) != nil && !isTranslation(o.path) {
			return Inferred
		}
	case o.old == m.old && o.isTranslationReference():
		if lastOf(head) == ':' && firstOf(tail) == ',' {
			return Certain
		}
	case o.old == m.old && m.isNameOfDataFile(o):
		return Certain
	case o.old == m.old && o.isWholeString(o.start):
		if strings.Contains(m.old, ".") && len(m.everyone.Records(m.old, nil)) == 0 {
			return Inferred
		}
		return InString
	case o.old == m.old && isPart && strings.Contains(m.old, "."):
		return Unrelated
	case o.old == m.oldTable && m.oldTable != m.newTable && o.isInReach && (o.extension() == ".py" || o.extension() == ".sql"):
		if o.isInSQL() {
			return m.fateInSQL(o)
		}
	}
	if o.old != m.old && o.extension() != ".sql" {
		return Unrelated
	}
	return o.fallback()
}

// addonBefore is the name before the dot that a text ends with.
func addonBefore(head []byte) string {
	head, isQualified := bytes.CutSuffix(head, []byte("."))
	if !isQualified {
		return ""
	}
	return string(head[len(bytes.TrimRightFunc(head, func(c rune) bool { return c < 128 && python.IsNameByte(byte(c)) })):])
}

func (m *model) hasConstraint(tail []byte) bool {
	constraints, _ := m.Constraints(m.Series())
	line, _, _ := bytes.Cut(tail, []byte("\n"))
	return m.oldTable != m.newTable && slices.ContainsFunc(constraints, func(constraint orm.Constraint) bool {
		return string(bytes.TrimSpace(line)) == "_"+constraint.Key
	})
}

// isNameOfDataFile reports whether the place is the manifest's entry for a CSV file, whose name says what it holds.
func (m *model) isNameOfDataFile(o *occurrence) bool {
	name, _, _ := bytes.Cut(o.src[o.start:], []byte(".csv"))
	return o.path == o.addon.ManifestPath && isAmong(lastOf(o.head()), `/"'`) && !bytes.ContainsAny(name, "\"'\n/") &&
		len(name) < len(o.src)-o.start && datafile.ModelOfCSV(string(name)+".csv") == m.old
}

func (m *model) calls() (calls []string) {
	if m.oldTable != m.newTable && m.Kind != index.Abstract {
		calls = append(calls, fmt.Sprintf("rename_table(cr, %q, %q)", m.oldTable, m.newTable))
	}
	return append(append(calls, m.links...), fmt.Sprintf("rename_model(cr, %q, %q)", m.old, m.new))
}

func (m *model) finish(plan *Plan) error {
	for _, field := range slices.Sorted(slices.Values(m.computedLinks)) {
		plan.Notes = append(plan.Notes, "Code names the table of "+field+". If it does so after the model, add that table to the migration.")
	}
	for _, addon := range m.Own {
		for _, file := range addon.Data().Files {
			if folder, name := filepath.Split(file.Path); strings.HasSuffix(name, ".csv") && datafile.ModelOfCSV(name) == m.old {
				plan.Moves = append(plan.Moves, Move{file.Path, folder + m.new + name[len(m.old):]})
			}
		}
	}
	return nil
}
