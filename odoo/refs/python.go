package refs

import (
	"slices"
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/python"
	"oduit-ls/odoo/text"
)

// walker goes through Python word by word. It knows which records an
// expression stands for only where the text says so: self, env["x"], the
// fields of those, and a name that was just given one of them.
type walker struct {
	*reader
	place  Reference // the class and member that we are in
	locals map[string]Owner

	words   []python.Word
	open    []bracket
	records Owner // what the words up to here stand for
	// superEnd is the word that closes the last super().
	superEnd int
}

// bracket is one that is open.
type bracket struct {
	sign, callee string
	receiver     Owner
	argument     int
	keyword      string
	result       Owner // what the whole stands for once it closes
}

var (
	keepRecords = strings.Fields("sudo with_context with_user with_company with_env search browse filtered filtered_domain sorted exists create copy new")
	takeDomain  = strings.Fields("search _search search_count search_read search_fetch filtered_domain read_group _read_group")
	ofEnv       = map[string]string{"user": "res.users", "company": "res.company", "companies": "res.company"}
)

func (r *reader) python() {
	var classes []*index.Class
	if r.addon != nil {
		classes = slices.DeleteFunc(slices.Clone(r.Code(r.addon).Classes), func(class *index.Class) bool { return class.Path != r.path })
	}
	w, lines := &walker{reader: r, locals: map[string]Owner{}}, text.NewMapper(r.Source)
	for w.words = range python.Statements(r.Source) {
		line := lines.Line(int(w.words[0].Span.Start))
		for len(classes) > 0 && classes[0].Lines.Last < line {
			classes = classes[1:]
		}
		if w.place = (Reference{}); len(classes) > 0 && classes[0].Lines.First <= line {
			w.enter(classes[0], line)
		}
		w.statement()
	}
}

// enter finds the member that a line belongs to; a decorator belongs to its method.
func (w *walker) enter(class *index.Class, line int) {
	w.place.Class = class
	declared := Reference{Use: Declaration, Owner: w.own(), Class: class}
	if field := class.Field(w.words[0].Text); field != nil && field.NameSpan == w.words[0].Span {
		w.place.Member, declared.Kind, declared.Member = field.Name, Field, field.Name
		w.add(declared, field.NameSpan)
		return
	}
	next, _ := slices.BinarySearchFunc(class.Methods, line, func(method python.Function, line int) int { return method.Lines.Last - line })
	if next == len(class.Methods) {
		return
	} else if method := class.Methods[next]; method.Lines.First == line {
		w.place.Member, declared.Kind, declared.Member = method.Name, Method, method.Name
		w.add(declared, method.NameSpan)
	} else if method.Lines.First < line || w.words[0].Is("@") {
		w.place.Member = method.Name
	}
}

func (w *walker) own() Owner {
	if w.place.Class == nil {
		return Owner{}
	}
	return Owner{Model: w.place.Class.Model}
}

func (w *walker) mention(kind Kind, use Use, owner Owner) Reference {
	m := w.place
	m.Kind, m.Use, m.Owner = kind, use, owner
	return m
}

func (w *walker) at(i int) python.Word { return wordAt(w.words, i) }

