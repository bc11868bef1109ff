package refs

import (
	"slices"
	"strings"

	"oduit-ls/odoo/series"
	"oduit-ls/odoo/syntax/python/ast"
)

// ormParameter is a parameter of one of the ORM's methods that holds names.
type ormParameter struct {
	keywords string // its names in one series or another, with blanks between
	position int    // -1 if it differs between series
	shape    shape
	// lenient is set where a text that is no field is no fault, or means something else.
	lenient bool
}

var (
	searchDomain = ormParameter{keywords: "domain args", shape: aDomain}
	fieldValues  = ormParameter{keywords: "vals vals_list values default", shape: someValues}
	fieldNames   = ormParameter{keywords: "fnames field_names allfields fields_list", shape: fieldPaths, lenient: true}
	sortOrder    = ormParameter{keywords: "order orderby", position: -1, shape: anOrder, lenient: true}
	pathOrLambda = ormParameter{keywords: "func", shape: fieldPaths}
)

// groupings are those of read_group and _read_group, whose order differs by series.
var groupings = []ormParameter{
	searchDomain, sortOrder,
	{position: 1, keywords: "groupby", shape: aGrouping, lenient: true},
	{position: 2, keywords: "fields aggregates", shape: aGrouping, lenient: true},
}

var ormParameters = map[string][]ormParameter{
	"search":          {searchDomain, sortOrder},
	"_search":         {searchDomain, sortOrder},
	"search_count":    {searchDomain},
	"filtered_domain": {searchDomain},
	"_where_calc":     {searchDomain},
	"search_read":     {searchDomain, sortOrder, {keywords: "fields", position: 1, shape: fieldPaths, lenient: true}},
	"search_fetch":    {searchDomain, sortOrder, {keywords: "field_names", position: 1, shape: fieldPaths}},
	"web_search_read": {
		searchDomain, sortOrder, {keywords: "specification", position: 1, shape: someValues, lenient: true},
	},
	"read_group":           groupings,
	"_read_group":          groupings,
	"web_read_group":       groupings,
	"formatted_read_group": groupings,
	"create":               {fieldValues},
	"write":                {fieldValues},
	"update":               {fieldValues},
	"new":                  {fieldValues},
	"copy":                 {fieldValues},
	"copy_data":            {fieldValues},
	"read":                 {{keywords: "fields", shape: fieldPaths}},
	"web_read":             {{keywords: "specification", shape: someValues, lenient: true}},
	"fetch":                {fieldNames},
	"fields_get":           {fieldNames},
	"default_get":          {fieldNames},
	"modified":             {fieldNames},
	"flush":                {fieldNames},
	"flush_model":          {fieldNames},
	"flush_recordset":      {fieldNames},
	"invalidate_cache":     {fieldNames},
	"invalidate_model":     {fieldNames},
	"invalidate_recordset": {fieldNames},
	"mapped":               {pathOrLambda},
	"filtered":             {pathOrLambda},
	"grouped":              {{keywords: "key", shape: fieldPaths}},
	"sorted":               {{keywords: "key", shape: anOrder}},
}

// keepTheModel are the methods that give records of the model that they are called on. The last two are those of
// the Form of tests.
var keepTheModel = strings.Fields(`sudo with_context with_user with_company with_env with_prefetch search search_fetch
	browse filtered filtered_domain sorted exists ensure_one create copy new union concat _filtered_access
	_filter_access_rules edit save`)

// ormCall reads a call of a method on what is, or may be, a recordset.
func (w *walker) ormCall(name string, records value, e *ast.Call) value {
	item := unknown
	if name == "mapped" || name == "filtered" || name == "sorted" || name == "grouped" {
		item = records
	}
	first := firstOf(w.arguments(e, item))
	if !records.isRecords() {
		return unknown
	}
	w.search = search{certain: true, inMemory: name == "filtered_domain"}
	for _, parameter := range ormParameters[name] {
		meant := w.purpose(parameter.shape, records)
		meant.ref.Guess = parameter.lenient
		w.read(e.Argument("", parameter.position), meant)
		for keyword := range strings.FieldsSeq(parameter.keywords) {
			w.read(e.Argument(keyword, -1), meant)
		}
	}
	w.search = search{}
	switch name {
	case "with_context":
		// The context may be meant for any model that the call leads to.
		w.read(e, w.purpose(aContext, records.doubted()))
	case "mapped":
		if mapped := w.resultOfKey(e, records, first); mapped.isRecords() || mapped.open {
			return mapped
		}
		return listOf(scalar)
	case "grouped":
		return mappingOf(w.resultOfKey(e, records, first), records)
	case "_read_group":
		return w.groups(e, records)
	case "default_get", "copy_data", "read", "search_read", "fields_get":
		return w.valuesFor(e, records)
	}
	if slices.Contains(keepTheModel, name) && (name != "save" && name != "edit" || !w.hasMethod(records, name)) {
		return records
	}
	return unknown
}

func (w *walker) hasMethod(records value, name string) bool {
	return slices.ContainsFunc(records.owners, func(owner Owner) bool {
		model := owner.In(w.Schema())
		return model == nil || model.Chain(name) != nil
	})
}

// resultOfKey is what the first argument of mapped or grouped gives for a record.
func (w *walker) resultOfKey(e *ast.Call, records, first value) value {
	argument := e.Argument("", 0)
	if path, isText := ast.StringValue(argument); isText {
		return w.follow(records, path)
	} else if _, isLambda := argument.(*ast.Lambda); isLambda {
		return first
	}
	return unknown
}

// groups is the result of _read_group: a tuple for each group, with its keys and then its aggregates.
func (w *walker) groups(e *ast.Call, records value) value {
	if !series.ReadGroupGivesTuples.In(w.Series()) {
		return unknown
	}
	var parts []value
	for position, keyword := range []string{"groupby", "aggregates"} {
		argument := e.Argument(keyword, position+1)
		specs, written := ast.Items(argument)
		if argument != nil && !written {
			return unknown
		}
		for _, spec := range specs {
			written, isText := ast.StringValue(spec)
			field, function, _ := strings.Cut(written, ":")
			switch {
			case !isText:
				return unknown
			case written == "id:recordset":
				parts = append(parts, records)
			case function == "recordset" || function == "" && keyword == "groupby":
				parts = append(parts, w.follow(records, field))
			default:
				parts = append(parts, scalar)
			}
		}
	}
	return listOf(tupleOf(parts...))
}

// action reads the domain and the context of an action that is written as a dict.
func (w *walker) action(e *ast.Dict, model string) {
	if model == "" || model == someText {
		return
	}
	kind, _ := ast.StringValue(e.Get("type"))
	opensWindow := kind == "ir.actions.act_window" && w.isFile
	if name, isText := w.text(e.Get("res_model")); isText && opensWindow {
		w.note(w.reference(Model, w.place.Use), name)
	}
	searched := w.purpose(aDomain, recordsOf(model))
	searched.ref.Guess, w.search = !opensWindow, search{certain: opensWindow}
	w.read(e.Get("domain"), searched)
	w.search = search{}
	w.read(e.Get("context"), w.purpose(aContext, recordsOf(model)))
}
