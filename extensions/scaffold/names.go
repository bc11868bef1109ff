package scaffold

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"oduit-ls/extensions/internal/live"
	"oduit-ls/extensions/internal/lookup"
	"oduit-ls/extensions/op"
	"oduit-ls/odoo/scaffold"
	"oduit-ls/odoo/syntax/python"
)

// Taken is a name that the new addon would have had, but that is in use.
type Taken struct {
	Kind   string `json:"kind" jsonschema:"model, table or route."`
	Name   string `json:"name"`
	Holder string `json:"held_by" jsonschema:"An addon of the source, or the database."`
}

// holders says who has each name that is in use, by its kind and the name.
type holders map[[2]string]string

func (h holders) add(kind, name, holder string) {
	if key := [2]string{kind, name}; h[key] == "" {
		h[key] = holder
	}
}

func (h holders) find(kind, name string) []Taken {
	if holder := h[[2]string{kind, name}]; holder != "" {
		return []Taken{{kind, name, holder}}
	}
	return nil
}

// chooseNames gives the addon a model, a table and a route that nothing else has. Odoo would let a second
// declaration replace the first without a word. It fails if the database still has an addon of this name.
func (c *Creation) chooseNames(ctx context.Context, s *lookup.Source) (scaffold.Names, error) {
	names, inUse := scaffold.NamesOf(c.Name), holders{}
	s.NoteMissingCore()
	inUse.addModels(s)
	if c.Template == "website" {
		inUse.addRoutes(s, names.Route)
	}
	if err := c.askDatabase(ctx, s, inUse); err != nil {
		return names, err
	}
	if c.Template != "theme" {
		names.Model = c.firstFree(s, names.Model, func(model string) []Taken {
			table := scaffold.Names{Model: model}.Table()
			return slices.Concat(inUse.find("model", model), inUse.find("table", table))
		})
		c.Model = names.Model
	}
	if c.Template == "website" {
		names.Route = c.firstFree(s, names.Route, func(route string) []Taken { return inUse.find("route", route) })
		c.Route = names.Route
	}
	return names, nil
}

// firstFree puts a number after a name that is taken, and says so.
func (c *Creation) firstFree(s *lookup.Source, wanted string, conflicts func(name string) []Taken) string {
	taken := conflicts(wanted)
	if taken == nil {
		return wanted
	}
	c.Taken = append(c.Taken, taken...)
	for number := 2; ; number++ {
		if name := fmt.Sprint(wanted, number); conflicts(name) == nil {
			s.Warn("%s has the %s %s already, so the new addon uses %s", taken[0].Holder, taken[0].Kind, taken[0].Name, name)
			return name
		}
	}
}

// addModels also counts a model that is only extended, since whatever declares it may be missing from the project.
func (h holders) addModels(s *lookup.Source) {
	registry := s.Registry()
	for _, model := range registry.Models() {
		for _, class := range registry.Classes(model) {
			holder := "the addon " + class.Addon
			h.add("model", model, holder)
			// Whatever its _table, a model's XML ids are made from this form of its name.
			h.add("table", scaffold.Names{Model: model}.Table(), holder)
			h.add("table", class.Table(), holder)
			for _, field := range class.Fields {
				h.add("table", field.Attribute("relation_table").AsString(), holder)
			}
		}
	}
}

// addRoutes reads the controllers that mention a route which starts as the wanted one does.
func (h holders) addRoutes(s *lookup.Source, wanted string) {
	for _, addon := range s.Addons() {
		isOwn := s.TypeOf(addon) == lookup.Custom
		for _, path := range s.Code(addon).Files {
			if !isOwn && !strings.Contains(path, "controller") {
				continue
			}
			if src, _ := s.Text(path); bytes.Contains(src, []byte(wanted)) {
				for _, route := range routesIn(src) {
					h.add("route", strings.TrimSuffix(route, "/"), "the addon "+addon.Name)
				}
			}
		}
	}
}

func routesIn(src []byte) (routes []string) {
	for _, class := range python.Scan(src).Classes {
		for _, method := range class.Methods {
			for _, decorator := range method.Decorators {
				if given := decorator.Argument("route", 0); strings.HasSuffix(decorator.Text, "route") {
					routes = append(routes, given.AsString())
					for _, item := range given.Items {
						routes = append(routes, item.AsString())
					}
				}
			}
		}
	}
	return routes
}

// namesInDatabase finds what would collide with the addon $1. An addon that is only listed, and never was
// installed or is uninstalled, has left nothing behind.
const namesInDatabase = `
	SELECT 'addon' AS kind, name FROM ir_module_module WHERE name = $1 AND state NOT IN ('uninstalled', 'uninstallable')
	UNION SELECT 'addon', module FROM ir_model_data WHERE module = $1
	UNION SELECT 'model', model FROM ir_model WHERE strpos(model, $2) = 1
	UNION SELECT 'table', relname::text FROM pg_class
		WHERE relnamespace = current_schema()::regnamespace AND strpos(relname::text, $3) = 1`

// askDatabase adds the names that the database has, if one is configured and answers.
func (c *Creation) askDatabase(ctx context.Context, s *lookup.Source, inUse holders) error {
	if s.Config.Database.Name == "" {
		return nil
	}
	names := scaffold.NamesOf(c.Name)
	failed := live.Consult(ctx, s.Call, live.Flags{}, func(db *live.DB) error {
		rows, err := live.Rows[Taken](db, namesInDatabase, c.Name, names.Model, names.Table())
		for _, row := range rows {
			inUse.add(row.Kind, row.Name, "the database "+db.Name)
		}
		return err
	})
	c.DatabaseChecked = failed == nil
	if taken := inUse.find("addon", c.Name); taken != nil {
		return op.Fail("FileExistsError", "%s has an addon %s or its records, although its source is not here",
			taken[0].Holder, c.Name).
			Remedy("Choose another name: a new addon under this one would delete the fields and records of the old one.")
	}
	return ctx.Err()
}