func (w *walker) statement() {
	if w.open, w.records, w.superEnd = w.open[:0], (Owner{}), -1; w.words[0].Is("def") || w.words[0].Is("class") {
		clear(w.locals)
	}
	whole := true // the statement's value is one chain of attributes and calls
	for i, word := range w.words {
		before := w.records
		w.records = Owner{}
		switch {
		case opens(word):
			w.push(i, before)
		case closes(word) && len(w.open) > 0:
			if w.open[len(w.open)-1].callee == "super" {
				w.superEnd = i
			}
			w.records, w.open = w.open[len(w.open)-1].result, w.open[:len(w.open)-1]
		case word.Is(",") && len(w.open) > 0:
			top := &w.open[len(w.open)-1]
			top.argument, top.keyword = top.argument+1, ""
		case word.Is(".") || word.Is(":") && i == len(w.words)-1:
			w.records = before
		case word.Kind == python.Name:
			w.name(i, before)
			whole = whole && (len(w.open) > 0 || i <= 3 || w.at(i-1).Is("."))
		case word.Kind == python.String && isWhole(w.words, i):
			w.literal(i)
		default:
			whole = whole && (len(w.open) > 0 || i == 1)
		}
	}
	if !whole {
		w.records = Owner{}
	}
	if w.at(1).Is("=") {
		w.locals[w.words[0].Text] = w.records
	} else if w.words[0].Is("for") {
		if w.locals[w.at(1).Text] = (Owner{}); w.at(2).Is("in") {
			w.locals[w.at(1).Text] = w.records
		}
	}
}

func (w *walker) push(i int, receiver Owner) {
	b := bracket{sign: w.words[i].Text, receiver: receiver}
	if w.at(i-1).Kind == python.Name {
		b.callee = w.words[i-1].Text
	}
	switch {
	case b.sign == "(" && b.callee == "super":
		b.result = w.own()
	case b.sign == "(" && slices.Contains(keepRecords, b.callee), b.sign == "[" && w.at(i+1).Kind == python.Number:
		b.result = receiver
	}
	if w.open = append(w.open, b); b.sign == "(" && slices.Contains(takeDomain, b.callee) {
		w.domain(w.words[i+1:], w.mention(Field, Python, receiver))
	}
}

func (w *walker) name(i int, receiver Owner) {
	word := w.words[i]
	switch attribute := w.at(i - 1).Is("."); {
	case !attribute && w.at(i+1).Is("=") && len(w.open) > 0:
		if w.open[len(w.open)-1].keyword = word.Text; word.Text == "domain" && w.inField() {
			m := w.mention(Field, Domain, w.own().then(w.place.Member))
			m.Optional = true
			if value := w.at(i + 2); value.Kind == python.String {
				w.domain(w.reader.words(value.Span), m)
			} else {
				w.domain(w.words[i+2:], m)
			}
		}
	case !attribute && word.Text == "self":
		w.records = w.own()
	case !attribute:
		w.records = w.locals[word.Text]
	case w.at(i - 2).Is("env"):
		w.records = Owner{Model: ofEnv[word.Text]}
	case receiver.Model == "" || word.Text == "env" || len(receiver.Via) >= maxPath:
	default:
		m := w.mention(Field, Python, receiver)
		m.Super = i-2 == w.superEnd
		if m.Guess, w.records = true, receiver.then(word.Text); w.at(i + 1).Is("(") {
			m.Kind, w.records = Method, receiver
		}
		w.add(m, word.Span)
	}
}

// inField reports whether we are among the arguments of a field's definition.
func (w *walker) inField() bool {
	return len(w.open) > 0 && w.place.Member == w.words[0].Text
}

var (
	relations  = []string{"Many2one", "One2many", "Many2many"}
	takeXMLID  = strings.Fields("ref has_group _has_group has_groups user_has_groups _for_xml_id _xmlid_to_res_id _xmlid_lookup browse_ref")
	takeValues = strings.Fields("write create update new copy")
	dottedName = lazyregexp.Compile(`^\w+(\.[\w-]+)+$`)
)

