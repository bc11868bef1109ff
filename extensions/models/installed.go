package models

import (
	"context"
	"slices"
	"strings"

	"oduit-ls/extensions/internal/live"
)

// Runtime is what the database says of a model or a field.
type Runtime struct {
	RuntimeExists  *bool    `json:"runtime_exists,omitzero" jsonschema:"Whether the database has it; absent if none was consulted."`
	RuntimeModules []string `json:"runtime_source_modules" jsonschema:"The installed addons that define it."`
}

func (r Runtime) inDatabase() bool { return r.RuntimeExists != nil && *r.RuntimeExists }

// runtimeOf is about the whole model if field is empty. Definers are the addons that have it in the source.
func (s *scope) runtimeOf(ctx context.Context, flags live.Flags, model, field string, definers []string) (r Runtime) {
	_ = live.Consult(ctx, s.Call, flags, func(db *live.DB) error {
		fields, err := db.Fields(model)
		if err != nil {
			return err
		}
		fields = slices.DeleteFunc(fields, func(f live.Field) bool { return field != "" && f.Name != field })
		if r = (Runtime{new(len(fields) > 0), modulesOf(fields)}); r.inDatabase() || definers == nil {
			return nil
		}
		states, err := db.States(definers...)
		if err != nil {
			return err
		}
		thing := strings.TrimSuffix(model+"."+field, ".")
		if i := slices.IndexFunc(states, func(state live.State) bool { return state.Installed }); i >= 0 {
			s.Warn("%s is in the source, but not yet in the database", thing)
			s.Remedy("%s", live.UpdateAdvice([]string{states[i].Module}))
		} else {
			s.Warn("%s is not in the database, since %s is not installed", thing, definers[0])
		}
		return nil
	})
	return r
}

func modulesOf(fields []live.Field) (modules []string) {
	for _, field := range fields {
		modules = append(modules, field.Modules...)
	}
	return slices.Compact(slices.Sorted(slices.Values(modules)))
}

// addRuntime lets a field exist that is only in the database, as one made in the interface is.
func (s *scope) addRuntime(ctx context.Context, flags live.Flags, l *FieldLocation) {
	l.Runtime = s.runtimeOf(ctx, flags, l.Model, l.Field, l.DefinedIn)
	if l.RuntimeOnly = l.inDatabase() && !l.Exists; l.RuntimeOnly {
		l.Exists, l.Rationale = true, "The database has the field, but no addon's source does."
		s.Warn("%s.%s is only in the database: it was made in the interface, or its source was removed", l.Model, l.Field)
	}
}

// Installed is what the database has of a model. It is empty without one.
type Installed struct {
	Fields              []InstalledField `json:"installed_fields" page:"true"`
	ExtensionFields     []InstalledField `json:"installed_extension_fields" page:"true" jsonschema:"Those that an addon other than the declaring one defines or changes."`
	InstalledViews      []live.View      `json:"installed_view_extensions" page:"true"`
	InstalledModules    []string         `json:"installed_extension_modules"`
	FieldCount          int              `json:"installed_field_count"`
	ExtensionFieldCount int              `json:"installed_extension_field_count"`
	InstalledViewCount  int              `json:"installed_view_extension_count"`
}

// InstalledField is a field in the database.
type InstalledField struct {
	live.Field
	Joined string `json:"modules" jsonschema:"module_names in one text, as oduit has it."`
}

func installedOf(db *live.DB, model string) (in Installed, err error) {
	fields, err := db.Fields(model)
	if err != nil {
		return in, err
	}
	views, err := db.Views(model, false)
	if err != nil {
		return in, err
	}
	var declarers []string
	if i := slices.IndexFunc(fields, func(f live.Field) bool { return f.Name == "id" }); i >= 0 {
		declarers = fields[i].Modules
	} else if len(fields) == 0 {
		db.Warn("%s is not installed in %s", model, db.Name)
	}
	isDeclarer := func(module string) bool { return slices.Contains(declarers, module) }
	for _, field := range fields {
		listed := InstalledField{field, strings.Join(slices.Sorted(slices.Values(field.Modules)), ", ")}
		if in.Fields = append(in.Fields, listed); slices.ContainsFunc(field.Modules, func(module string) bool { return !isDeclarer(module) }) {
			in.ExtensionFields = append(in.ExtensionFields, listed)
		}
	}
	in.InstalledModules = slices.DeleteFunc(modulesOf(fields), isDeclarer)
	in.InstalledViews = slices.DeleteFunc(views, func(view live.View) bool { return view.Parent == nil || !view.Active })
	in.FieldCount, in.ExtensionFieldCount, in.InstalledViewCount = len(in.Fields), len(in.ExtensionFields), len(in.InstalledViews)
	return in, nil
}
