package refs

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/views"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/odoo/text"
)

// rendering is what a reader knows of the variables with which templates are rendered. They start as the docs of a
// report, go with t-call to the templates of the same file, and from there to the extensions of those.
type rendering struct {
	// reports holds the records of each report of an addon, by its template.
	reports map[*index.Addon]map[string]value
	// called holds, for a file, the variables that its reports give to each template that they lead to.
	called map[string]map[string]assignments
	// templates holds those of each file, by their ids in full.
	templates map[string]map[string]*xml.Node
	// extended holds the variables that an extension finds, by its parent and the template that is rendered.
	extended map[[2]string]assignments
	// onCall, if set, is told of each t-call.
	onCall func(call *xml.Node, variables *frame)
	// inModelsBranch is set under an element that is shown only for records of some model.
	inModelsBranch bool
}

// The limits are far above what a real report needs.
const (
	maxTemplateCalls = 64 // that are followed in one file
	maxAncestors     = 8
	maxHandedOn      = 256 // variables at one call
)

// reportVariables gives the variables that a template of the reader's file has when it is rendered for a report.
func (r *reader) reportVariables(template *xml.Node) *frame {
	if r.addon == nil {
		return nil
	}
	id := index.Qualify(r.addon.Name, cmp.Or(template.Get("id"), template.Get("t-name")))
	if template.Attr("inherit_id") == nil {
		return variablesOf(r.givenIn(r.addon, r.path)[id])
	} else if !strings.Contains(r.verbatim(template.Span).text, " t-") {
		return nil
	}
	var line []*views.View // the template and its ancestors
	for view := r.Views().View(id); view != nil && len(line) < maxAncestors; view = r.Views().View(view.Parent) {
		if line = append(line, view); view.Parent == "" {
			return variablesOf(r.inherited(line))
		}
	}
	return nil
}

// inherited gives each variable all that it may hold anywhere in the ancestors of an extension.
func (r *reader) inherited(line []*views.View) assignments {
	rendered := line[len(line)-1]
	if at := slices.IndexFunc(line, func(view *views.View) bool { return view.Primary }); at >= 0 {
		rendered = line[at]
	}
	given := r.givenIn(r.Addon(rendered.Addon), rendered.Path)[rendered.ID]
	if given == nil {
		return nil
	} else if r.extended == nil {
		r.extended = map[[2]string]assignments{}
	}
	key := [2]string{line[0].Parent, rendered.ID}
	if _, known := r.extended[key]; !known {
		r.extended[key] = r.widenedBy(line[1:], maps.Clone(given))
	}
	return r.extended[key]
}

// widenedBy adds to some variables all that templates assign, from the last to the first.
func (r *reader) widenedBy(ancestors []*views.View, variables assignments) assignments {
	for _, ancestor := range slices.Backward(ancestors) {
		template := r.templatesIn(ancestor.Path, ancestor.Addon)[ancestor.ID]
		if template == nil {
			return nil
		}
		rehearsal := r.rehearsalOf(r.Addon(ancestor.Addon), ancestor.Path)
		for name, v := range rehearsal.template(template, variablesOf(variables)).recordings[0] {
			variables.include(name, v)
		}
	}
	return variables
}

// rehearsalOf makes a reader that follows the variables of a file, and notes nothing.
func (r *reader) rehearsalOf(addon *index.Addon, path string) *reader {
	src := r.Source
	if path != r.path {
		src, _ = r.Text(path) // The index reports a file that cannot be read.
	}
	return &reader{
		Scope: r.Scope, File: File{Source: src}, addon: addon, path: path, cursor: -1, rehearsing: true,
		parsed: map[text.Span]bool{},
	}
}