func (w *walker) literal(i int) {
	word, target := w.words[i], w.words[0].Text
	var inner, call bracket
	depth := 0 // of other brackets inside the call
	for j, b := range slices.Backward(w.open) {
		if j == len(w.open)-1 {
			inner = b
		}
		if b.sign == "(" && b.callee != "" {
			call, depth = b, len(w.open)-1-j
			break
		}
	}
	first, isKey := depth == 0 && call.argument == 0 && call.keyword == "", inner.sign == "{" && w.at(i+1).Is(":")
	switch {
	case w.place.Class == nil && slices.Contains([]string{"_name", "_inherit", "_inherits"}, target):
		// Classes that are no models have these attributes too.
		m := w.mention(Model, Inherit, Owner{})
		m.Guess = true
		w.add(m, word.Span)
	case target == "_name":
		w.add(w.mention(Model, Declaration, Owner{}), word.Span)
	case target == "_inherit" || target == "_inherits" && isKey:
		w.add(w.mention(Model, Inherit, Owner{}), word.Span)
	case target == "_inherits" || target == "_rec_name" || target == "_parent_name":
		w.add(w.mention(Field, Inherit, w.own()), word.Span)
	case target == "_order":
		w.addMatches(w.mention(Field, Python, w.own()), word.Span, orderedBy)
	case inner.callee == "env" && inner.sign == "[":
		m := w.mention(Model, Python, Owner{})
		m.Guess = !w.at(i-3).Is(".") && word.Text != "" && !strings.Contains(word.Text, ".") // another dict may be called env
		w.add(m, word.Span)
		w.open[len(w.open)-1].result = Owner{Model: word.Text}
	case depth == 0 && (call.keyword == "comodel_name" || first && slices.Contains(relations, call.callee)):
		w.add(w.mention(Model, Comodel, Owner{}), word.Span)
	case depth == 0 && call.keyword == "groups", first && slices.Contains(takeXMLID, call.callee):
		m := w.mention(XMLID, Python, Owner{})
		m.Optional, m.Guess = w.at(i+1).Is(","), !strings.Contains(word.Text, ".") && word.Text != ""
		if strings.Contains(call.keyword+call.callee, "group") {
			m.Owner = aGroup
		}
		w.addIDs(m, word.Span)
	case w.inField() && len(w.open) == depth+1 && w.parameter(call, word):
	case target == "@" && len(w.open) == 1 && call.callee == "depends":
		w.addPath(w.mention(Field, Depends, w.own()), word.Span, ".")
	case target == "@" && len(w.open) == 1 && (call.callee == "constrains" || call.callee == "onchange"):
		w.addPath(w.mention(Field, Trigger, w.own()), word.Span, ".")
	case first && (call.callee == "mapped" || call.callee == "filtered" || call.callee == "sorted"):
		if end := w.addPath(w.mention(Field, Python, call.receiver), w.before(word.Span, " ,"), "."); call.callee == "mapped" {
			w.open[len(w.open)-1].result = end
		}
	case isKey && slices.Contains(takeValues, call.callee) && (depth == 1 || depth == 2 && w.open[len(w.open)-2].sign == "["),
		call.callee == "read" && depth == 1 && call.argument == 0:
		w.add(w.mention(Field, Python, call.receiver), word.Span)
	case dottedName.MatchString(word.Text) && call.keyword != "related" && call.callee != "depends":
		for _, kind := range []Kind{Model, XMLID} {
			m := w.mention(kind, Python, Owner{})
			m.Guess = true
			w.add(m, word.Span)
		}
	}
}

var orderedBy = lazyregexp.Compile(`(?:^|,)\s*(\w+)`)

// parameter notes a string among the arguments of a field, if it is a name.
func (w *walker) parameter(call bracket, word python.Word) bool {
	switch keyword := call.keyword; {
	case keyword == "related":
		w.addPath(w.mention(Field, Related, w.own()), word.Span, ".")
	case keyword == "depends":
		w.addPath(w.mention(Field, Depends, w.own()), word.Span, ".")
	case keyword == "compute" || keyword == "inverse" || keyword == "search":
		w.add(w.mention(Method, Compute, w.own()), word.Span)
	case keyword == "currency_field":
		w.add(w.mention(Field, Python, w.own()), word.Span)
	case keyword == "inverse_name" || keyword == "" && call.argument == 1 && call.callee == "One2many":
		w.add(w.mention(Field, Inverse, w.own().then(w.place.Member)), word.Span)
	default:
		return false
	}
	return true
}
