package harm_test

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"oduit-ls/tests/internal/drive"
)

// editor changes addons as a developer might, by patterns that know nothing of the product.
type editor struct {
	*site
	random *rand.Rand
	addon  string
	undos  []func()
}

// pattern is a kind of edit. Change gets a match and its groups, and gives what replaces it.
type pattern struct {
	name, extension string
	find            *regexp.Regexp
	change          func(e *editor, match []string) string
}

const fieldStatement = `(?m)^    (\w+) = fields\.(\w+)\((?:.*\)\n|.*\n(?:        .*\n)*?    \)\n)`

var patterns = []pattern{
	{"remove a field", ".py", regexp.MustCompile(fieldStatement), func(e *editor, match []string) string {
		e.replaceEverywhere(".xml", `<(?:field|label)\s+(?:name|for)="`+match[1]+`"[^<>]*/>`, "")
		return "    pass\n"
	}},
	{"rename a field", ".py", regexp.MustCompile(`(?m)^    (\w+_\w+) = fields\.`), renameEverywhere},
	{"rename a model", ".py", regexp.MustCompile(`(?m)^    _name = "([\w.]+)"`), func(e *editor, match []string) string {
		id := "model_" + strings.ReplaceAll(match[1], ".", "_")
		e.replaceEverywhere("", `\b`+id+`\b`, id+"2")
		e.replaceEverywhere("", `(["'>])`+regexp.QuoteMeta(match[1])+`(["'<])`, "${1}"+match[1]+"2${2}")
		return ""
	}},
	{"retype a field", ".py", regexp.MustCompile(`= fields\.(Char|Text|Html|Integer|Float|Datetime|Date|Boolean)\(`), func(e *editor, match []string) string {
		return "= fields." + e.pick(map[string][]string{
			"Char": {"Text", "Html"}, "Text": {"Char", "Html"}, "Html": {"Text"}, "Integer": {"Float", "Char"},
			"Float": {"Integer"}, "Datetime": {"Date"}, "Date": {"Datetime"}, "Boolean": {"Integer", "Char"},
		}[match[1]]...) + "("
	}},
	{"add an attribute", ".py", regexp.MustCompile(`(?m)^(    \w+ = fields\.\w+\((?:.*[^,])?)\)$`), func(e *editor, match []string) string {
		attribute := e.pick("required=True", "index=True", "translate=True", "size=3", "digits=(8, 1)", "store=False", `help="Helps"`, "readonly=True")
		return strings.Replace(match[1]+", "+attribute+")", "(, ", "(", 1)
	}},
	{"remove an attribute", ".py", regexp.MustCompile(`\b(?:required|index|translate|store|readonly|string|help|ondelete)=(?:True|"[^"\n]*")(?:, ?|\b)`), remove},
	{"remove a choice", ".py", regexp.MustCompile(`\("\w+", "[A-Z][^"\n]*"\),`), remove},
	{"remove a record", ".xml", regexp.MustCompile(`(?s)<record\s[^>]*[^/]>.*?</record>|<menuitem\s[^<>]*/>`), remove},
	{"rename a record", ".xml", regexp.MustCompile(`<(?:record|menuitem|template)\s[^>]*?\bid="(\w+_\w+)"`), renameEverywhere},
	{"change a text", ".xml", regexp.MustCompile(`(<field name="(?:name|description|subject|code|help)"\s*>[^<]+)</field>`), func(_ *editor, match []string) string {
		return match[1] + " # 2</field>"
	}},
	{"change a flag or a number", ".xml", regexp.MustCompile(`(eval="|sequence="|">)(True|False|\d+)(["<])`), func(_ *editor, match []string) string {
		changed := map[string]string{"True": "False", "False": "True", "0": "1", "1": "0"}[match[2]]
		if changed == "" {
			changed = match[2] + "1"
		}
		return match[1] + changed + match[3]
	}},
	{"change a domain", ".xml", regexp.MustCompile(`(name="domain(?:_force)?"\s*>\s*\[)`), func(_ *editor, match []string) string { return match[1] + "('id', '>', 0), " }},
	{"change a group", ".xml", regexp.MustCompile(`\(4, ?ref\('[\w.]+'\)\)|Command\.link\(ref\('[\w.]+'\)\)`), func(e *editor, match []string) string {
		return strings.NewReplacer("(4", "(3", "link", "unlink").Replace(match[0])
	}},
	{"archive a view", ".xml", regexp.MustCompile(`<field name="arch"`), func(_ *editor, match []string) string { return `<field name="active" eval="False"/>` + match[0] }},
	{"change an arch", ".xml", regexp.MustCompile(`<group>|<sheet>`), func(_ *editor, match []string) string { return match[0] + "<div/>" }},
	{"leave out a value", ".xml", regexp.MustCompile(`(?m)^ {8}<field name="\w+"(?: (?:ref|eval)="[^"]*" ?/>|>[^<]*</field>)`), remove},
	{"reformat", ".xml", regexp.MustCompile(`</record>`), func(_ *editor, match []string) string { return match[0] + "\r\n<!-- A comment. -->" }},
	{"change a permission", ".csv", regexp.MustCompile(`(?m),([01])((?:,[01]){0,3})$`), func(_ *editor, match []string) string {
		return "," + map[string]string{"0": "1", "1": "0"}[match[1]] + match[2]
	}},
	{"remove a row", ".csv", regexp.MustCompile(`\n.+`), remove},
}

