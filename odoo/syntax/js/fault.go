package js

import (
	"bytes"
	"strings"

	esbuild "github.com/evanw/esbuild/pkg/api"

	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/text"
)

// Error is the place at which a text stops being JavaScript.
type Error struct {
	Span    text.Span
	Message string
}

var declaresFunction = lazyregexp.Compile(`\bfunction[\s*]+$`)

// Fault gives the first syntax error of a script that will run as the body of a function, or nil. It asks esbuild,
// which is strict but gives no tree. Parse accepts too much, such as a list that lacks a comma.
//
// esbuild has no limit of nesting, so call this only if Parse has not returned ErrTooDeep.
func Fault(src []byte) *Error {
	options := esbuild.TransformOptions{Loader: esbuild.LoaderJS, LogLevel: esbuild.LogLevelSilent, MinifyWhitespace: true}
	for _, fault := range esbuild.Transform(string(src), options).Errors {
		at := fault.Location
		if at == nil || isAllowedInFunction(fault) {
			continue
		}
		start := min(lineStart(src, at.Line)+at.Column, len(src))
		span := text.Span{Start: int32(start), End: int32(min(start+at.Length, len(src)))}
		return &Error{span, strings.ToLower(fault.Text[:1]) + fault.Text[1:]}
	}
	return nil
}

// isAllowedInFunction is true of what only a native module forbids.
func isAllowedInFunction(fault esbuild.Message) bool {
	before := fault.Location.LineText[:min(fault.Location.Column, len(fault.Location.LineText))]
	return strings.HasPrefix(fault.Text, "Top-level return") || strings.HasPrefix(fault.Text, "Multiple exports") ||
		strings.HasSuffix(fault.Text, "has already been declared") && declaresFunction.MatchString(before)
}

var lineEnd = lazyregexp.Compile("\r\n|[\r\n\u2028\u2029]")

// lineStart counts lines from 1, as JavaScript does.
func lineStart(src []byte, line int) int {
	ends := lineEnd.FindAllSubmatchIndex(src, line-1)
	if len(ends) == 0 {
		return 0
	}
	return ends[len(ends)-1][1]
}

// SameCode reports whether two scripts differ only in comments, spacing and quotes.
func SameCode(one, other []byte) bool {
	var printed [2][]byte
	for i, src := range [][]byte{one, other} {
		if _, err := Parse(src); err != nil {
			return false
		}
		options := esbuild.TransformOptions{MinifyWhitespace: true, LegalComments: esbuild.LegalCommentsNone}
		result := esbuild.Transform(string(src), options)
		if printed[i] = result.Code; len(result.Errors) > 0 {
			return false
		}
	}
	// One comment is for Odoo's transpiler.
	const mark = "@odoo-module"
	return bytes.Equal(printed[0], printed[1]) && bytes.Contains(one, []byte(mark)) == bytes.Contains(other, []byte(mark))
}
