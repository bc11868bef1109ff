// Package saved_test holds check to what Odoo's loaders make of files as people save them.
package saved_test

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"oduit-ls/tests/internal/drive"
)

const (
	manifest = "__manifest__.py"
	code     = "__init__.py"
	records  = "data.xml"
	access   = "ir.model.access.csv"
	partners = "res.partner.csv"
)

// clean is an addon that every series loads. Each case changes one of its files.
var clean = map[string]string{
	manifest: `# Copyright Zoë
{
    "name": "Café",
    "author": "Zoë",
    "license": "LGPL-3",
    "data": ["data.xml", "ir.model.access.csv", "res.partner.csv"],
}
`,
	code: `# A comment
class Menu:
    name = "Café"

    def total(self, count):
        return 2 * count
`,
	records: `<?xml version="1.0" encoding="utf-8"?>
<odoo>
    <!-- A comment -->
    <record id="one" model="res.partner">
        <field name="name">Café</field>
    </record>
</odoo>
`,
	access: `id,name,model_id:id,group_id:id,perm_read,perm_write
users,Café,base.model_res_partner,base.group_user,1,0
admins,"All, really",base.model_res_partner,base.group_system,1,1
`,
	partners: `id,name,color,partner_latitude
two,Bob,3,50.5
`,
}

// loadedWhenClean names the classes and records of the clean addon.
var loadedWhenClean = []string{"Menu", "admins", "one", "two", "users"}

type change func(content string) string

func replace(old, replacement string) change {
	return func(content string) string {
		if !strings.Contains(content, old) {
			panic("the file lacks " + old)
		}
		return strings.ReplaceAll(content, old, replacement)
	}
}

func prepend(text string) change { return func(content string) string { return text + content } }
func add(text string) change     { return func(content string) string { return content + text } }
func become(text string) change  { return func(string) string { return text } }

func (first change) then(second change) change {
	return func(content string) string { return second(first(content)) }
}

func asUTF16(content string) string {
	encoded, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+content)))
	return string(encoded)
}

func asCP1252(content string) string {
	return strings.NewReplacer("é", "\xe9", "ë", "\xeb").Replace(content)
}

// series is a range of Odoo's series, with both ends included.
type series struct{ first, last int }

func (s series) has(n int) bool { return s.first <= n && n <= s.last }

var never, always = series{}, series{14, 99}

type variant struct {
	name, file string
	change     change
	// failsOn are the series that refuse the file or load less of it. There, check's error holds the text cause.
	failsOn series
	cause   string
}

