package runlog

import (
	"cmp"
	"html"
	"maps"
	"slices"
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/syntax/xml"
)

// This file finds the element of a template that an error of QWeb is about.

var (
	templateLine = lazyregexp.Compile(`(?m)^\s*Template: (\S+)`)
	elementLine  = lazyregexp.Compile(`(?m)^\s*(?:Node|Element): (<.*)`)
	directive    = lazyregexp.Compile(`\s(t-[\w.-]+)="([^"]*)"`)
	rendering    = lazyregexp.Compile(`^(?:QWebException|QWebError)$`)
)

// placeInTemplate leaves the problem where it is if the template has called the user's own code, and that has failed.
func (r Reader) placeInTemplate(p *Problem, chain []Raised, tested string) (isPlaced bool) {
	at := -1
	for i, raised := range chain {
		if elementLine.MatchString(raised.Message) || rendering.MatchString(raised.Type) {
			at = i
		}
	}
	if at < 0 {
		return false
	}
	message, element := chain[at].Message, ""
	if name := templateLine.FindStringSubmatch(message); name != nil {
		p.Template = name[1]
	}
	if node := elementLine.FindStringSubmatch(message); node != nil {
		element = node[1]
	}
	if cause := chain[len(chain)-1]; at < len(chain)-1 {
		p.Message = strings.TrimSpace(cause.Type + ": " + strings.TrimSpace(cause.Message) + "\n" + element)
	}
	for _, cause := range chain[at+1:] {
		// Odoo 19 raises the cause again from the outermost template, so its traceback may start above that.
		if rendered := slices.IndexFunc(cause.Frames, isOfRendering); rendered >= 0 {
			cause.Frames = cause.Frames[rendered:]
		}
		if _, isCode := r.lastOwnFrame(cause, tested); isCode {
			return true
		}
	}
	directives := directive.FindAllStringSubmatch(strings.SplitN(element, ">", 2)[0]+">", -1)
	if all := directive.FindAllStringSubmatch(element, 1); len(directives) == 0 {
		directives = all // A condition has a ">" of its own.
	}
	return r.placeAtDirectives(p, directives, tested)
}

func isOfRendering(frame Frame) bool { return strings.HasSuffix(frame.File, "qweb.py") }

// placeAtDirectives takes the element with the most of them. Of equals it takes one in the template that Odoo names, or
// in an extension of that.
func (r Reader) placeAtDirectives(p *Problem, directives [][]string, tested string) (isPlaced bool) {
	within, best := scope.Of(r.Snapshot, nil), 0
	for _, addon := range r.Snapshot.Addons() {
		if addon.Name != tested && !r.IsOwn(addon.ManifestPath) {
			continue
		}
		for _, id := range slices.Sorted(maps.Keys(within.Declarations(addon))) {
			record := within.Declarations(addon)[id][0]
			top := within.Element(record.Record)
			if top == nil || record.View == nil && record.Model != "mail.template" {
				continue
			}
			isNamed := id == p.Template || record.View != nil && index.Qualify(addon.Name, record.View.InheritID) == p.Template
			for node := range top.All() {
				score := 2 * shared(node, directives)
				if isNamed && (score > 0 || id == p.Template) {
					score++
				}
				if score > best {
					best, p.File, p.Line, p.XMLID = score, record.Path, r.lineOf(record.Path, node.Span.Start), id
				}
			}
		}
	}
	return best > 0
}

func shared(node *xml.Node, directives [][]string) (count int) {
	for _, written := range directives {
		name, value := written[1], html.UnescapeString(written[2])
		// Odoo renames t-esc and t-raw before it renders them.
		own := cmp.Or(node.Get(name), map[string]string{"t-out": node.Get("t-esc") + node.Get("t-raw")}[name])
		if value != "" && (own == value || node.Tag == "attribute" && node.Get("name") == name && strings.TrimSpace(node.Text) == value) {
			count++
		}
	}
	return count
}
