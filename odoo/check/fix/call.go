package fix

import (
	"slices"

	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/syntax/python/ast"
	"oduit-ls/odoo/text"
)

// Arguments is the list in the brackets of a call. It is nil if an argument has brackets of its own around it.
func Arguments(src []byte, call *ast.Call) *List {
	list := &List{Source: src, Span: text.Span{Start: call.Func.Where().End, End: call.Span.End}}
	for _, argument := range call.Args {
		list.Items = append(list.Items, argument.Where())
	}
	for _, keyword := range call.Keywords {
		list.Items = append(list.Items, keyword.Span)
	}
	slices.SortFunc(list.Items, func(a, b text.Span) int { return int(a.Start - b.Start) })
	if last := len(list.Items) - 1; last >= 0 && slices.Contains(src[list.Items[last].End:call.Span.End-1], ')') {
		return nil
	}
	return list
}

// AppendArguments gives a call more arguments.
func AppendArguments(src []byte, call *ast.Call, arguments string) []edit.Edit {
	if list := Arguments(src, call); list != nil {
		return list.Append(arguments)
	}
	return nil
}

// RemoveKeyword takes a keyword argument out of a call.
func RemoveKeyword(src []byte, call *ast.Call, keyword *ast.Keyword) []edit.Edit {
	list := Arguments(src, call)
	switch {
	case list == nil:
		return nil
	case len(list.Items) == 1:
		return []edit.Edit{Replace(list.Span, "()")}
	case len(list.Items) == 2 && list.Items[1] == keyword.Span && list.onlyCommaBefore(1):
		return []edit.Edit{Remove(list.Items[0].End, keyword.Span.End)} // Unlike a tuple, one argument needs no comma.
	}
	return list.Remove(slices.Index(list.Items, keyword.Span))
}