// givenIn holds the variables of those templates in a file that a report of the file's addon leads to.
func (r *reader) givenIn(addon *index.Addon, path string) map[string]assignments {
	if given, known := r.called[path]; known || addon == nil {
		return given
	} else if r.called == nil {
		r.called = map[string]map[string]assignments{}
	}
	r.called[path] = nil
	reports := r.reportsOf(addon)
	if len(reports) == 0 {
		return nil
	}
	templates, given := r.templatesIn(path, addon.Name), map[string]assignments{}
	var pending []string
	for id := range templates {
		if docs, isReport := reports[id]; isReport {
			given[id], pending = assignments{"docs": docs, "user": recordsOf("res.users")}, append(pending, id)
		}
	}
	if r.called[path] = given; len(pending) == 0 {
		return given
	}
	slices.Sort(pending)
	rehearsal := r.rehearsalOf(addon, path)
	rehearsal.onCall = func(call *xml.Node, variables *frame) {
		if callee := call.Get("t-call"); templates[callee] != nil && handOn(given, callee, call, variables) {
			pending = append(pending, callee)
		}
	}
	for i := 0; i < len(pending); i++ {
		if i == maxTemplateCalls+len(reports) {
			r.called[path] = nil
			return nil
		}
		rehearsal.template(templates[pending[i]], variablesOf(maps.Clone(given[pending[i]])))
	}
	return given
}

// handOn gives a template the variables of one more call, and reports whether that tells anything new.
func handOn(given map[string]assignments, callee string, call *xml.Node, variables *frame) (grew bool) {
	passed := assignments{}
	for f := variables; f != renderingVariables && len(f.variables) <= maxHandedOn; f = f.outer {
		for name := range f.variables {
			passed[name], _ = variables.lookup(name)
		}
	}
	for _, parameter := range call.Attrs {
		if !strings.HasPrefix(parameter.Name, "t-") {
			passed[parameter.Name] = unknown
		}
	}
	if given[callee] == nil {
		given[callee] = passed
		return true
	}
	for name, before := range given[callee] {
		now, isPassed := passed[name]
		if !isPassed {
			now = unknown
		}
		grew = grew || !before.covers(now)
		given[callee].include(name, now)
	}
	return grew
}

// templatesIn holds the templates of a file by their ids in full.
func (r *reader) templatesIn(path, addon string) map[string]*xml.Node {
	if templates, known := r.templates[path]; known {
		return templates
	} else if r.templates == nil {
		r.templates = map[string]map[string]*xml.Node{}
	}
	templates := map[string]*xml.Node{}
	r.templates[path] = templates
	for pending := []*xml.Node{r.Tree(path)}; len(pending) > 0; pending = pending[1:] {
		for _, node := range pending[0].Children {
			if node.Tag == "template" {
				templates[index.Qualify(addon, cmp.Or(node.Get("id"), node.Get("t-name")))] = node
			} else if node.Tag == "odoo" || node.Tag == "openerp" || node.Tag == "data" {
				pending = append(pending, node)
			}
		}
	}
	return templates
}

func (r *reader) reportsOf(addon *index.Addon) map[string]value {
	if reports, known := r.reports[addon]; known {
		return reports
	} else if r.reports == nil {
		r.reports = map[*index.Addon]map[string]value{}
	}
	reports := map[string]value{}
	for _, element := range r.reportElements(addon) {
		template := cmp.Or(element.Get("name"), textOfField(element, "report_name"))
		docs := recordsOf(textOfField(element, "model"))
		if element.Tag == "report" {
			docs = recordsOf(element.Get("model"))
		}
		// A model named after the report works out the variables itself.
		if r.Schema().Model("report."+template) != nil {
			docs = docs.doubted()
		}
		reports[template] = join(reports[template], docs)
	}
	r.reports[addon] = reports
	return reports
}

func (r *reader) reportElements(addon *index.Addon) (elements []*xml.Node) {
	for _, file := range addon.Data().Files {
		for i := range file.Records {
			if file.Records[i].Model != "ir.actions.report" {
				continue
			} else if element := r.Element(index.Record{Record: &file.Records[i], Path: file.Path}); element != nil {
				elements = append(elements, element)
			}
		}
	}
	return elements
}
