package drift

import (
	"slices"
	"strings"

	"oduit-ls/extensions/internal/live"
	"oduit-ls/odoo/loaded/orm"
)

// constraint is a row of ir_model_constraint other than a foreign key's.
type constraint struct {
	Model      string    `json:"model"`
	Module     string    `json:"module"`
	Name       string    `json:"name"`
	Definition string    `json:"definition"`
	Message    live.Text `json:"message"`
	Enforced   bool      `json:"enforced"` // PostgreSQL has it
}

// maxIdentifier is where PostgreSQL cuts a name. Odoo puts a checksum at the end of a longer one.
const maxIdentifier, checksumLength = 63, len("_0123abcd")

func (c *comparison) constraints(db *live.DB) error {
	rows, err := live.Rows[constraint](db, `SELECT model.model, module.name AS module, c.name, c.definition,
			`+sourceText("c.message")+` AS message, length(c.name) > 63 OR lower(c.name) IN (
				SELECT lower(conname) FROM pg_constraint UNION SELECT lower(relname) FROM pg_class WHERE relkind = 'i') AS enforced
		FROM ir_model_constraint c JOIN ir_model model ON model.id = c.model JOIN ir_module_module module ON module.id = c.module
		WHERE c.type != 'f' ORDER BY c.id`)
	// Several models can share a table, and Odoo then records its constraints under one of them.
	byTable := map[string][]constraint{}
	for _, row := range rows {
		byTable[c.tableOf(row.Model)] = append(byTable[c.tableOf(row.Model)], row)
	}
	for _, name := range c.Schema().Models() {
		if table := c.tableOf(name); err == nil && table != "" && c.Schema().Model(name) != nil && c.concernsModel(c.Schema().Model(name)) {
			c.constraintsOf(c.Schema().Model(name), slices.Clone(byTable[table]))
		}
	}
	return err
}

func (c *comparison) constraintsOf(model *orm.Model, rows []constraint) {
	declared, complete := model.Constraints(c.Series())
	for _, written := range declared {
		name := model.Table() + "_" + written.Key
		isIt := func(row constraint) bool {
			return row.Name == name || len(name) > maxIdentifier && strings.HasPrefix(row.Name, name[:maxIdentifier-checksumLength])
		}
		// Each addon that has given a constraint this name has a row.
		at := slices.IndexFunc(rows, func(row constraint) bool { return isIt(row) && row.Module == written.Addon })
		if at < 0 {
			at = slices.IndexFunc(rows, isIt)
		}
		on := blame{written.Addon, written.Path, written.Line}
		note := func(direction Direction, what string) {
			c.note(on, "constraint", direction, model.Name, "the constraint %s %s", name, what)
		}
		switch {
		case at < 0:
			note(ahead, "is not in the database")
		case written.Definition == "":
		case withoutForm(written.Definition) != withoutForm(rows[at].Definition):
			note(differs, "is "+written.Definition+" in the source, and "+rows[at].Definition+" in the database")
		case !rows[at].Enforced:
			note(ahead, "is not in force; Odoo leaves one out while a row violates it")
		case written.Message != "" && written.Message != string(rows[at].Message):
			note(differs, "has another message in the source than in the database")
		}
		rows = slices.DeleteFunc(rows, isIt)
	}
	for _, row := range rows {
		isSure := row.Model == model.Name && complete && !model.Unsure("") && c.readable([]string{row.Module})
		if isSure && (c.isOwn(row.Module) || c.hasNewerCode(row.Module)) {
			c.note(blame{module: row.Module}, "constraint", behind, model.Name, "the constraint %s is no longer in the source", row.Name)
		}
	}
}

// withoutForm drops letter case and blanks, which some series change before they store a definition.
func withoutForm(definition string) string {
	return strings.ToLower(strings.Join(strings.Fields(definition), ""))
}
