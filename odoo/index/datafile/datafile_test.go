package datafile

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
)

const sample = `<?xml version="1.0"?>
<openerp noupdate="True"><data noupdate="0">
<record id="form" model="ir.ui.view">
 <field name="name">a &amp; b</field><field name="model"> zoo.animal </field>
 <field name="inherit_id" ref="base.form"/><field name="priority" eval="5"/>
 <field name="arch" type="xml"><xpath><record id="markup"/><field name="model">no</field></xpath></field>
</record>
<template id="page" inherit_id="web.layout" primary="True"/>
<menuitem id="top"><menuitem id='sub'/></menuitem></data>
<!-- <record id="comment"/> -->
<record id="base.x" model="a"><field name="lines"><record id="line" model="b"/></field></record>
<asset id="css"/><act_window id="act"/><report id="rep"/><delete id="gone" model="a"/>
</openerp>`

func ids(file *File) string {
	var ids []string
	for _, r := range file.Records {
		ids = append(ids, r.ID)
	}
	return strings.Join(ids, " ")
}

func TestScanXML(t *testing.T) {
	want := []string{
		"form ir.ui.view record 3 false &{zoo.animal a & b base.form 5 extension  xpath false 23}",
		"page ir.ui.view template 8 false &{ page web.layout 16 primary  data false 26}",
		"top ir.ui.menu menuitem 9 false <nil>", "sub ir.ui.menu menuitem 9 false <nil>",
		"base.x a record 11 true <nil>", "line b record 11 true <nil>", "css ir.asset asset 12 true <nil>",
		"act ir.actions.act_window act_window 12 true <nil>", "rep ir.actions.report report 12 true <nil>",
	}
	for _, ending := range []string{"\n", "\r\n", "\r"} {
		src := strings.ReplaceAll(sample, "\n", ending)
		file := ScanXML([]byte(src))
		var got []string
		for _, r := range file.Records {
			got = append(got, fmt.Sprintf("%s %s %s %d %t %v", src[r.IDSpan.Start:r.IDSpan.End], r.Model, r.Kind, r.Line, r.NoUpdate, r.View))
		}
		if !slices.Equal(got, want) || len(file.Problems) > 0 {
			t.Errorf("got %q, problems %v", got, file.Problems)
		}
	}
}

func TestDamageKeepsOtherRecords(t *testing.T) {
	for _, damage := range []string{
		`<record>`, `<record model="a`, `<record model="a"`, `<rec`, `<`, `</record>`, `</rec`, `<template><div>`,
		`<a b="1 < 2"/>`, `<a b=1/>`, `<a b="1" b="2"/>`, `&nbsp;`, `R & D`, "\x00", "\xe9", `<?pi`, `<!-- a -- b -->`,
	} {
		file := ScanXML([]byte("<odoo><record id=\"a\"/>\n" + damage + "\n<record id=\"b\"/></odoo>"))
		if ids(file) != "a b" || len(file.Problems) == 0 || file.Problems[0].Line != 2 {
			t.Errorf("%q: records %q, problems %v", damage, ids(file), file.Problems)
		}
	}
	deep := ScanXML([]byte(`<odoo><record id="a"/>` + strings.Repeat("<a>", 100_000)))
	if ids(deep) != "a" || len(deep.Problems) != 1 || !strings.Contains(deep.Problems[0].Message, "limit") {
		t.Errorf("deep nesting: %+v", deep)
	}
}

func TestScanCSV(t *testing.T) {
	file := ScanCSV("data/res.partner-x.csv", []byte("name,\"id\"\r\n\r\n\"a\r\n\"\"b\",one\r\n,,\r\nshort\r\n5\",\"two\",extra\r\n\"open,three"))
	if ids(file) != "one two three" || file.Records[1].Line != 7 || file.Records[0].Model != "res.partner" ||
		len(file.Problems) != 1 || file.Problems[0].Line != 8 {
		t.Errorf("%+v", file)
	}
	for _, src := range []string{"id;name\na;b", "Title\nid,name\na,b"} {
		if file := ScanCSV("a.csv", []byte(src)); len(file.Problems) != 1 {
			t.Errorf("%q: %+v", src, file)
		}
	}
}

// FuzzScan checks the spans of the records in any text.
func FuzzScan(f *testing.F) {
	f.Add([]byte(sample))
	f.Add([]byte("id,a:id\n\"x\",y\n"))
	f.Fuzz(func(t *testing.T, src []byte) {
		original := bytes.Clone(src)
		file := ScanXML(src)
		for _, r := range slices.Concat(file.Records, ScanCSV("a.csv", src).Records) {
			if r.Span.Start > r.IDSpan.Start || r.IDSpan.End > r.Span.End || int(r.Span.End) > len(src) {
				t.Fatalf("spans of %+v", r)
			}
		}
		_ = ParseXML(src).Top.String()
		if !bytes.Equal(src, original) {
			t.Fatal("the input was changed")
		}
	})
}
