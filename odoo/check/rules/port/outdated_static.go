package port

import (
	"slices"
	"strings"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/fix"
	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/series"
	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/text"
)

// This file ports scripts and the client's templates. It goes by how the usual formatters lay code out, so each fix to a
// script wants a look.

var (
	patchName   = lazyregexp.Compile(`\bpatch\(\s*[\w.]+\s*,(\s*["'][^"'\n]*["']\s*,)`)
	superCall   = lazyregexp.Compile(`\bthis\._super\b`)
	methodHead  = lazyregexp.Compile(`(?m)^\s*(?:async\s+|(get)\s+)?(\w+)\s*\([^()]*\)\s*\{`)
	lazyText    = lazyregexp.Compile(`\b_lt\b`)
	service     = lazyregexp.Compile(`\buseService\(["'](rpc|user)["']\)`)
	firstImport = lazyregexp.Compile(`(?m)^import\b`)
)

func spanOf(at []int) text.Span { return text.Span{Start: int32(at[0]), End: int32(at[1])} }

func portStatic(p *check.Pass) {
	switch p.File.Extension {
	case ".xml":
		for node := range p.File.XML().Top.All() {
			portBootstrap(p, node)
		}
	case ".js":
		if src := string(p.File.Source()); p.ScriptFault() == nil {
			portPatches(p, src)
			portServices(p, src)
			portFieldWidgets(p, src)
			portPlainScript(p)
		}
	}
}

func portPatches(p *check.Pass, src string) {
	var edits []edit.Edit
	for _, at := range patchName.FindAllStringSubmatchIndex(src, -1) {
		edits = append(edits, fix.Replace(spanOf(at[2:]), ""))
	}
	if len(edits) == 0 || p.On(series.NamedPatches) {
		return
	}
	report := changed(p, series.NamedPatches, edits[0].Span, "a patch with a name", "Leave out the name, and write super for this._super")
	heads := slices.DeleteFunc(methodHead.FindAllStringSubmatchIndex(src, -1), func(at []int) bool {
		return slices.Contains([]string{"if", "for", "while", "switch", "catch", "function"}, src[at[4]:at[5]])
	})
	for _, at := range superCall.FindAllStringSubmatchIndex(src, -1) {
		after, _ := slices.BinarySearchFunc(heads, at[0], func(head []int, offset int) int { return head[0] - offset })
		// Only a method in its short form has super.
		if after == 0 || strings.Contains(src[heads[after-1][1]:at[0]], "function") {
			return
		}
		head := heads[after-1]
		if isGetter := head[2] >= 0; isGetter && strings.HasPrefix(src[at[1]:], "(") {
			at[1] += strings.IndexByte(src[at[1]:], ')') + 1
		}
		edits = append(edits, fix.Replace(spanOf(at), "super."+src[head[4]:head[5]]))
	}
	report.PortFix("Write the patch without a name", edits...)
}

func portServices(p *check.Pass, src string) {
	start := firstImport.FindAllStringSubmatchIndex(src, 1)
	if p.On(series.RPCAndUserServices) || start == nil {
		return
	}
	homes := map[string]string{"rpc": "@web/core/network/rpc", "user": "@web/core/user"}
	for _, at := range service.FindAllStringSubmatchIndex(src, -1) {
		name := src[at[2]:at[3]]
		report := changed(p, series.RPCAndUserServices, spanOf(at), "the service "+name, "Import "+name+" from "+homes[name])
		edits := []edit.Edit{fix.Replace(spanOf(at), name)}
		if !strings.Contains(src, homes[name]+`"`) {
			edits = append(edits, fix.Replace(spanOf(start[0]), "import {"+name+`} from "`+homes[name]+"\";\nimport"))
		}
		if !strings.HasSuffix(src[:at[0]], " "+name+" = ") {
			report.PortFix("Import "+name, edits...)
		}
	}
	var edits []edit.Edit
	for _, at := range lazyText.FindAllStringSubmatchIndex(src, -1) {
		edits = append(edits, fix.Replace(spanOf(at), "_t"))
	}
	if len(edits) > 0 && !strings.Contains(src, "_t(") {
		changed(p, series.RPCAndUserServices, edits[0].Span, "_lt", "Write _t").PortFix("Write _t", edits...)
	}
}

var fieldWidget = lazyregexp.Compile(`(?:category\(["']fields["']\)|\bfieldRegistry)\s*\.add\(\s*["'][\w.]+["']\s*,\s*([A-Z]\w*)\s*[,)]`)

func portFieldWidgets(p *check.Pass, src string) {
	for _, at := range fieldWidget.FindAllStringSubmatchIndex(src, -1) {
		if class := spanOf(at[2:]); !p.On(series.FieldsAreComponents) && strings.Contains(src, "class "+p.File.Written(class)+" ") {
			changed(p, series.FieldsAreComponents, class, "a class in the registry of fields",
				"Register an object with component, and move supportedTypes and extractProps into it").
				PortFix("Register an object", fix.Replace(class, "{component: "+p.File.Written(class)+"}"))
		}
	}
}

// portPlainScript keeps a script what it was, now that each is taken for a module.
func portPlainScript(p *check.Pass) {
	script := p.File.Asset
	if p.On(series.ModulesNeedNoMark) && script.IsModule(p.Series()) && !script.IsModule(p.WrittenFor()) && script.Script().ModuleSyntax.End == 0 {
		p.ReportLine(1, "Odoo %d takes this script for a module", series.ModulesNeedNoMark.First).Remedy("Mark it as none.").
			SafeFix("Write @odoo-module ignore", fix.Insert(0, "/** @odoo-module ignore **/\n"))
	}
}
