package recordvalues

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/syntax/python"
)

// Verdict says whether loading a value again would change what is stored.
type Verdict int

// The verdicts.
const (
	Unknown Verdict = iota
	Same
	Differs
)

// Target is the record behind an XML id.
type Target struct {
	Model string
	ID    int
}

// Targets holds records by full XML id. An id that is not among them names a record that is yet to be made.
type Targets map[string]Target

// References lists the full XML ids that a value names.
func (v Value) References() (ids []string) {
	var collect func(python.Value)
	collect = func(expression python.Value) {
		if id, isReference := referenced(expression); isReference {
			for one := range strings.SplitSeq(id, ",") {
				ids = append(ids, index.Qualify(v.Addon, strings.TrimSpace(one)))
			}
		}
		for _, item := range expression.Items {
			collect(item)
		}
	}
	collect(v.Expression)
	return ids
}

func referenced(expression python.Value) (id string, isReference bool) {
	if expression.Kind != python.Call || expression.Text != "ref" || len(expression.Items) == 0 {
		return "", false
	}
	return expression.Items[0].Text, expression.Items[0].Kind == python.String
}

// Compare judges a value for a field of some type against the stored one, as decoded from JSON.
// A many2many is for Links.
func (targets Targets) Compare(value Value, fieldType string, stored any) Verdict {
	expression := value.Expression
	switch {
	case expression.Kind == python.False || expression.Kind == python.None:
		return verdict(isEmpty(stored))
	case fieldType == "boolean":
		return compareBoolean(value, stored == true)
	}
	switch fieldType {
	case "integer", "many2one", "many2one_reference", "float", "monetary":
		return targets.compareNumber(value, fieldType, stored)
	case "reference":
		if id, isReference := referenced(expression); isReference {
			target := targets[index.Qualify(value.Addon, id)]
			return verdict(stored == fmt.Sprintf("%s,%d", target.Model, target.ID))
		}
	case "char", "text", "selection", "html", "date", "datetime":
		return targets.compareText(value, fieldType, stored)
	}
	return Unknown
}

func verdict(same bool) Verdict {
	if same {
		return Same
	}
	return Differs
}

func isEmpty(stored any) bool {
	return stored == nil || stored == false || stored == "" || stored == 0.0
}

func compareBoolean(value Value, stored bool) Verdict {
	switch expression := value.Expression; {
	case expression.Kind == python.True || expression.Kind == python.Number:
		return verdict(expression.Truthy() == stored)
	case expression.Kind != python.String:
		return Unknown
	case value.FromCSV:
		return verdict(slices.Contains([]string{"", "0", "false", "no"}, strings.ToLower(expression.Text)) != stored)
	default:
		return verdict(isTrue(expression.Text) == stored)
	}
}

func (targets Targets) compareNumber(value Value, fieldType string, stored any) Verdict {
	written, known := targets.number(value.Addon, value.Expression)
	if value.Expression.Kind == python.String {
		text := strings.TrimSpace(value.Expression.Text)
		if text == "" {
			return verdict(isEmpty(stored))
		}
		// In CSV, a record may be given by its name.
		parsed, err := strconv.ParseFloat(text, 64)
		written, known = parsed, err == nil && !(value.FromCSV && fieldType == "many2one")
	}
	held, isNumber := stored.(float64)
	isDecimal := fieldType == "float" || fieldType == "monetary"
	switch {
	case !known || !isNumber && stored != nil:
		return Unknown
	case !isDecimal:
		return verdict(math.Trunc(written) == held)
	case written != held && isRoundedTo(written, held):
		return Unknown // the field's digits may explain it
	}
	return verdict(written == held)
}

func isRoundedTo(written, held float64) bool {
	_, decimals, _ := strings.Cut(strconv.FormatFloat(held, 'f', -1, 64), ".")
	return math.Abs(written-held) <= 0.5*math.Pow10(-max(2, len(decimals)))+1e-12
}

// number is -1 for a reference to a record that the database lacks.
func (targets Targets) number(addon string, expression python.Value) (number float64, known bool) {
	if id, isReference := referenced(expression); isReference {
		if target, found := targets[index.Qualify(addon, id)]; found {
			return float64(target.ID), true
		}
		// A second argument lets the record be missing.
		return -1, len(expression.Items) == 1
	}
	return expression.Float(), expression.Kind == python.Number
}

func (targets Targets) compareText(value Value, fieldType string, stored any) Verdict {
	written, known := value.Expression.Text, true
	if value.Expression.Kind != python.String {
		written, known = targets.repr(value.Addon, value.Expression)
	}
	held, isText := stored.(string)
	if fieldType == "datetime" {
		held = strings.Replace(held, "T", " ", 1)
	}
	switch {
	case !known || !isText && stored != nil:
		return Unknown
	case written == held:
		return Same
	case fieldType == "html": // Odoo cleans it before it is stored
		return Unknown
	case fieldType == "selection" && value.FromCSV: // it may be given by its label
		return Unknown
	case fieldType == "date" && len(written) != len(time.DateOnly), fieldType == "datetime" && len(written) != len(time.DateTime):
		return Unknown
	}
	return Differs
}

// repr is what Python makes of a value that is given for a text field, such as a domain.
func (targets Targets) repr(addon string, expression python.Value) (text string, known bool) {
	var items []string
	if expression.Kind != python.Call {
		for _, item := range expression.Items {
			text, known := targets.repr(addon, item)
			if !known {
				return "", false
			}
			items = append(items, text)
		}
	}
	switch expression.Kind {
	case python.True:
		return "True", true
	case python.False:
		return "False", true
	case python.None:
		return "None", true
	case python.String:
		isPlain := !strings.ContainsFunc(expression.Text, func(r rune) bool { return r == '\'' || r == '\\' || !strconv.IsPrint(r) })
		return "'" + expression.Text + "'", isPlain
	case python.Number:
		whole, err := strconv.Atoi(expression.Text)
		return strconv.Itoa(whole), err == nil
	case python.Call:
		id, known := targets.number(addon, expression)
		return strconv.Itoa(int(id)), known
	case python.List:
		return "[" + strings.Join(items, ", ") + "]", true
	case python.Tuple:
		if len(items) == 1 {
			return "(" + items[0] + ",)", true
		}
		return "(" + strings.Join(items, ", ") + ")", true
	case python.Dict:
		var pairs []string
		for pair := range slices.Chunk(items, 2) {
			pairs = append(pairs, strings.Join(pair, ": "))
		}
		return "{" + strings.Join(pairs, ", ") + "}", true
	}
	return "", false
}
