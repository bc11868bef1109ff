package refs

import "slices"

// form tells the few objects other than recordsets that the resolver follows.
type form uint8

const (
	ordinary    form = iota
	environment      // env
	fieldTable       // the _fields of the owners
	instance         // self in a test or a controller
)

// value is what the resolver knows of a Python value. The zero value is surely no recordset, as None is.
// Values are never changed in place.
type value struct {
	form form
	// owners are the models that it may be a recordset of.
	owners []Owner
	// open is set if it may also be anything else.
	open bool
	// text is the value of a constant string, or someText.
	text string
	// contents is nil unless it is a collection that may hold recordsets.
	contents *contents
	// literals are the dicts and lists that it may be.
	literals []*literal
}

// contents is what a list, a tuple or a mapping holds.
type contents struct {
	item  value   // what a loop over it gives
	entry value   // what a subscript gives
	parts []value // of a tuple, one by one
	depth int     // of collections in collections
}

// someText stands for a string whose value is not known.
const someText = "\x00"

var (
	unknown = value{open: true}
	scalar  = value{text: someText}
)

// The limits keep each value small, whatever the code does. What passes one becomes unknown.
const (
	maxAlternatives = 4
	maxContentDepth = 2
	maxParts        = 8
)

func recordsOf(model string) value { return ownedBy(Owner{Model: model}) }

// ownedBy is unknown for an owner without a model.
func ownedBy(owner Owner) value {
	if owner.Model == "" {
		return unknown
	}
	return value{owners: []Owner{owner}}
}

// isCertain reports whether it is a recordset of one model, if it is one at all.
func (v value) isCertain() bool { return len(v.owners) == 1 && !v.open }

func (v value) isRecords() bool { return v.form == ordinary && len(v.owners) > 0 }

// isEmpty reports whether nothing can come of it that has fields.
func (v value) isEmpty() bool {
	return v.form == ordinary && len(v.owners) == 0 && !v.open && v.contents == nil
}

// records leaves out all but the recordsets that it may be.
func (v value) records() value { return value{owners: v.owners, open: v.open} }

// doubted is the same value as a mere convention.
func (v value) doubted() value {
	v.open = true
	return v
}

// then is where a field leads. It does not ask whether there is such a field, so that a check can say where
// a path breaks off.
func (v value) then(field string) value {
	next := value{open: v.open}
	for _, owner := range v.owners {
		if len(owner.Via) < maxPath {
			next.owners = append(next.owners, owner.then(field))
		}
	}
	return next
}

// join is a value that is one of two.
func join(a, b value) value {
	if a.form != b.form {
		switch {
		case a.isEmpty():
			return b
		case b.isEmpty():
			return a
		case a.form == environment || b.form == environment: // As in "env = env or self.env".
			return value{form: environment}
		}
		return unknown
	}
	a.open = a.open || b.open
	for _, owner := range b.owners {
		if slices.ContainsFunc(a.owners, owner.equals) {
			continue
		} else if len(a.owners) == maxAlternatives {
			a.open = true
		} else {
			a.owners = append(slices.Clip(a.owners), owner)
		}
	}
	for _, other := range b.literals {
		if len(a.literals) < maxAlternatives && !slices.Contains(a.literals, other) {
			a.literals = append(slices.Clip(a.literals), other)
		}
	}
	if a.text == "" {
		a.text = b.text
	} else if b.text != "" && b.text != a.text {
		a.text = someText
	}
	a.contents = joinContents(a.contents, b.contents)
	return a
}

func joinContents(a, b *contents) *contents {
	if a == nil || a == b {
		return b
	} else if b == nil {
		return a
	}
	joined := &contents{item: join(a.item, b.item), entry: join(a.entry, b.entry), depth: max(a.depth, b.depth)}
	for i := 0; len(a.parts) == len(b.parts) && i < len(a.parts); i++ {
		joined.parts = append(joined.parts, join(a.parts[i], b.parts[i]))
	}
	return joined
}

// covers reports whether joining another value to this one would add no model.
func (v value) covers(other value) bool {
	joined := join(v, other)
	return joined.open == v.open && len(joined.owners) == len(v.owners) && joined.form == v.form
}

func (v value) depth() int {
	if v.contents == nil {
		return 0
	}
	return v.contents.depth
}

// mappingOf is a dict.
func mappingOf(key, entry value) value {
	depth := 1 + max(key.depth(), entry.depth())
	if depth > maxContentDepth {
		return unknown
	}
	return value{contents: &contents{item: key, entry: entry, depth: depth}}
}

func listOf(item value) value { return mappingOf(item, item) }

func tupleOf(parts ...value) value {
	var item value
	for _, part := range parts {
		item = join(item, part)
	}
	tuple := listOf(item)
	if tuple.contents != nil && len(parts) <= maxParts {
		tuple.contents.parts = parts
	}
	return tuple
}

// item is what a loop over the value gives. A list of dicts and its dicts count as the same literal.
func (v value) item() value {
	item := value{open: v.open, literals: v.literals}
	if v.isRecords() {
		item.owners = v.owners
	}
	if v.contents != nil {
		return join(item, v.contents.item)
	} else if item.isEmpty() {
		item.open = true
	}
	return item
}

// part is what unpacking the value into count names gives to one of them.
func (v value) part(position, count int) value {
	if v.contents != nil && len(v.contents.parts) == count && !v.open {
		return v.contents.parts[position]
	}
	return v.item()
}
