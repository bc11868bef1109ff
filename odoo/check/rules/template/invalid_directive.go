package template

import (
	"bytes"
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/support/spelling"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

var _ = check.Register(&check.Rule{
	Code:     "invalid-directive",
	Severity: check.Error,
	Summary:  "A directive of QWeb is unknown, or stands where QWeb cannot compile it.",
	Explanation: "This is about the templates that the server renders: reports, pages and the bodies of mails. Odoo " +
		"installs them, and fails when it first renders one. From Odoo 19 it tries a mail template when it " +
		"loads it, if its model has a record.\n\n" +
		"Errors are: `t-foreach` without `t-as`; `t-else` or `t-elif` that does not directly follow a `t-if`; " +
		"`t-field` without a dot, or on a `<t>` or a part of a table or a list; and `t-call` of an id without " +
		"its addon. From Odoo 16 they are also `t-as` or `t-lang` without the directive " +
		"that it belongs to, and a variable whose name is none; and from 19, `t-call` on another tag than " +
		"`<t>`.\n\n" +
		"Warnings are: a directive that neither the project's Odoo nor an addon knows, since Odoo ignores it; " +
		"`t-raw` from 15, and a stray `t-value` or `t-options` from 16, which Odoo logs; and " +
		"a widget that there is no converter for.",
	Example: check.Example{
		File: "views/views.xml",
		Bad: `<odoo>
    <template id="books">
        <p t-foreach="books"><t t-esc="book.isbn"/></p>
    </template>
</odoo>
`,
		Good: `<odoo>
    <template id="books">
        <p t-foreach="books" t-as="book"><t t-esc="book.isbn"/></p>
    </template>
</odoo>
`,
	},
	Fix:         check.UnsafeFix,
	ViewElement: inViews(checkDirectives),
	Record:      inMails(checkDirectives),
})

func checkDirectives(p *check.Pass, e element) {
	if e.Tag == "attribute" {
		return
	}
	// A misspelt directive is the cause of whatever else is wrong with its element.
	if !checkKnown(p, e) {
		return
	}
	checkCompanions(p, e)
	checkBranch(p, e)
	checkVariables(p, e)
	checkField(p, e)
	checkCall(p, e)
	checkWidget(p, e)
	if raw := e.Attr("t-raw"); raw != nil && p.On(series.QWebOut) {
		p.Report(raw.NameSpan, "Odoo logs that t-raw is deprecated").WarningIf(true).
			Remedy("Use t-out, with a value that is Markup if it holds HTML.").
			PortFix("Write t-out", fix.Replace(raw.NameSpan, "t-out"))
	}
}

// checkKnown reports whether none of the directives of an element is a misspelling of another.
func checkKnown(p *check.Pass, e element) bool {
	known := true
	for _, attr := range e.Attrs {
		if !isQWebAttribute(attr) || isDirective(p, attr.Name) {
			continue
		}
		like := directivesLike(p, attr.Name)
		near := spelling.Closest(attr.Name, like)
		if attr.Name == "t-out" {
			near = []string{"t-esc"}
		} else if attr.Name == "t-key" && !p.On(series.StrictQWeb) {
			continue // it is harmless, and Odoo says nothing
		}
		isNeeded := func(meant string) bool { return isNeededBy(p, e, meant) }
		fails := slices.ContainsFunc(near, isNeeded)
		if fails {
			near = slices.DeleteFunc(near, func(meant string) bool { return !isNeeded(meant) })
		}
		report := e.refuse(p, attr.NameSpan, "QWeb has no directive %s", attr.Name).
			WarningIf(!fails).Remedy("Remove it.")
		if len(near) > 0 && !e.has(near[0]) {
			report.Remedy(spelling.DidYouMean(near[:1])).
				UnsafeFix("Write "+near[0], fix.Replace(attr.NameSpan, near[0]))
		}
		known = known && len(near) == 0
	}
	return known
}

// isNeededBy reports whether an element cannot be compiled for the lack of a directive.
func isNeededBy(p *check.Pass, e element, directive string) bool {
	if directive == "t-if" || directive == "t-elif" {
		next := sibling(p, e.Node, 1)
		return next != nil && hasAny(next, "t-else", "t-elif") && !e.has("t-if", "t-elif")
	}
	return slices.ContainsFunc(e.Attrs, func(attr xml.Attr) bool {
		return !isOnlyLogged(attr.Name) && slices.Contains(lackedBy(p, e, attr.Name), directive)
	})
}

// isOnlyLogged is for the directives that QWeb leaves unused if they stand alone, and does not refuse.
func isOnlyLogged(directive string) bool {
	return strings.HasPrefix(directive, "t-value") || strings.HasPrefix(directive, "t-options")
}

// consumers are the directives that take options. The editor's snippets become calls.
var consumers = []string{"t-field", "t-out", "t-esc", "t-raw", "t-call", "t-snippet", "t-snippet-call"}

// lackedBy lists the directives of which one must stand beside another, if none does.
func lackedBy(p *check.Pass, e element, directive string) (needed []string) {
	switch {
	case directive == "t-foreach":
		needed = []string{"t-as"}
	case !p.On(series.StrictQWeb):
	case directive == "t-as":
		needed = []string{"t-foreach"}
	case directive == "t-value" || directive == "t-valuef":
		needed = []string{"t-set"}
	case directive == "t-lang":
		needed = []string{"t-call"}
	case directive == "t-options" || strings.HasPrefix(directive, "t-options-"):
		needed = consumers
	}
	if e.has(needed...) {
		return nil
	}
	return needed
}

func checkCompanions(p *check.Pass, e element) {
	for _, attr := range e.Attrs {
		if needed := lackedBy(p, e, attr.Name); len(needed) == 1 {
			e.refuse(p, attr.NameSpan, "%s needs %s on the same element", attr.Name, needed[0]).
				WarningIf(isOnlyLogged(attr.Name)).Remedy("Add it.")
		} else if needed != nil {
			e.refuse(p, attr.NameSpan, "%s needs t-field, t-out or t-call on the same element", attr.Name).
				WarningIf(true).Remedy("Move it to the element that shows the value.")
			return
		}
	}
}

// places holds the index of each element of a file among its siblings, once one of those is asked for.
var places = check.PerFile(func(*check.Pass) map[*xml.Node]int { return map[*xml.Node]int{} })

// sibling is the element some steps after another, or nil.
func sibling(p *check.Pass, node *xml.Node, steps int) *xml.Node {
	known, siblings := places(p), node.Parent.Children
	if _, isKnown := known[node]; !isKnown {
		for i, child := range siblings {
			known[child] = i
		}
	}
	if at := known[node] + steps; 0 <= at && at < len(siblings) {
		return siblings[at]
	}
	return nil
}

func checkBranch(p *check.Pass, e element) {
	branch := e.Attr("t-elif")
	if branch == nil {
		branch = e.Attr("t-else")
	}
	if branch == nil || e.opensInsert {
		return
	}
	before := sibling(p, e.Node, -1)
	isMisspeltTest := func(attr xml.Attr) bool {
		return isQWebAttribute(attr) && !isDirective(p, attr.Name) &&
			spelling.Closest(attr.Name, []string{"t-if", "t-elif"}) != nil
	}
	switch {
	case before != nil && (before.Attr("position") != nil || slices.ContainsFunc(before.Attrs, isMisspeltTest)):
	case before == nil || !hasAny(before, "t-if", "t-elif"):
		e.refuse(p, branch.NameSpan, "%s does not follow an element with t-if or t-elif", branch.Name).
			Remedy("Put it straight after that element, or write a t-if.")
	case hasTextAfter(p, before):
		e.refuse(p, branch.NameSpan, "there is text between %s and the element with its t-if", branch.Name).
			Remedy("Move the text into one of the branches.")
	}
}

// hasTextAfter leaves out text that follows a comment, which QWeb drops along with the comment.
func hasTextAfter(p *check.Pass, node *xml.Node) bool {
	following := bytes.TrimLeft(p.File.Source()[min(int(node.Span.End), len(p.File.Source())):], " \t\r\n")
	return strings.TrimSpace(node.Tail) != "" && !bytes.HasPrefix(following, []byte("<!--"))
}

var variableName = lazyregexp.Compile(`^[A-Za-z_][A-Za-z0-9_]*$`)

func checkVariables(p *check.Pass, e element) {
	for _, attr := range e.Attrs {
		isSet := attr.Name == "t-set"
		switch {
		case !isSet && attr.Name != "t-as":
		case isSet && attr.Value == "0":
			if e.has("t-value", "t-valuef") && p.On(series.QWebOut) {
				e.refuse(p, attr.Span, "the variable 0 cannot be given a value").
					Remedy("Write it as the element's content.")
			}
		case !p.On(series.StrictQWeb) || isSet && strings.HasPrefix(attr.Value, "{"):
		case !variableName.MatchString(attr.Value):
			e.refuse(p, attr.NameSpan, "%s needs the name of a variable, and %q is none", attr.Name, attr.Value).
				Remedy("Use only letters, digits and underscores.")
		}
	}
}

// withoutWidgets are the tags on which QWeb refuses t-field.
var withoutWidgets = strings.Fields("t table tbody thead tfoot tr td li ul ol dl dt dd")

func checkField(p *check.Pass, e element) {
	field := e.Attr("t-field")
	switch {
	case field == nil:
	case slices.Contains(withoutWidgets, e.Tag):
		report := e.refuse(p, field.NameSpan, "t-field cannot stand on <%s>", e.Tag).Remedy("Put it on a <span>.")
		if e.Tag == "t" {
			report.UnsafeFix("Make it a <span>", fix.RenameElement(e.Node, "span")...)
		}
	case !strings.Contains(field.Value, "."):
		shows := "t-esc"
		if p.On(series.QWebOut) {
			shows = "t-out"
		}
		e.refuse(p, field.NameSpan, "t-field needs a record, a dot and a field").
			Remedy("Use "+shows+" for any other value.").UnsafeFix("Write "+shows, fix.Replace(field.NameSpan, shows))
	}
}

func checkCall(p *check.Pass, e element) {
	if assets := e.Attr("t-call-assets"); assets != nil && len(e.Children) > 0 {
		e.refuse(p, assets.NameSpan, "an element with t-call-assets can hold no others").Remedy("Move them out.")
	}
	call := e.Attr("t-call")
	if call == nil {
		return
	}
	if e.Tag != "t" && !strings.HasSuffix(e.Tag, ":t") && p.On(series.QWebCallParameters) {
		e.refuse(p, call.NameSpan, "t-call must stand on a <t>").Remedy("Put a <t> with it inside the <"+e.Tag+">.").
			PortFix("Put the call on a <t>", callInside(p, e, call)...)
	}
	if options := e.Attr("t-call-options"); options != nil && options.Value != "" && p.On(series.QWebOut) {
		e.refuse(p, options.NameSpan, "this series fails on t-call-options").Remedy("Use t-options.").
			UnsafeFix("Write t-options", fix.Replace(options.NameSpan, "t-options"))
	}
	full := p.Addon.Name + "." + call.Value
	if !strings.Contains(call.Value, ".") && len(p.Declarations(p.Addon)[full]) > 0 {
		p.Report(call.Span, "t-call needs the id of a template with its addon").OnUse().Remedy("Write `"+full+"`.").
			UnsafeFix("Write "+full, fix.Replace(call.Span, full))
	}
}

// callInside moves a t-call to a new <t> around what its element holds.
func callInside(p *check.Pass, e element, call *xml.Attr) []edit.Edit {
	src := p.File.Source()
	start, removal := "<t "+p.File.Written(text.Span{Start: call.NameSpan.Start, End: call.Span.End + 1}), fix.RemoveAttribute(src, call)
	if e.EndTagSpan == (text.Span{}) {
		return []edit.Edit{removal, fix.Replace(text.Span{Start: e.Span.End - 2, End: e.Span.End}, ">"+start+" /></"+e.Tag+">")}
	}
	return []edit.Edit{removal, fix.Insert(e.StartTag.End, start+">"), fix.Insert(e.EndTagSpan.Start-2, "</t>")}
}
