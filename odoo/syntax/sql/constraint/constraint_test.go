package constraint

import (
	"slices"
	"strings"
	"testing"
)

func TestOnlyAFalseConditionRefusesARow(t *testing.T) {
	row := map[string]Value{
		"none": {Kind: Null}, "zero": {Kind: Number}, "off": Truth(false), "kind": {Kind: Text, Text: "it's"},
		"some": {Kind: Other},
	}
	for definition, refused := range map[string]bool{
		"CHECK (zero > 0)":                       true,
		"check(zero>=0)":                         false,
		"CHECK (none > 0)":                       false,
		"CHECK (unknown > 0)":                    false,
		"CHECK (off != False OR off)":            true,
		"CHECK (off OR none)":                    false,
		"CHECK (unknown AND off)":                true,
		"CHECK (NOT (some IS NOT NULL))":         true,
		"CHECK (unknown IS NULL)":                false,
		`CHECK ("kind" NOT IN ('a', 'it''s'))`:   true,
		"CHECK (kind = 'a' OR none IS NOT NULL)": true,
		"CHECK (kind < 'a')":                     false,
	} {
		if got := Read(definition).Refuses(func(column string) Value { return row[column] }); got != refused {
			t.Errorf("%s: refused is %v", definition, got)
		}
	}
}

func TestOtherFormsAreNotRead(t *testing.T) {
	for _, definition := range []string{
		"", "CHECK (", "CHECK (a + 1 > 0)", "CHECK (length(a) > 0)", "CHECK (a LIKE 'b')", "CHECK (a = ')",
		"UNIQUE INDEX (a) WHERE b", "unique(lower(a))", "CHECK " + strings.Repeat("(", 1e5),
	} {
		if Read(definition) != nil {
			t.Errorf("%.40s is read", definition)
		}
	}
	if got := Read(`UNIQUE (Name, "code")`).Unique; !slices.Equal(got, []string{"name", "code"}) {
		t.Errorf("the columns are %v", got)
	}
}
