package frontend_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"oduit-ls/odoo/loaded/routes"
	"oduit-ls/odoo/project/graph"
	"oduit-ls/tests/internal/drive"
)

// route is what routes.py tells of one rule of Odoo's map.
type route struct {
	Path, Type, Auth string
	Methods          []string
	CSRF, Website    bool
	Chain            []string
}

func (r route) String() string {
	return fmt.Sprintf("%s %s %s %s csrf=%t website=%t %q",
		r.Path, r.Type, r.Auth, r.Methods, r.CSRF, r.Website, r.Chain)
}

// request is a URL, and the route that Odoo's map picks for it.
type request struct {
	URL, Verb string
	Route     route
}

func routeOf(listed drive.Doc) route {
	found := route{
		Path: listed.Get("path").String(), Type: listed.Get("type").String(), Auth: listed.Get("auth").String(),
		CSRF: listed.Get("csrf").Value == true, Website: listed.Get("website").Value == true,
	}
	for _, verb := range listed.Get("methods").Items() {
		found.Methods = append(found.Methods, verb.String())
	}
	for _, link := range listed.Get("chain").Items() {
		method := fmt.Sprintf("%s %s.%s", link.Get("module"), link.Get("class_name"), link.Get("method"))
		found.Chain = append(found.Chain, method)
	}
	return found
}

func TestRoutes(t *testing.T) {
	onEachOdoo(t, func(t *testing.T, s *site) {
		var odoos struct {
			Routes   []route
			Requests []request
		}
		s.askOdoo("routes.py", &odoos)
		listed := s.Agent("list-routes").Want("data.basis = database", "data.truncated = false")
		compareRoutes(t, listed.Get("data.routes").Items(), odoos.Routes)
		compareRequests(t, s, odoos.Requests)
	})
}

func compareRoutes(t *testing.T, listed []drive.Doc, odoos []route) {
	ours, theirs := map[string]bool{}, map[string]bool{}
	for _, one := range listed {
		ours[routeOf(one).String()] = true
	}
	for _, one := range odoos {
		theirs[one.String()] = true
	}
	for one := range theirs {
		if !ours[one] {
			t.Errorf("only Odoo has %s", one)
		}
	}
	for one := range ours {
		if !theirs[one] {
			t.Errorf("only we have %s", one)
		}
	}
	if t.Logf("we have %d routes, and Odoo %d", len(ours), len(theirs)); len(theirs) < 100 {
		t.Error("too few routes")
	}
}

// compareRequests asks the index itself, since there are too many for a call each.
func compareRequests(t *testing.T, s *site, requests []request) {
	installed := graph.Set{}
	const query = "SELECT name FROM ir_module_module WHERE state = 'installed'"
	for name := range strings.FieldsSeq(s.cluster.Query(t, s.database, query)) {
		installed[name] = true
	}
	table := routes.Map(s.snapshot(), installed)
	for _, asked := range requests {
		serving := slices.DeleteFunc(table.Serving(asked.URL), func(found *routes.Route) bool {
			return found.Verbs() != nil && !slices.Contains(found.Verbs(), asked.Verb)
		})
		ours := "nothing"
		if len(serving) > 0 {
			method := serving[0].Chain[0]
			ours = fmt.Sprintf("%s %s %s.%s", serving[0].Path, method.Addon, method.Class, method.Name)
		}
		if theirs := asked.Route.Path + " " + asked.Route.Chain[0]; ours != theirs {
			t.Errorf("%s %s: we find %s, and Odoo %s", asked.Verb, asked.URL, ours, theirs)
		}
	}
	if t.Logf("%d requests", len(requests)); len(requests) < 100 {
		t.Error("too few requests")
	}
}
