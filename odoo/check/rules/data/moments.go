package data

import (
	"strconv"
	"strings"
	"time"

	"oduit-ls/odoo/syntax/python/ast"
)

// isMoment reports whether Odoo can read a text as a date or a datetime. Of a date it reads only the first ten
// characters. For a datetime it cuts the format to the text's length, so the last parts may be left out.
func isMoment(written, kind string) bool {
	format := "%Y-%m-%d %H:%M:%S"
	if kind == "date" {
		written, format = written[:min(len(written), len("2030-12-31"))], "%Y-%m-%d"
	} else {
		format = format[:max(0, min(len(format), len(written)-2))]
	}
	parts := map[byte]int{'m': 1, 'd': 1}
	for format != "" {
		var fits bool
		switch {
		case format == "%":
			return false
		case format[0] == '%':
			parts[format[1]], written, fits = cutNumber(written, format[1] == 'Y')
			format = format[1:]
		case format[0] == ' ':
			rest := strings.TrimLeft(written, " \t\r\n")
			written, fits = rest, rest != written
		default:
			written, fits = strings.CutPrefix(written, format[:1])
		}
		if format = format[1:]; !fits {
			return false
		}
	}
	day := time.Date(parts['Y'], time.Month(parts['m']), parts['d'], 0, 0, 0, 0, time.UTC)
	isDay := parts['Y'] > 0 && int(day.Month()) == parts['m'] && day.Day() == parts['d']
	return written == "" && isDay && parts['H'] < 24 && parts['M'] < 60 && parts['S'] < 60
}

// cutNumber takes the four digits of a year, or else one or two, from the start of a text.
func cutNumber(written string, isYear bool) (number int, rest string, found bool) {
	least, most := 1, 2
	if isYear {
		least, most = 4, 4
	}
	digits := min(most, len(written)-len(strings.TrimLeft(written, "0123456789")))
	number, _ = strconv.Atoi(written[:digits])
	return number, written[digits:], digits >= least
}

var directives = strings.NewReplacer(
	"%Y", "2030", "%y", "30", "%m", "01", "%d", "01", "%H", "01", "%I", "01", "%M", "01", "%S", "01",
)

// sampleOfStrftime is a text that a call of strftime may give. It is empty for another expression, and for a format
// with a rarer directive.
func sampleOfStrftime(expr ast.Expr) string {
	call, isCall := expr.(*ast.Call)
	if !isCall || ast.LastName(call.Func) != "strftime" || len(call.Args) != 1 {
		return ""
	}
	format, _ := ast.StringValue(call.Args[0])
	if sample := directives.Replace(format); !strings.Contains(sample, "%") {
		return sample
	}
	return ""
}
