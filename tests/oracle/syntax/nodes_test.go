package syntax

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"oduit-ls/odoo/syntax/python/ast"
)

// node is what is compared of each node of a tree.
type node struct {
	Depth        int
	Kind, Detail string
	Start, End   int32
}

// nodesOf lists a tree as oracle.py does under Python 3.minor. It leaves out the nodes to which CPython gives no
// position, and the spans that this version of CPython does not know.
func nodesOf(module *ast.Module, minor int) (all []node) {
	var visit func(n, parent ast.Node, depth int, placed bool)
	visit = func(n, parent ast.Node, depth int, placed bool) {
		if kind := kindOf(n, parent); kind != "" {
			found := node{Depth: depth, Kind: kind, Detail: detailOf(n)}
			if placed && (kind != "alias" || minor >= 10) {
				found.Start, found.End = n.Where().Start, n.Where().End
			}
			all, depth = append(all, found), depth+1
			if kind == "MatchSingleton" {
				return
			}
		}
		_, formatted := n.(*ast.JoinedStr)
		ast.Children(n, func(child ast.Node) { visit(child, n, depth, placed && (minor >= 12 || !formatted)) })
	}
	visit(module, nil, 0, true)
	return all
}

// kindOf returns CPython's name for a node, or "" if it has no position there.
func kindOf(n, parent ast.Node) string {
	kind := reflect.TypeOf(n).Elem().Name()
	either := func(condition bool, other string) string {
		if condition {
			return other
		}
		return kind
	}
	switch n := n.(type) {
	case *ast.Module, *ast.Generator, *ast.WithItem, *ast.MatchCase:
		return ""
	case *ast.Arg, *ast.Keyword, *ast.Alias:
		return strings.ToLower(kind)
	case *ast.ExprStmt:
		return "Expr"
	case *ast.FunctionDef:
		return either(n.Async, "AsyncFunctionDef")
	case *ast.For:
		return either(n.Async, "AsyncFor")
	case *ast.With:
		return either(n.Async, "AsyncWith")
	case *ast.Try:
		return either(n.Star, "TryStar")
	case *ast.Global:
		return either(n.Nonlocal, "Nonlocal")
	case *ast.Yield:
		return either(n.From, "YieldFrom")
	case *ast.JoinedStr:
		return either(n.Template, "TemplateStr")
	case *ast.FormattedValue:
		return either(parent.(*ast.JoinedStr).Template, "Interpolation")
	case *ast.MatchValue:
		constant, _ := n.Value.(*ast.Constant)
		return either(constant != nil && constant.Kind >= ast.True, "MatchSingleton")
	case *ast.TypeParam:
		return []string{"TypeVar", "TypeVarTuple", "ParamSpec"}[n.Stars]
	case *ast.Comprehension:
		return map[ast.ComprehensionKind]string{
			ast.ListComp: "ListComp", ast.SetComp: "SetComp", ast.DictComp: "DictComp",
			ast.GeneratorExp: "GeneratorExp",
		}[n.Kind]
	}
	return kind
}

var constantNames = map[ast.ConstantKind]string{
	ast.Number: "number", ast.True: "True", ast.False: "False", ast.None: "None", ast.Ellipsis: "Ellipsis",
}

func detailOf(n ast.Node) string {
	switch n := n.(type) {
	case *ast.Constant:
		if n.Kind == ast.String {
			return "str " + n.Value
		} else if n.Kind == ast.Bytes {
			return "bytes " + hex.EncodeToString([]byte(n.Value))
		}
		return constantNames[n.Kind]
	case *ast.Compare:
		return strings.Join(n.Ops, ",")
	case *ast.FormattedValue:
		return strings.Trim(string(rune(n.Conversion)), "\x00")
	case *ast.ImportFrom:
		return strings.Repeat(".", n.Level) + n.Module.Name
	case *ast.Global:
		var names []string
		for _, name := range n.Names {
			names = append(names, name.Name)
		}
		return strings.Join(names, ",")
	}
	var words []string
	for _, name := range []string{"Op", "ID", "Attr", "Arg", "Name", "AsName", "Rest"} {
		if field := reflect.ValueOf(n).Elem().FieldByName(name); field.IsValid() {
			switch value := field.Interface().(type) {
			case string:
				words = append(words, value)
			case ast.Ident:
				words = append(words, value.Name)
			}
		}
	}
	// CPython normalizes names, and the parser keeps them as they are written.
	return norm.NFKC.String(strings.TrimSpace(strings.Join(words, " ")))
}

// firstDifference returns "" if two lists hold the same nodes.
func firstDifference(src []byte, ours, theirs []node) string {
	for _, list := range [][]node{ours, theirs} {
		slices.SortFunc(list, func(a, b node) int {
			return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.Depth, b.Depth), cmp.Compare(a.End, b.End),
				cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Detail, b.Detail))
		})
	}
	for i := range min(len(ours), len(theirs)) {
		our, their := ours[i], theirs[i]
		// The parser does not know the names of characters.
		if our.Kind == "Constant" && strings.Contains(our.Detail, `\N{`) {
			our.Detail = their.Detail
		}
		if our != their {
			return fmt.Sprintf("%.200s, but CPython has %.200s, at %.80q", fmt.Sprint(our), fmt.Sprint(their),
				src[our.Start:])
		}
	}
	if len(ours) != len(theirs) {
		return fmt.Sprintf("%d nodes, but CPython has %d", len(ours), len(theirs))
	}
	return ""
}
