// Package used_test exercises and profiles an addon in a real Odoo, and has its errors explained.
package used_test

import (
	_ "embed"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

//go:embed testdata/zoo.txtar
var zoo string

// site is a project with the addon zoo, and a database without it.
type site struct {
	*drive.Project
	odoo     bed.OdooTree
	cluster  *bed.Cluster
	database string
}

func newSite(t *testing.T, odoo bed.OdooTree) *site {
	list, styles, lazy := "list", "", "FAULT"
	if odoo.Series < "18.0" {
		list = "tree"
	}
	if odoo.Series == "14.0" {
		lazy = ""
		styles = `<template id="assets" inherit_id="web.assets_backend"><xpath expr="." position="inside">` +
			`<link rel="stylesheet" type="text/scss" href="/zoo/static/src/zoo.scss"/></xpath></template>`
	}
	s := &site{odoo: odoo, cluster: bed.Postgres(t)}
	s.Project = drive.New(t, strings.NewReplacer("LIST", list, "STYLES", styles, "LAZY", lazy).Replace(zoo)).Quick().WithOdoo(odoo)
	s.database = s.cluster.OdooDatabase(t, odoo, "mail")
	s.Connect(odoo, s.cluster, s.database)
	return s
}

// placesOf lists the lines of the addon that have a mark, as file:line.
func (s *site) placesOf(mark string) (places []string) {
	for _, file := range strings.Fields("models.py routes.py papers.xml views.xml static/src/zoo.scss static/src/map.scss") {
		for i, line := range strings.Split(s.Read("custom/zoo/"+file), "\n") {
			if strings.Contains(line, mark) {
				places = append(places, fmt.Sprintf("custom/zoo/%s:%d", file, i+1))
			}
		}
	}
	return places
}

func placeOf(found drive.Doc) string { return fmt.Sprint(found.Get("file"), ":", found.Get("line")) }

func (s *site) wantAt(found drive.Doc, mark string) {
	s.T.Helper()
	if want := s.placesOf(mark); len(want) != 1 || placeOf(found) != want[0] {
		s.T.Errorf("want %v, and got %s", want, found)
	}
}

func TestTheZoo(t *testing.T) {
	for _, odoo := range bed.Odoos(t) {
		t.Run(odoo.Series, func(t *testing.T) {
			t.Parallel()
			s := newSite(t, odoo)
			s.exercise()
			s.Agent("install-module zoo --allow-mutation").Want("success = true")
			s.cluster.Query(t, s.database, "INSERT INTO zoo_animal (name) SELECT 'Ant' FROM generate_series(1, 10)")
			s.hang()
			s.profile()
			s.placeErrorsOfReads()
			s.explainErrors()
		})
	}
}

func TestAKilledExerciseLeavesTheDatabaseAsItWas(t *testing.T) {
	t.Parallel()
	s := newSite(t, bed.Odoo(t))
	s.Edit("custom/zoo/models.py", "time.sleep(600)", fmt.Sprintf("open(%q, 'w').close(); time.sleep(600)", s.Flag("hanging")))
	before := s.cluster.Dump(t, s.database)
	run := s.WithoutDaemon().Command(s.Binary, "agent", "exercise-addon", "zoo", "--only", "zoo.winter", "--call", "crons", "--step-timeout", "600")
	drive.Must(t, run.Start())
	drive.Eventually(t, "the cron hangs", func() bool { _, err := os.Stat(s.Flag("hanging")); return err == nil })
	drive.Kill(t, run.Process.Pid)
	_ = run.Wait()
	drive.Eventually(t, "the copy is dropped", func() bool {
		return s.cluster.Query(t, "postgres", "SELECT datname FROM pg_database WHERE datname LIKE 'oduit_scratch%'") == ""
	})
	if s.cluster.Dump(t, s.database) != before {
		t.Error("the database has changed")
	}
}

func TestAValidationCanEndWithAnExercise(t *testing.T) {
	bed.OnlyIfThorough(t)
	s := newSite(t, bed.Odoo(t))
	s.Agent("validate-addon-change zoo --install-if-needed --scratch --exercise --test-tags /zoo:TestZoo.test_count").
		Want("data.sub_results.module_tests.success = true", "data.sub_results.exercise.error_code = module.exercise_failed")
}

func (s *site) exercise() {
	before := s.cluster.Dump(s.T, s.database)
	answer := s.Agent("exercise-addon zoo --call buttons,routes")
	answer.Want("error_code = module.exercise_failed", "read_only = true", "data.loading = install", "data.users = [admin user zoo.group_keeper base.group_allow_export]",
		"data.not_exercised.*.reason has it needs the network", "data.not_exercised.*.reason has It would not last",
		"data.not_covered has what happens in the browser")
	var found []string
	for _, problem := range answer.Get("data.problems").Items() {
		if found = append(found, placeOf(problem)); slices.Contains(s.placesOf("administrator alone"), placeOf(problem)) {
			problem.Want("user = user", "doing = read what zoo.animal_form shows", "repeat = oduit-ls agent exercise-addon zoo --only zoo.animal_form --user user")
		}
	}
	if slices.Sort(found); !slices.Equal(found, slices.Sorted(slices.Values(s.placesOf("FAULT")))) {
		s.T.Errorf("got %v, and want %v:\n%s\n%s", found, s.placesOf("FAULT"), answer.Get("data.problems.*.message"), answer.Get("data.not_exercised"))
	}
	if s.cluster.Dump(s.T, s.database) != before {
		s.T.Error("the database has changed")
	}
	s.Agent("exercise-addon zoo --call button").Want("error has takes buttons", "remediation has buttons")
}

func (s *site) hang() {
	// Odoo 19 tries a mail template when it is updated.
	s.Edit("custom/zoo/papers.xml", "{{ object.name + 1 }}", "")
	answer := s.Agent("exercise-addon zoo --only zoo.winter --user admin --call crons --step-timeout 1")
	answer.Want("data.loading = update", "data.problems.0.message has had not ended after 1 s")
	s.wantAt(answer.Get("data.problems.0"), "HANGS")
}

func (s *site) profile() {
	profile := s.Agent("profile-read zoo.animal --fields name,meal_count,meal_ids --user admin")
	profile.Want("data.rows = 10", "data.growing_fields = [meal_count]", "data.fields.0.repeated.0.count = 10",
		"data.missing_indexes.*.field = [animal_id]", "data.missing_indexes.0.file = custom/zoo/models.py")
	s.wantAt(profile.Get("data.fields.0.repeated.0.from"), "EACH ROW")
	s.Agent("profile-read zoo.animal --limit 2").Want("data.fields.0.field = meal_count", "warnings has too few", "warnings has initial is left out")
	s.Agent("profile-read zoo.animal --view zoo.bill_form").Want("error has no view zoo.bill_form of zoo.animal")

	tests := s.Agent("test-summary --module zoo --profile --allow-mutation")
	s.wantAt(tests.Get("data.problems.0"), "FAULT: a report")
	for _, test := range tests.Want("data.profiles.*.test_name has TestZoo.test_count").Get("data.profiles").Items() {
		if test.Get("test_name").String() == "TestZoo.test_count" {
			test.Want("repeated.*.from.function has _compute_meal_count", "missing_indexes.*.field has animal_id")
		}
	}
}

func (s *site) placeErrorsOfReads() {
	s.Agent("query-model zoo.animal --fields initial").Want("error has TypeError", "error has "+s.placesOf("FAULT: a compute")[0]+", which computes initial of zoo.animal")
	s.Agent("query-model zoo.animal --fields mood").Want("error has " + s.placesOf("nothing assigned")[0])
	s.Agent("read-record zoo.meal 1 --fields name --as-user admin").Want("remediation.0 has does not match zoo.rule_meal", "remediation.0 has security.xml:3")
}

func (s *site) explainErrors() {
	// The log is of another machine, where the file had three lines more, and Docker has put its prefix on each line.
	undo := s.Edit("custom/zoo/models.py", "import socket\n", "\n\n\nimport socket\n")
	log, _ := s.cluster.Odoo(s.T, s.odoo, s.database, "--addons-path", s.Path("custom")+","+s.odoo.Addons+addonsBeside(s.odoo),
		"--test-enable", "--test-tags", "/zoo").CombinedOutput()
	undo()
	elsewhere := "web-1  | " + strings.NewReplacer(s.Path("custom"), "/mnt/extra-addons", "\n", "\r\nweb-1  | ").Replace(string(log))
	explained := s.Envelope(s.Exec(elsewhere, s.Binary, "agent", "explain-error", "-"))
	s.wantAt(explained.Want("data.errors.0.located = true", "data.errors.0.message has ZeroDivisionError").Get("data.errors.0"), "FAULT: a report")

	s.Edit("custom/zoo/models.py", "    legs =", "    wings = fields.Integer()\n    legs =")
	s.Write("error.txt", "psycopg2.errors.UndefinedColumn: column zoo_animal.wings does not exist\n")
	s.Agent("explain-error error.txt").Want("data.errors.0.remedy has Update zoo", "data.errors.0.field = wings", "data.errors.0.file = custom/zoo/models.py")
	s.Write("error.txt", "2026-01-02 03:04:05,678 9 INFO db odoo.addons.base.models.ir_rule: "+
		"Access Denied by record rules for operation: read on record ids: [1], uid: 2, model: zoo.meal\n")
	s.Agent("explain-error error.txt").Want("data.errors.0.facts.0.message has does not match zoo.rule_meal", "data.errors.0.facts.0.path = custom/zoo/security.xml")
	s.Agent("explain-error --text hello").Want("error_code = input.no_error")
}

// addonsBeside is the second folder of addons that a git checkout has, with a comma before it.
func addonsBeside(odoo bed.OdooTree) string {
	if _, err := os.Stat(odoo.Root + "/addons/web"); err == nil {
		return "," + odoo.Root + "/addons"
	}
	return ""
}
