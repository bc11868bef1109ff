package data

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/check/rules/internal/facts"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/orm"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/text"
)

func (f *findings) inEntry(e *entry) {
	last := make(map[*orm.Field]int, len(e.values))
	for i, v := range e.values {
		last[v.field] = i
	}
	for i := range e.values {
		v := &e.values[i]
		// The loader converts these itself, before the model sees them.
		isConverted := e.origin != inDict && slices.Contains(convertedKinds, v.field.Kind())
		if isConverted {
			f.asNumber(v, true)
		}
		switch {
		case last[v.field] != i:
			f.overwritten(v, &e.values[last[v.field]])
		case isDropped(v.field):
			f.dropped(e, v)
		case !isConverted:
			f.asStored(e, v)
		}
	}
	f.lackingIn(e)
}

var convertedKinds = []string{"integer", "float", "monetary", "many2one"}

func (f *findings) overwritten(v, later *given) {
	if v.element != nil && len(v.element.Children) > 0 && v.element.Children[0].Tag == "record" {
		return // Odoo makes the records in both.
	}
	if v.form == later.form && f.File.Written(v.span) == f.File.Written(later.span) && v.form != unknown {
		return // Nothing is lost.
	}
	f.ignore(v.nameSpan, "%s is given again on line %d, and only that value counts", v.field.Name,
		f.File.Line(later.nameSpan.Start)).mend("Remove one of the two, or join them.")
}

// isDropped reports whether a field surely has no column for a value, and no inverse that would take it.
func isDropped(field *orm.Field) bool {
	for field.Delegate != nil {
		field = field.Delegate
	}
	if !field.IsGiven("compute") && !field.IsGiven("related") || field.IsGiven("inverse") || !field.IsPlain() {
		return false
	}
	stored, known := field.Stored()
	readonly := field.Attribute("readonly").Kind
	return !stored && known && (!field.IsGiven("related") || readonly == python.Absent || readonly == python.True)
}

func (f *findings) dropped(e *entry, v *given) {
	// Odoo's own write puts a value into the cache first, and that of an x2many reaches the other records from there.
	if isToMany(v.field) || !e.creates || facts.HandlingOf(f.Pass, e.model).Mentions(v.field.Name) {
		return
	}
	f.ignore(v.nameSpan, "%s is computed and has no inverse, so Odoo drops this value", v.field.Name).
		mend("Remove it, or set the field that it is computed from.")
}

// asStored judges a value that reaches the model as it is written. It takes back its errors if the model's own code
// may turn the value into another first.
func (f *findings) asStored(e *entry, v *given) {
	before := len(f.all)
	switch kind := v.field.Kind(); {
	case kind == "date" || kind == "datetime":
		f.asDate(e, v)
	case v.form == unknown:
	case isToMany(v.field):
		f.asCommands(v)
	case v.isNothing():
	case kind == "many2one" && !e.creates:
		if !v.isFalsy() && (v.form == aList || v.form == aText) {
			f.ignore(v.span, "write empties %s, since %s is no record", v.field.Name, v).
				mend("Give it the ref of one record.")
		}
	case slices.Contains(convertedKinds, kind):
		f.asNumber(v, false)
	case kind == "boolean":
		f.asBoolean(e, v)
	case kind == "selection":
		f.asChoice(v)
	case kind == "reference":
		f.asReference(v)
	case kind == "binary" && !v.isFalsy() && v.form != aText && !ownerOf(v.field).IsGiven("compute"):
		f.refuse(v.span, "%s takes the content of a file, not %s", v.field.Name, v).
			mend(`Write type="base64" and file="addon/path".`)
	case v.form == aFunction:
		f.ignore(v.span, "%s gets the text of a function that is not called", v.field.Name).mend("Call it.")
	}
	if len(f.all) == before {
		return
	}
	mayBeReplaced := !isBases(e.model, v.field) && facts.HandlingOf(f.Pass, e.model).MaySet(v.field.Name, e.has)
	if mayBeReplaced || v.isFalsy() && facts.IsConsumed(f.Pass, e.model, v.field.Name) {
		f.all = f.all[:before]
	}
}

// isBases is for the fields of Odoo's own technical models, whose code gives defaults and mends no value.
func isBases(model *orm.Model, field *orm.Field) bool {
	isTechnical := strings.HasPrefix(model.Name, "ir.") || model.Name == "res.groups" || model.Name == "res.users"
	first := len(field.Definitions) - 1
	return isTechnical && first >= 0 && field.Definitions[first].Class.Addon == "base"
}