var variants = []variant{
	{"clean", access, add(""), never, ""},

	{"csv_crlf", access, replace("\n", "\r\n"), never, ""},
	{"csv_empty_rows", access, add("\n,,,,,\n\"\"\n"), never, ""},
	{"csv_commas_after_rows", access, replace(",0\n", ",0,,\n"), never, ""},
	{"csv_short_row", access, replace(",1,0\n", ",1\n"), never, ""},
	{"csv_boolean_words", access, replace(",1,0\n", ",True,NO\n"), never, ""},
	{"csv_breaks_in_quotes", access, replace("All, ", "All\r,\u2028\n"), never, ""},
	{"csv_padded_numbers", partners, replace("3,50.5", " 3 ,5e1"), never, ""},
	{"csv_blank_first_line", access, prepend("\n"), always, "first line is blank"},
	{"csv_commas_first", access, prepend(",,,,,\n"), always, "first line is blank"},
	{"csv_title", access, prepend("Access rights\n"), always, "header must be the first row"},
	{"csv_empty", access, become(""), always, "is empty"},
	{"csv_utf16", access, asUTF16, always, "saved as UTF-16"},
	{"csv_mark", access, prepend("\ufeff"), always, "byte order mark"},
	{"csv_cp1252", access, asCP1252, always, "not UTF-8"},
	{"csv_nul", access, replace("Café", "Caf\x00"), always, "NUL"},
	{"csv_line_of_spaces", access, add("   \n"), always, "line of blanks"},
	{"csv_comment", access, add("# The end\n"), always, "the row has 1 cells"},
	{"csv_second_header", access, func(content string) string { return content + content }, always, "second header"},
	{"csv_trailing_commas", access, replace("\n", ",\n"), always, "column has no name"},
	{"csv_comma_after_header", access, replace("perm_write", "perm_write,"), series{14, 17}, "column has no name"},
	{"csv_cr", access, replace("\n", "\r"), series{18, 99}, "CR alone"},
	{"csv_line_separator", access, replace("Café", "Ca\u2028fé"), series{14, 17}, "end of the row"},
	{"csv_semicolons", access, replace(",", ";"), always, "not separated by commas"},
	{"csv_labels", access, replace("perm_read", "Read Access"), always, "not the name of a field"},
	{"csv_translations", partners, replace("color", "name@fr"), series{14, 18}, "needs Odoo 19"},
	{"csv_no_break_space", access, replace("group_user", "group_user\u00a0"), always, "blank"},
	{"csv_blank_in_id", access, replace("users", "all users"), always, "cannot hold a blank"},
	{"csv_totals", access, add("Total,,,,2,1\n"), always, "name is empty"},
	{"csv_no_name", access, become("id,model_id:id\nusers,base.model_res_partner\n"), always, "name has no column"},
	{"csv_boolean_with_point", access, replace(",1,0\n", ",1.0,0\n"), series{15, 99}, "neither yes nor no"},
	{"csv_integer_with_point", partners, replace(",3,", ",3.0,"), always, "whole number"},
	{"csv_decimal_comma", partners, replace("50.5", `"50,5"`), always, "takes a number"},

	{"xml_cr", records, replace("\n", "\r"), never, ""},
	{"xml_mark", records, prepend("\ufeff"), never, ""},
	{"xml_utf16", records, replace("utf-8", "UTF-16").then(asUTF16), never, ""},
	{"xml_cp1252_declared", records, replace("utf-8", "windows-1252").then(asCP1252), never, ""},
	{"xml_standalone", records, replace(`"?>`, `" standalone='yes' ?>`), never, ""},
	{"xml_references", records, replace("Café", "&#10;&#xE9;<![CDATA[<]]>\u0085"), never, ""},
	{"xml_prefix", records, replace("<odoo>", `<odoo xmlns:x="urn:x">text`), never, ""},
	{"xml_empty", records, become(""), always, "no XML element"},
	{"xml_blank_first_line", records, prepend("\n"), always, "very first thing"},
	{"xml_cp1252", records, asCP1252, always, "not UTF-8"},
	{"xml_false_utf16", records, replace("utf-8", "UTF-16"), always, "not saved in it"},
	{"xml_false_ascii", records, replace("utf-8", "ascii"), always, "ASCII lacks"},
	{"xml_python_spelling", records, replace("utf-8", "utf_8"), always, "does not know"},
	{"xml_unknown_encoding", records, replace("utf-8", "ANSI"), always, "unknown encoding"},
	{"xml_no_version", records, replace(`version="1.0" `, ""), always, "declaration is malformed"},
	{"xml_control", records, replace("Café", "Caf\x1b"), always, "U+001B"},
	{"xml_control_in_comment", records, replace("A comment", "A\vcomment"), always, "U+000B"},
	{"xml_control_reference", records, replace("Café", "&#1;"), always, "character &#1;"},
	{"xml_end_of_cdata", records, replace("Café", "]]>"), always, "ends no CDATA"},
	{"xml_entity", records, replace("<odoo>", "<!DOCTYPE odoo><odoo>").then(replace("é", "&nbsp;")), always, "&nbsp;"},
	{"xml_other_root", records, replace("odoo>", "Odoo>"), always, "as the root"},
	{"xml_namespace", records, replace("<odoo>", `<odoo xmlns="urn:x">`), always, "attribute xmlns"},
	{"xml_unknown_tag", records, replace("<!-- A comment -->", "<recrod/>"), always, "<recrod>"},
	{"xml_unknown_attribute", records, replace("<record", `<record noupdate="1"`), always, "attribute noupdate"},
	{"xml_no_model", records, replace(` model="res.partner"`, ""), always, "lacks the attribute model"},
	{"xml_no_break_space", records, replace("  <field", "\u00a0<field"), always, `the text "\u00a0" is not allowed`},
	{"xml_markup_in_text", records, replace("Café", "<b>Café</b>"), always, "<b>"},

	{"manifest_cr", manifest, replace("\n", "\r"), never, ""},
	{"manifest_coding_line", manifest, prepend("# coding: unknown\n"), never, ""},
	{"manifest_indented_comments", manifest, prepend("  ").then(add("  # The end")), never, ""},
	{"manifest_empty", manifest, become(""), always, "is empty"},
	{"manifest_mark", manifest, prepend("\ufeff"), always, "byte order mark"},
	{"manifest_utf16", manifest, asUTF16, always, "byte order mark"},
	{"manifest_cp1252", manifest, asCP1252, always, "not UTF-8"},
	{"manifest_cp1252_declared", manifest, prepend("# coding: cp1252\n").then(asCP1252), always, "not UTF-8"},
	{"manifest_indented", manifest, replace("\n{", "\n  {"), always, "before the opening {"},
	{"manifest_indented_start", manifest, replace("# Copyright Zoë\n", " "), series{14, 14}, "before the opening {"},
	{"manifest_blanks_at_end", manifest, add("  "), always, "last line"},
	{"manifest_true", manifest, replace(`"name"`, `"installable": true, "name"`), always, "only literals"},
	{"manifest_nul", manifest, replace("Copyright", "\x00"), always, "NUL"},
	{"manifest_curly_quotes", manifest, replace(`"Café"`, "“Café”"), always, "U+201C"},
	{"manifest_windows_path", manifest, replace("Café", `C:\Users`), always, `\U starts an escape`},

	{"python_cr", code, replace("\n", "\r"), never, ""},
	{"python_mark", code, prepend("\ufeff# coding: utf-8\n"), never, ""},
	{"python_cp1252_declared", code, prepend("# coding: cp1252\n").then(asCP1252), never, ""},
	{"python_cp1252_comment", code, replace("A comment", "Caf\xe9"), never, ""},
	{"python_letters", code, replace("count", "größe\u0301"), never, ""},
	{"python_escapes", code, replace(`"Café"`, `"\\U \x41 \N{EM DASH}"[:00], r"\U", b"\U", "“?”"`), never, ""},
	{"python_cp1252", code, asCP1252, always, "not UTF-8"},
	{"python_utf16", code, asUTF16, always, "saved as UTF-16"},
	{"python_false_ascii", code, prepend("# coding: ascii\n"), always, "ASCII lacks"},
	{"python_mark_and_latin", code, prepend("\ufeff# coding: latin-1\n"), always, "byte order mark"},
	{"python_nul", code, replace("A comment", "\x00"), always, "NUL"},
	{"python_end_of_file_mark", code, add("\x1a"), always, "U+001A"},
	{"python_no_break_space", code, replace("2 * count", "2\u00a0* count"), always, "U+00A0"},
	{"python_typographic_sign", code, replace("2 * count", "2 × count"), always, "U+00D7"},
	{"python_bytes", code, replace(`"Café"`, `b"Café"`), always, "only ASCII"},
	{"python_leading_zero", code, replace("2 *", "02 *"), always, "start with 0"},
}

func write(t *testing.T, path, content string) {
	t.Helper()
	drive.Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	drive.Must(t, os.WriteFile(path, []byte(content), 0o644))
}

// writeAddon writes the clean addon, with one file changed.
func writeAddon(t *testing.T, dir, file string, change change) {
	t.Helper()
	for name, content := range clean {
		if name == file {
			content = change(content)
		}
		write(t, filepath.Join(dir, name), content)
	}
}

// writeVariants makes an addon of each variant.
func writeVariants(t *testing.T, folder string) {
	t.Helper()
	for _, v := range variants {
		writeAddon(t, filepath.Join(folder, v.name), v.file, v.change)
	}
}
