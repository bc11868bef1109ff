package project

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func wantNoPassword(t *testing.T, p *Project) {
	t.Helper()
	encoded, err := json.Marshal(p)
	template, _ := p.Template()
	if shown := fmt.Sprintf("%+v %s %s", p, encoded, template); err != nil || strings.Contains(shown, "hunter") {
		t.Errorf("%v, shown as %s", err, shown)
	}
}

func TestAURIAsTheDatabase(t *testing.T) {
	// The other keys say user u, host h and port 1. What is wanted is name, user, password, host and port, or a fault.
	for uri, want := range map[string]string{
		"postgresql://me:hunter2@db:5433/shop":               "shop me hunter2 db 5433",
		"postgres://me:hunter%40%2F2+,#?@[::1]/my%20shop":    "my shop me hunter@/2+,#? ::1 1",
		"postgresql://me:hunter 2@%2Frun%2Fpg":               "me me hunter 2 /run/pg 1",
		"postgresql:///shop?password=hunter2&host=/run/pg":   "shop u hunter2 /run/pg 1",
		"postgresql://a:2,b:2/x?%70assword=hunter@&dbname=y": "y u hunter@ a,b 2",
		"postgresql://db/shop?password=a&hunter2=b":          "shop u a db 1",
		"postgresql://me:a@hunter2@db/shop":                  "fault: neither the name",
		"postgresql://me:1/hunter2@db/shop":                  "fault: neither the name",
		"postgresql://me:1/x?hunter2@db/shop":                "fault: neither the name",
		"postgresql://db:1?password=a@hunter2":               "fault: neither the name",
		"postgresql://me:hunter%2@db/shop":                   "fault: neither the name",
		"postgresql+psycopg2://me:hunter2@db/shop":           "fault: neither the name",
		"dbname=shop password=hunter2":                       "fault: neither the name",
		"shop,postgresql://me:hunter2@db/other":              "fault: neither the name",
		"postgresql://:hunter2@db":                           "fault: names no database",
		"postgresql://me:hunter2@db/shop?port=x":             "fault: port is not a number",
		"postgresql://me:hunter2@a:1,b:2/shop":               "fault: different ports",
		"postgresql://me:hunter2@db/shop?hostaddr=127.0.0.1": "fault: hostaddr",
	} {
		const others = "\ndb_user = u\ndb_host = h\ndb_port = 1"
		inToml := loadWith(t, ".oduit.toml=db_name = '"+uri+"'\ndb_user = 'u'\ndb_host = 'h'\ndb_port = 1")
		inConf := loadWith(t, "odoo.conf=[options]\ndb_name = "+uri+others)
		inEnvironment, err := Load(Request{Dir: tree(t, addon("a", 19), "odoo.conf=[options]"+others), Environ: []string{"PGDATABASE=" + uri}})
		if err != nil {
			t.Fatal(err)
		}
		for _, p := range []*Project{inToml, inConf, inEnvironment} {
			wantNoPassword(t, p)
			db := p.Database
			if fault, wanted := strings.CutPrefix(want, "fault: "); wanted {
				if p.DatabaseFault == nil || !strings.Contains(p.DatabaseFault.Message, fault) {
					t.Errorf("%s: the fault is %v, not %s", uri, p.DatabaseFault, fault)
				}
			} else if got := fmt.Sprintf("%s %s %s %s %d", db.Name, db.User, db.Password.Reveal(), db.Host, db.Port); got != want {
				t.Errorf("%s: got %s, want %s", uri, got, want)
			}
		}
	}
}

func TestPasswordsInOtherKeysAreHidden(t *testing.T) {
	for _, line := range []string{
		"db_host = 'postgresql://me:hunter2@db'", "db_port = 'postgres://db?password=hunter2'", "db_user = 'me password=hunter2'",
		"log_db = 'postgresql://db/logs?password=hunter2'", "db_template = 'postgresql://db/x?%70assword=hunter2'",
	} {
		wantNoPassword(t, loadWith(t, ".oduit.toml="+line))
	}
	wantNoPassword(t, loadWith(t, "odoo.conf=[options]\nwrite_protect_db = True\n  db_password = hunter2"))
	for prefix, want := range map[string]string{
		"docker exec -e PGPASSWORD=hunter2 odoo":     "docker exec -e PGPASSWORD=* odoo",
		"env URL=postgres://me:hunter2@db/x":         "env URL=*",
		"sshpass -p hunter2 ssh -p 22 box":           "sshpass -p * ssh -p 22 box",
		"/bin/sshpass -phunter2 ssh box":             "/bin/sshpass * ssh box",
		"enter --password hunter2 --token=hunter2":   "enter --password * --token=*",
		"ssh -o PasswordAuthentication=no -p 22 box": "ssh -o PasswordAuthentication=no -p 22 box",
	} {
		p := loadWith(t, ".oduit.toml=[oduit_ls]\ncommand_prefix = '"+prefix+"'")
		wantNoPassword(t, p)
		shown, run := strings.Join(p.Container.Prefix, " "), strings.Join(p.Container.Command(), " ")
		if shown != strings.ReplaceAll(want, "*", Redacted) || run != prefix || (len(p.Warnings) == 0) != (want == prefix) {
			t.Errorf("%s is shown as %s and run as %s, with the warnings %q", prefix, shown, run, p.Warnings)
		}
	}
}