// asNumber judges the value of a number or a many2one. The loader is stricter than the model about an empty one.
func (f *findings) asNumber(v *given, byLoader bool) {
	kind, trimmed := v.field.Kind(), strings.TrimSpace(v.text)
	isWhole := kind == "integer" || kind == "many2one"
	switch {
	case v.isFalsy() && (kind == "many2one" || !byLoader):
	case v.form == aRecord && !isWhole:
		f.ignore(v.span, "%s is no relation, so it gets the number of this record", v.field.Name).
			mend("Give it a number, or correct the name of the field.")
	case v.form == aText && kind == "many2one" && !wholeNumber.MatchString(trimmed):
		if v.field.Name != "inherit_id" || !strings.Contains(trimmed, ".") { // That one is the subject of invalid-view.
			f.asLink(v, trimmed)
		}
	case v.form == aText && isWhole && !wholeNumber.MatchString(trimmed):
		f.suggestEval(v, f.refuse(v.span, "%s takes a whole number, not %s", v.field.Name, v).
			mend("Write digits only."))
	case v.form == aText && !isWhole && !anyNumber.MatchString(trimmed):
		f.suggestEval(v, f.refuse(v.span, "%s takes a number, not %s", v.field.Name, v).mend("Write it as 1234.5."))
	case v.isContainer() && kind == "many2one":
		f.refuse(v.span, "%s takes one record, not %s", v.field.Name, v).mend("Give it the ref of one record.")
	case v.isContainer() || v.form == aNone || v.form == aFunction || v.form == aMoment:
		f.refuse(v.span, "%s takes a number, not %s", v.field.Name, v).mend("Give it one, or leave the field out.")
	case kind == "integer" && (v.form == aText || v.form == aWhole):
		if number, _ := strconv.ParseFloat(trimmed, 64); number > math.MaxInt32 || number < math.MinInt32 {
			f.refuse(v.span, "%s is too large for the integer %s", trimmed, v.field.Name).
				mend("The largest is 2147483647.")
		}
	}
}

var (
	plainID = lazyregexp.Compile(`^[A-Za-z_][\w-]*(?:\.[\w-]+)?$`)
	// looksLikeCode matches what people write in an eval.
	looksLikeCode = lazyregexp.Compile(`^(?:False|True|None|\[.*\]|[\w.]*\(.*\).*|\d+ *[+*] *\d.*)$`)
)

// asLink is for a text where a many2one needs a record.
func (f *findings) asLink(v *given, written string) {
	found := f.refuse(v.span, "%s takes a record, not the text %s", v.field.Name, v).
		mend("Name the record by its XML id, in the attribute ref.")
	if v.code != nil {
		found.mend("Write ref(…) around the XML id.")
	} else if id := index.Qualify(f.Addon.Name, written); plainID.MatchString(written) &&
		(len(f.Records(id, f.Addon)) > 0 || facts.IsImplied(f.Pass, id)) {
		found.offer(`Write ref="`+written+`"`, false, f.textToAttribute(v, "ref")...)
	}
	f.suggestEval(v, found)
}

// suggestEval gives its remedy to a text that was meant to be evaluated.
func (f *findings) suggestEval(v *given, found *finding) {
	if v.code == nil && v.element != nil && looksLikeCode.MatchString(strings.Join(strings.Fields(v.text), " ")) {
		found.mend("Odoo evaluates no text: move it into the attribute eval.").
			offer("Move the text into eval", false, f.textToAttribute(v, "eval")...)
	}
}

// textToAttribute turns the text of a plain <field> into one of its attributes.
func (f *findings) textToAttribute(v *given, name string) []edit.Edit {
	field, written := v.element, strings.TrimSpace(v.text)
	if field == nil || len(field.Attrs) != 1 || len(field.Children) > 0 || strings.ContainsAny(written, `<&"`) {
		return nil
	}
	rest := text.Span{Start: field.Attrs[0].Span.End + 1, End: field.Span.End}
	return []edit.Edit{fix.Replace(rest, " "+name+`="`+written+`"/>`)}
}

