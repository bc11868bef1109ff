// Package locators_test holds what locators find in an arch with namespaces against Odoo and its lxml.
package locators_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"oduit-ls/odoo/loaded/views"
	"oduit-ls/odoo/syntax/xml"
	"oduit-ls/tests/internal/bed"
)

const root = `<t id="t" xmlns:a="urn:a"><Doc id="doc" xmlns="urn:doc" xmlns:b="urn:b">
<a:ID id="a" a:kind="1"/><b:ID id="b" b:kind="1"/><ID id="default" kind="1"/>
<Line id="line"><ID id="bare" xmlns="" xml:lang="fr"/><a:ID id="rebound" xmlns:a="urn:other"/></Line>
</Doc><div id="div"><or id="or"/><field id="inner" name="x" xmlns="urn:doc"/><field id="field" name="x"/></div></t>`

// extension brings elements whose namespaces the arch has under other prefixes, or not at all.
const extension = `<data xmlns:z="urn:b" xmlns:n="urn:new"><xpath expr="//*[local-name()='Line']">
<z:Note id="renamed" z:code="1"/><n:Note id="new"><n:Part id="part"/></n:Note><Note id="plain"/>
<d:Total id="total" xmlns:d="urn:doc"/></xpath></data>`

func locators() (all []string) {
	expressions := []string{
		"//*[@*[local-name()='kind']][2]", "//*[@kind]", "//*[@{urn:b}kind]", "//*[@*[name()='b:code']]", "//*[@xml:lang]",
		"//*[@*[namespace-uri()='urn:a']]", "//*[@xmlns]", "//*[count(@*)=1][*][not(self::t)]", "//{urn:new}*", "//a:*",
		"//div/or[@id or or]", "//*[2 * 1][self::div]", "//*[position() = 4 div 2 and ../self::div]", "div/field[@name='x']",
		"/t/{urn:doc}Doc/*[3]", "/t/Doc", "//child::ID/parent::{urn:doc}Line", "//nothing | //{urn:a}ID",
		"//*[local-name(..)='Note']", "//*[starts-with(name(), 'b:')][last()]", "//*[@id='a:b' or @id='{x}y']",
	}
	for local := range strings.FieldsSeq("Doc ID Line Note Part Total field") {
		expressions = append(expressions, "//*[local-name()='"+local+"']", "(//*[local-name()='"+local+"'])[last()]")
		for _, prefix := range []string{"", "a:", "b:", "z:", "n:", "d:"} {
			expressions = append(expressions, "//"+prefix+local, "//*[name()='"+prefix+local+"']", "//*[local-name()='"+prefix+local+"']")
		}
		for _, space := range []string{"", "urn:a", "urn:b", "urn:doc", "urn:other", "urn:new"} {
			expressions = append(expressions, "//*[namespace-uri()='"+space+"' and local-name()='"+local+"']")
			all = append(all, fmt.Sprintf(`%s xmlns="%s"`, local, space))
			if space != "" {
				expressions = append(expressions, "//{"+space+"}"+local)
				all = append(all, fmt.Sprintf(`q:%s xmlns:q="%s"`, local, space), fmt.Sprintf(`q:%s q:kind="1" xmlns:q="%s"`, local, space))
			}
		}
	}
	for _, expression := range expressions {
		all = append(all, `xpath expr="`+expression+`"`)
	}
	return append(all, `field name="x"`, `ID xml:lang="fr"`, `xpath expr="//div" xmlns="urn:doc"`)
}

// marked combines archs, and says what the last has found.
func marked(archs []string) string {
	var all []*views.View
	for i, arch := range archs {
		view := &views.View{Origin: xml.Origin{ID: fmt.Sprint(i)}, Order: i}
		view.Arch = func() *xml.Node { return xml.Parse([]byte(arch)).Top.Children[0].Clone(&view.Origin) }
		if i > 0 {
			view.Parent = "0"
		}
		all = append(all, view)
	}
	combined := views.NewCatalog(all).Combine(all[0], func(*views.View) bool { return true })
	switch {
	case combined.IsUndecided():
		return "undecided"
	case len(combined.Faults) == 0:
		return combined.LocatorsOf(all[len(all)-1])[0].Target.Get("id")
	case combined.Faults[0].Unmatched:
		return "nothing"
	}
	return "invalid"
}

func TestLocatorsFindWhatOdooFinds(t *testing.T) {
	t.Parallel()
	var cases [][]string
	for _, locator := range locators() {
		// A field is located by its name alone, and the arch has none without one.
		if strings.HasPrefix(locator, `field xmlns=""`) {
			continue
		}
		tag, _, _ := strings.Cut(locator, " ")
		spec := "<" + locator + ` position="attributes"><attribute xmlns="" name="marked">1</attribute></` + tag + ">"
		cases = append(cases, []string{root, extension, spec})
	}
	question, err := json.Marshal(cases)
	if err != nil {
		t.Fatal(err)
	}
	for _, odoo := range bed.Odoos(t) {
		home := t.TempDir()
		oracle := exec.CommandContext(t.Context(), odoo.Python, "-B", "-Wignore", "oracle.py", odoo.Root)
		oracle.Env = append(os.Environ(), "HOME="+home, "XDG_DATA_HOME="+home, "ODOO_RC="+filepath.Join(home, "none"))
		oracle.Stdin, oracle.Stderr = bytes.NewReader(question), os.Stderr
		printed, err := oracle.Output()
		var answers []string
		if err != nil || json.Unmarshal(printed, &answers) != nil || len(answers) != len(cases) {
			t.Fatalf("Odoo %s: %v: %.200s", odoo.Series, err, printed)
		}
		for i, archs := range cases {
			if got := marked(archs); got != answers[i] {
				t.Errorf("%s: we find %s, and Odoo %s finds %s", archs[2], got, odoo.Series, answers[i])
			}
		}
	}
	t.Logf("%d locators", len(cases))
}
