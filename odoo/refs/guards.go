package refs

// questions is what the code of a file asks about before it relies on it.
type questions struct {
	// names are those that it tests for, as in `"sale.order" in self.env` or `hasattr(record, "name")`.
	names map[string]bool
	// installed is set if it asks which addons are installed. What depends on the answer cannot be followed.
	installed bool
}

func (q *questions) ask(name string) {
	if q.names == nil {
		q.names = map[string]bool{}
	}
	q.names[name] = true
}

func (q *questions) noteString(text string) { q.installed = q.installed || text == "ir.module.module" }

func (q *questions) noteAttribute(name string) { q.installed = q.installed || name == "_init_modules" }

func (r *reader) markGuarded() {
	for i := range r.References {
		ref := &r.References[i]
		ref.Guarded = ref.Guarded || r.questions.installed || r.questions.names[ref.Name]
	}
}