func (f *findings) asBoolean(e *entry, v *given) {
	trimmed := strings.ToLower(strings.TrimSpace(v.text))
	switch {
	case v.form == aRecord:
		f.ignore(v.span, "%s is a boolean, which any record makes true", v.field.Name).mend(`Write eval="True".`)
	case v.form != aText || isYes(trimmed) || trimmed == "on":
	case e.origin == inDict && v.text != "":
		f.ignore(v.span, "the text %s makes %s true", v, v.field.Name).mend("Write True or False, without quotes.")
	case e.origin != inDict && facts.IsOn(v.text):
		f.ignore(v.span, "Odoo takes %s for true, as it does any text but 0, false and off", v).
			mend(`Write eval="False" or eval="True".`)
	}
}

func (f *findings) asDate(e *entry, v *given) {
	example := map[string]string{"date": "2030-12-31", "datetime": "2030-12-31 23:59:00"}[v.field.Kind()]
	switch {
	case v.form == unknown:
		if sample := sampleOfStrftime(v.expr); sample != "" && !isMoment(sample, v.field.Kind()) {
			f.refuse(v.span, "%s takes a %s, and this gives one like %q", v.field.Name, v.field.Kind(), sample).
				mend("Use the format %Y-%m-%d, or %Y-%m-%d %H:%M:%S.")
		}
	case v.form == aMoment:
	case v.isFalsy():
		stored, _ := v.field.Stored()
		if v.form == aText && stored && !f.On(series.EmptyDatesAreNull) && e.isNew(f.Pass) {
			f.refuse(v.span, "%s takes no empty text in this series", v.field.Name).mend(`Write eval="False".`)
		}
	case v.form != aText || !isMoment(v.text, v.field.Kind()):
		f.suggestEval(v, f.refuse(v.span, "%s takes a %s, not %s", v.field.Name, v.field.Kind(), v).
			mend("Write it as "+example+", with nothing around it."))
	}
}

func (f *findings) asChoice(v *given) {
	keys, complete := v.field.Keys()
	isOnlyCopied := v.field.IsGiven("related") && v.field.Attribute("readonly").Kind != python.False
	if !complete || isOnlyCopied || v.isFalsy() || v.form == aText && slices.Contains(keys, v.text) {
		return
	}
	if isViewType := v.field.Name == "view_mode" || v.field.Model.Name == "ir.ui.view"; isViewType &&
		(v.text == "tree" && f.On(series.ListViews)) {
		return // It is the subject of dropped-syntax.
	}
	found := f.refuse(v.span, "%s is no value of the selection %s", v, v.field.Name).mend(choicesRemedy(keys))
	if v.form != aText {
		return
	}
	if provider := providerOfKey(f.Pass, v.field, v.text); provider != "" {
		found.message += " without the addon " + provider
		found.mend(`Add "` + provider + `" to depends in the manifest.`).tolerated = facts.LoadedFirst(f.Pass)[provider]
		return
	}
	if trimmed := strings.TrimSpace(v.text); slices.Contains(keys, trimmed) && v.code == nil && v.element != nil {
		content := text.Span{Start: v.element.StartTag.End, End: v.element.EndTagSpan.Start - int32(len("</"))}
		found.mend("Remove the white space around it.").
			offer("Remove the white space", true, fix.Replace(content, trimmed))
		return
	}
	found.wrong, found.known, found.written = v.text, keys, spanOf(f.Pass, v.text, v.span)
	f.suggestEval(v, found)
}

func choicesRemedy(keys []string) string {
	const shown = 12
	if len(keys) > shown {
		return "It takes " + strings.Join(keys[:shown], ", ") + " and others."
	}
	return "It takes " + strings.Join(keys, ", ") + "."
}

// providerOfKey is an addon that adds a key to a selection and could become a dependency, or "".
func providerOfKey(p *check.Pass, field *orm.Field, key string) string {
	if provider := facts.JudgeChoice(p, field, key).Provider; provider != "" && !facts.DependsOnUs(p, provider) {
		return provider
	}
	return ""
}

func (f *findings) asReference(v *given) {
	model, number, _ := strings.Cut(v.text, ",")
	switch {
	case v.form == aRecord && v.code == nil, v.isFalsy() && v.form != aText:
	case v.form != aText || !wholeNumber.MatchString(strings.TrimSpace(number)):
		f.refuse(v.span, "%s takes a model and a number with a comma between, not %s", v.field.Name, v).
			mend(`Name the record in the attribute ref, or write eval="False" for none.`)
	case f.Schema().Model(model) == nil && len(f.Schema().Unnamed) == 0:
		f.refuse(v.span, "there is no model %s for %s to refer to", model, v.field.Name).
			mend("Name the record in the attribute ref.")
	}
}
