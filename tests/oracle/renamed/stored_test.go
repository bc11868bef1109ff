package renamed_test

import (
	_ "embed"
	"regexp"
	"strings"
	"testing"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

//go:embed testdata/kennel.txtar
var kennel string

var renames = []string{
	"kennel.dog:chip_code tag_code", "kennel.dog:portrait photo", "kennel.dog:motto saying", "kennel.dog:fee price",
	"kennel.dog:mood temper", "kennel.dog:owner_id keeper_id", "kennel.dog:friend_ids pal_ids",
	"kennel.dog:_compute_label _make_label", "kennel.dog shelter.hound", "kennel.rex old_rex", "kennel.dog_form hound_form",
}

const wantedValues = `READ shelter.hound 2 R1 #R1 b'UmV4' Assis 7.0 proud Rex Owner Rex R1
READ shelter.hound [('tag_code', '=', 'chip_code')] {'group_by': ['temper']} ["tag_code desc"] dog_ids/tag_code
READ tag_code R1 [("tag_code", "!=", "hidden")]`

func TestWhatUsersHaveStoredOutlivesRenames(t *testing.T) {
	for _, odoo := range bed.Odoos(t) {
		t.Run(odoo.Series, func(t *testing.T) {
			t.Parallel()
			p, cluster := drive.New(t, kennel).Quick().WithOdoo(odoo), bed.Postgres(t)
			database := cluster.OdooDatabase(t, odoo, "mail")
			p.Connect(odoo, cluster, database)
			addonsPath := "--addons-path=" + p.Path("custom")
			shell := func(script string) string {
				command := cluster.Odoo(t, odoo, database, addonsPath)
				output := p.Exec(p.Read(script), odoo.Python, append([]string{odoo.Bin, "shell"}, command.Args[2:]...)...)
				if output.Status != 0 {
					t.Fatalf("%s: %s", script, output.Stderr)
				}
				return output.Stdout
			}
			p.Agent("install-module show --allow-mutation").Want("success = true")
			shell("fill.py")

			p.Agent("plan-rename "+renames[0]).Want("data.in_database.*.model = [ir.actions.server]", "data.needs_a_look_count = 0")
			for _, words := range renames {
				p.Agent("rename "+words+" --allow-mutation").Want("data.written = true", "data.needs_a_look_count = 0")
			}
			p.Agent("check-addon kennel,show").Want("data.error_count = 0")
			log := cluster.RunOdoo(t, odoo, database, addonsPath, "--update", "kennel")
			if !strings.Contains(log, "chip_code is still named in the code of these records of ir.actions.server") {
				t.Errorf("the migration has not named the server action:\n%s", log)
			}
			p.Agent("db-drift").Want("data.in_sync = true")
			if got := strings.Join(regexp.MustCompile(`READ .*`).FindAllString(shell("read.py"), -1), "\n"); got != wantedValues {
				t.Errorf("Odoo reads:\n%s\nwant:\n%s", got, wantedValues)
			}
		})
	}
}
