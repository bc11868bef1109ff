package overview

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"oduit-ls/extensions/internal/lookup"
	"oduit-ls/extensions/op"
	"oduit-ls/odoo/index"
)

// OutlineAddon is outline-addon.
var OutlineAddon = op.Define(op.Spec{
	Name: "outline-addon", Type: "addon_outline", Safety: op.ReadOnly, Tier: op.Beta,
	Summary: "List an addon's models with their fields, and its test classes with their tests, each with file and line.",
	Example: "library_loan",
}, outline)

// Outline is the answer of outline-addon.
type Outline struct {
	Models []Branch `json:"models" page:"true"`
	Tests  []Branch `json:"tests" page:"true" jsonschema:"Only those that Odoo runs."`
	op.Paging
}

// Leaf is a field or a test.
type Leaf struct {
	Name   string `json:"name"`
	Detail string `json:"detail,omitzero"`
	Tag    string `json:"tag,omitzero" jsonschema:"Runs this test, or this class."`
	Path   string `json:"path"`
	Line   int    `json:"line"`
}

// Branch is a model or a test class.
type Branch struct {
	Leaf
	Members []Leaf `json:"members"`
}

func outline(_ context.Context, call *op.Call, input struct {
	lookup.ModuleInput
	op.Page
}) (*Outline, error) {
	s, addon, err := lookup.OpenAddon(call, input.Module)
	if err != nil {
		return nil, err
	}
	answer := &Outline{}
	for _, class := range s.Code(addon).Classes {
		model := Branch{Leaf: Leaf{Name: cmp.Or(class.Model, class.Name), Path: class.Path, Line: class.Lines.First}}
		if class.Extends {
			model.Detail = "extends"
		} else if class.Kind != index.Regular {
			model.Detail = string(class.Kind)
		}
		for _, field := range class.Fields {
			model.Members = append(model.Members, Leaf{Name: field.Name, Detail: strings.TrimSpace(field.Type + " " + field.Comodel), Path: field.Path, Line: field.Lines.First})
		}
		answer.Models = append(answer.Models, model)
	}
	slices.SortStableFunc(answer.Models, func(a, b Branch) int { return strings.Compare(a.Name, b.Name) })
	for _, class := range s.Suite(addon).Cases {
		suite := Branch{Leaf: Leaf{Name: class.Name, Tag: class.Tag(""), Path: class.Path, Line: class.Lines.First}}
		for _, test := range class.Tests {
			suite.Members = append(suite.Members, Leaf{Name: test.Name, Tag: class.Tag(test.Name), Path: test.Path, Line: test.Lines.First})
		}
		if class.Collected {
			answer.Tests = append(answer.Tests, suite)
		}
	}
	return answer, nil
}

// DescribeLine is describe-line.
var DescribeLine = op.Define(op.Spec{
	Name: "describe-line", Type: "line_description", Safety: op.ReadOnly, Tier: op.Beta,
	Summary: "Say which addon, model, method, view or test a line of a file is in.",
	Example: "addons/library/models/library_shelf_mixin.py 12",
}, describeLine)

type lineInput struct {
	Path string `json:"path" arg:"required" jsonschema:"The file."`
	Line int    `json:"line" arg:"required" min:"1" jsonschema:"From 1."`
}

// Surroundings is the answer of describe-line. What does not apply is absent.
type Surroundings struct {
	Module string `json:"module,omitzero"`
	Model  string `json:"model,omitzero"`
	Method string `json:"method,omitzero"`
	View   string `json:"view,omitzero" jsonschema:"An XML id."`
	Tag    string `json:"test_tag,omitzero"`
}

func describeLine(_ context.Context, call *op.Call, input lineInput) (*Surroundings, error) {
	s, err := lookup.Open(call)
	if err != nil {
		return nil, err
	}
	addon := s.AddonOf(call.Absolute(input.Path))
	if addon == nil {
		return &Surroundings{}, nil
	}
	relative, _ := addon.Relative(call.Absolute(input.Path))
	around, path := &Surroundings{Module: addon.Name}, addon.Path(relative)
	for _, class := range s.Code(addon).Classes {
		if class.Path != path || !class.Lines.Hold(input.Line) {
			continue
		}
		around.Model = class.Model
		for _, method := range class.Methods {
			if method.Lines.Hold(input.Line) {
				around.Method = method.Name
			}
		}
	}
	for _, file := range addon.Data().Files {
		for _, record := range file.Records {
			if file.Path == path && record.View != nil && record.Line <= input.Line {
				around.View, around.Model = index.Qualify(addon.Name, record.ID), record.View.Model
			} else if file.Path == path && record.Line <= input.Line {
				around.View, around.Model = "", ""
			}
		}
	}
	for _, class := range s.Suite(addon).Cases {
		if class.Path != path || !class.Lines.Hold(input.Line) {
			continue
		}
		around.Tag = class.Tag("")
		for _, test := range class.Tests {
			if test.Path == path && test.Lines.Hold(input.Line) {
				around.Tag = class.Tag(test.Name)
			}
		}
	}
	return around, nil
}
