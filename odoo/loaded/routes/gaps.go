package routes

import (
	"fmt"
	"slices"
	"strings"

	"oduit-ls/odoo/index"
)

// Gap is a place for which the map may lack a route, or have a wrong one.
type Gap struct {
	Code    string
	Message string
	Addon   string
	File    string
	Line    int // 0 if the whole file is concerned
}

// The codes of gaps.
const (
	ComputedPath    = "computed-path"
	ComputedOptions = "computed-options"
	OtherDecorator  = "other-decorator"
	UnknownBase     = "unknown-base"
	BrokenFile      = "broken-file"
)

func (h *hierarchy) gaps(addons []*index.Addon) (gaps []Gap) {
	for _, addon := range addons {
		for _, problem := range h.snapshot.Code(addon).Problems {
			gaps = append(gaps, Gap{BrokenFile, problem.Message, addon.Name, problem.Path, problem.Line})
		}
	}
	for _, made := range h.made {
		if !h.set[made.Addon] {
			continue
		}
		if base := h.missedBase(made); base != "" {
			message := fmt.Sprintf("%s derives from %s, which was not found", made.Name, base)
			gaps = append(gaps, Gap{UnknownBase, message, made.Addon, made.Path, made.Lines.First})
		}
		for _, method := range made.methods {
			if code, what := method.gap(); code != "" {
				message := fmt.Sprintf("%s.%s has %s", method.Class, method.Name, what)
				gaps = append(gaps, Gap{code, message, method.Addon, method.File, method.Line})
			}
		}
	}
	return gaps
}

// missedBase names a base that was not found and may be a controller, or is empty.
func (h *hierarchy) missedBase(made *node) string {
	hasRoutes := slices.ContainsFunc(made.methods, func(method *Method) bool { return method.IsDecorated })
	isController := slices.Contains(made.order, h.controller)
	for _, name := range made.unknown {
		if hasRoutes && !isController || isOfAddon(name) && (isController || strings.Contains(name, ".controllers.")) {
			if name == "" {
				return "a computed class"
			}
			return name
		}
	}
	return ""
}

func (m *Method) gap() (code, what string) {
	switch {
	case m.HasComputedPath:
		return ComputedPath, "a path that is computed"
	case m.HasComputedOptions:
		return ComputedOptions, "options that are computed"
	case m.wrapper != "":
		return OtherDecorator, "the decorator " + m.wrapper + ", which is not Odoo's route"
	}
	return "", ""
}
