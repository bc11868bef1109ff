package loaded_test

import (
	"cmp"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/project/graph"
	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

// truth is what oracle.py writes.
type truth struct {
	Modules []string
	Numbers map[string]int
	Views   map[string]string
	Chains  map[string]map[string][]string
	Access  []struct {
		Model, User, Operation string
		ID                     int
		Allowed                bool
	}
}

func (s *site) askOdoo() (found truth) {
	script, err := os.Open("oracle.py")
	drive.Must(s.T, err)
	defer script.Close()
	shell := s.cluster.Odoo(s.T, s.odoo, s.database)
	shell.Args, shell.Stdin = slices.Insert(shell.Args, 2, "shell"), script
	shell.Env = append(shell.Env, "OUTPUT="+s.Flag("truth"), "THOROUGH="+os.Getenv(bed.ThoroughVariable))
	if log, err := shell.CombinedOutput(); err != nil {
		s.T.Fatalf("%v\n%s", err, log)
	}
	drive.Must(s.T, json.Unmarshal([]byte(s.Read(s.Flag("truth"))), &found))
	return found
}

func TestAgainstOdoo19(t *testing.T) {
	t.Parallel()
	againstOdoo(t, bed.Odoo(t))
}

func TestAgainstOdoo14(t *testing.T) {
	bed.OnlyIfThorough(t)
	t.Parallel()
	againstOdoo(t, bed.Odoo14(t))
}

func againstOdoo(t *testing.T, odoo bed.OdooTree) {
	s := newSite(t, odoo, func(c *bed.Cluster) string {
		if bed.Thorough() {
			return c.DemoDatabase(t, odoo, "mail", "crm", "sale_management", "stock", "account", "hr", "project")
		}
		// Other tests need this database too, so it is installed only once.
		return c.OdooDatabase(t, odoo, "mail")
	})
	odoos, editor := s.askOdoo(), s.Editor()
	t.Logf("%d modules", len(odoos.Modules))
	editor.Operate("dbDrift", object{}).Want("data.in_sync = true", "data.reasons = []", "data.not_compared = []", "meta.sources lacks registry")
	compareViews(t, editor, odoos)
	compareChains(t, editor, odoos, index.New(index.Layout{Roots: odoo.OwnRoots(), Series: odoo.Number()}).Snapshot())
	compareAccess(t, editor, odoos)
}

var numbered = regexp.MustCompile(`%\(([\w.]+)\)d`)

// canonical lists tags, sorted attributes and words, by a reader that is not ours.
func canonical(arch string) (parts []string) {
	for decoder := xml.NewDecoder(strings.NewReader(arch)); ; {
		token, err := decoder.RawToken()
		if err != nil {
			return append(parts, err.Error())
		}
		switch token := token.(type) {
		case xml.StartElement:
			var attributes []string
			for _, attribute := range token.Attr {
				attributes = append(attributes, fmt.Sprint(attribute.Name, strings.Fields(attribute.Value)))
			}
			slices.Sort(attributes)
			parts = append(parts, fmt.Sprint("<", token.Name.Local, attributes))
		case xml.EndElement:
			parts = append(parts, ">")
		case xml.CharData:
			parts = append(parts, strings.Fields(string(token))...)
		}
	}
}

func firstDifference(ours, theirs []string) string {
	for i := range min(len(ours), len(theirs)) {
		if ours[i] != theirs[i] {
			return fmt.Sprintf("ours has %.300s, Odoo's %.300s", ours[i], theirs[i])
		}
	}
	return ""
}

func compareViews(t *testing.T, editor *drive.Editor, odoos truth) {
	fromSource, fromDatabase := 0, 0
	for _, id := range slices.Sorted(maps.Keys(odoos.Views)) {
		agrees := func(count *int, modules string) {
			arch := editor.Operate("explainView", object{"xmlid": id, "module": modules, "limit": 1}).Get("data.arch").String()
			arch = numbered.ReplaceAllStringFunc(arch, func(match string) string { return fmt.Sprint(odoos.Numbers[match[2:len(match)-2]]) })
			if difference := firstDifference(canonical(arch), canonical(odoos.Views[id])); difference != "" {
				t.Logf("%s (from source: %t): %s", id, modules != "", difference)
			} else {
				*count++
			}
		}
		agrees(&fromSource, strings.Join(odoos.Modules, ","))
		agrees(&fromDatabase, "")
	}
	needShare(t, "archs from source", fromSource, len(odoos.Views), 200, 0.99)
	needShare(t, "archs from the database", fromDatabase, len(odoos.Views), 200, 0.99)
}

// compareChains asks the index itself, since there are too many for a call each.
func compareChains(t *testing.T, editor *drive.Editor, odoos truth, snapshot *index.Snapshot) {
	installed := graph.Set{}
	for _, name := range odoos.Modules {
		installed[name] = true
	}
	schema, agreeing, all, differing := scope.Of(snapshot, installed).Schema(), 0, 0, map[string]string{}
	for name, methods := range odoos.Chains {
		for method, theirs := range methods {
			var ours []string
			if model := schema.Model(name); model != nil {
				for _, link := range model.Chain(method) {
					ours = append(ours, cmp.Or(link.Addon, "odoo")+" "+link.Class.Name)
				}
			}
			if all++; slices.Equal(ours, theirs) {
				agreeing++
			} else {
				differing[method] = fmt.Sprintf("%s: ours %q, Odoo's %q", name, ours, theirs)
			}
		}
	}
	for method, difference := range differing {
		t.Logf("%s of %s", method, difference)
	}
	needShare(t, "method chains", agreeing, all, 1000, 0.999)

	var served []string
	for _, link := range editor.Operate("methodChain", object{"model": "res.users", "method": "write"}).Want("data.basis = database").Get("data.chain").Items() {
		served = append(served, link.Get("module").String()+" "+link.Get("class_name").String())
	}
	if theirs := odoos.Chains["res.users"]["write"]; !slices.Equal(served, theirs) {
		t.Errorf("method-chain gives %q, Odoo %q", served, theirs)
	}
}

func compareAccess(t *testing.T, editor *drive.Editor, odoos truth) {
	agreeing, by, users, models := 0, map[string]int{}, map[string]bool{}, map[string]bool{}
	for _, asked := range odoos.Access {
		answer := editor.Operate("explainAccess", object{"model": asked.Model, "user": asked.User, "operation": asked.Operation, "id": asked.ID})
		decider := answer.Get("data.decided_by").String()
		users[asked.User], models[asked.Model] = true, true
		by[fmt.Sprint(decider, " ", asked.Allowed)]++
		// Our reading of lines and rules must give Odoo's verdict, unless the model has code for that.
		if answer.Get("data.allowed").Value == asked.Allowed && (decider != "code" || answer.Get("data.overrides.#").Int() > 0) {
			agreeing++
		} else {
			t.Logf("%+v: %.600s", asked, answer)
		}
	}
	if t.Logf("%d users, %d models, decided by %v", len(users), len(models), by); len(models) < 50 || by["record_rule false"] == 0 {
		t.Error("too few cases")
	}
	needShare(t, "access", agreeing, len(odoos.Access), 800, 1)
}
