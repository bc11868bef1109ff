package check

import "oduit-ls/odoo/loaded/views"

// View is a view whose arch is in the file that is checked.
type View struct {
	*views.View
	Record *Record
	// Fault is the first instruction that fails when Odoo loads the view, or nil. It may be another view's, which this
	// one has broken. Later faults are left out, since they may only seek what the first was to add.
	Fault *views.Fault
	// Refusal is set if the combined view passes a limit of ours.
	Refusal *views.Fault

	checker *Checker
}

// Combined is the view with all those that Odoo surely has when it loads it. The result is valid until the hook returns
// or combines another view.
func (v *View) Combined() *views.Combination { return v.checker.AsLoaded(v.View) }

// OwnFault reports whether the view has a Fault in its own arch.
func (v *View) OwnFault() bool { return v.Fault != nil && v.Fault.Spec.Origin == &v.Origin }

func (w *walk) views(records []*Record) {
	visit := visitor(w, func(rule *Rule) func(*Pass, *View) { return rule.View })
	faulty := map[*views.View]bool{}
	for _, view := range w.file.resolve().Faulty {
		faulty[view] = true
	}
	for _, record := range records {
		loaded := record.Loaded
		if loaded == nil || loaded.Path != w.file.Path || loaded.Start != record.Span.Start || w.file.full() {
			continue
		}
		// Odoo applies no inactive view, and one may be meant for when others are on.
		if w.Views().IsDormant(loaded) {
			continue
		}
		view := &View{View: loaded, Record: record, checker: w.Checker}
		if faulty[loaded] {
			w.judge(view)
		}
		visit(view)
	}
}

// judge sets the faults of a view that has some. It copies them, since the combination is used again.
func (w *walk) judge(view *View) {
	combined := view.Combined()
	if combined.Refusal != nil {
		view.Refusal = new(*combined.Refusal)
	}
	if combined.IsUndecided() {
		w.Skipped.Views = append(w.Skipped.Views, view.ID)
	} else if len(combined.Faults) > 0 {
		view.Fault = new(combined.Faults[0])
	}
}