func remove(*editor, []string) string { return "" }

func renameEverywhere(e *editor, match []string) string {
	e.replaceEverywhere("", `\b`+match[1]+`\b`, match[1]+"_new")
	return ""
}

func (e *editor) pick(choices ...string) string { return choices[e.random.IntN(len(choices))] }

// sources lists the addon's files that end so, less those that Odoo does not read in an update.
func (e *editor) sources(extension string) (files []string) {
	drive.Must(e.T, filepath.WalkDir(e.Path("custom/"+e.addon), func(path string, entry fs.DirEntry, err error) error {
		if entry.IsDir() && slices.Contains([]string{"tests", "static", "migrations"}, entry.Name()) {
			return fs.SkipDir
		} else if strings.HasSuffix(path, extension) && slices.Contains([]string{".py", ".xml", ".csv"}, filepath.Ext(path)) {
			files = append(files, path)
		}
		return err
	}))
	return files
}

func (e *editor) write(path, content string) {
	if before := e.Read(path); before != content {
		e.Write(path, content)
		e.undos = append(e.undos, func() { e.Write(path, before) })
	}
}

func (e *editor) replaceEverywhere(extension, expression, replacement string) {
	for _, path := range e.sources(extension) {
		if name := filepath.Base(path); name != "__manifest__.py" && name != "__init__.py" {
			e.write(path, regexp.MustCompile(expression).ReplaceAllString(e.Read(path), replacement))
		}
	}
}

// editAtRandom makes one edit in one of the addons, and describes it.
func (e *editor) editAtRandom(addons []string) (description string) {
	type place struct {
		path string
		at   []int
	}
	for {
		p := patterns[e.random.IntN(len(patterns))]
		e.addon = e.pick(addons...)
		var places []place
		for _, path := range e.sources(p.extension) {
			for _, at := range p.find.FindAllStringIndex(e.Read(path), -1) {
				places = append(places, place{path, at})
			}
		}
		if places == nil {
			continue
		}
		chosen := places[e.random.IntN(len(places))]
		src := e.Read(chosen.path)
		old := src[chosen.at[0]:chosen.at[1]]
		// An edit all over the addon has changed this place too.
		if replacement := p.change(e, p.find.FindStringSubmatch(old)); e.Read(chosen.path) == src {
			e.write(chosen.path, src[:chosen.at[0]]+replacement+src[chosen.at[1]:])
		}
		return fmt.Sprintf("%s in %s: %.120q", p.name, strings.TrimPrefix(chosen.path, e.Root+"/"), old)
	}
}

func (e *editor) undo() {
	for _, undo := range slices.Backward(e.undos) {
		undo()
	}
	e.undos = nil
}
