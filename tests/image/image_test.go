// Package image runs the set-ups that the documentation of Odoo's Docker image describes, and an agent that filters its environment.
package image

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

const zoo = `
-- addons/zoo/__manifest__.py --
{'name': 'Zoo', 'depends': ['base'], 'license': 'LGPL-3', 'author': 'Us'}
-- addons/zoo/__init__.py --
-- addons/zoo/tests/__init__.py --
from . import test_zoo
-- addons/zoo/tests/test_zoo.py --
from odoo.tests import TransactionCase

class TestZoo(TransactionCase):
    def test_fails(self):
        self.assertEqual(self.env.user.login, "nobody")
`

type example struct{ name, database, password, files string }

var examples = []example{
	{"defaults", "db", "odoo", `
-- compose.yml --
services:
  web: {image: "odoo:19.0", depends_on: [db], ports: ["8069:8069"]}
  db: {image: "postgres:15", environment: [POSTGRES_DB=postgres, POSTGRES_PASSWORD=odoo, POSTGRES_USER=odoo]}
`},
	{"variables", "mydb", "myodoo", `
-- compose.yml --
services:
  web: {image: "odoo:19.0", depends_on: [mydb], ports: ["8069:8069"], environment: [HOST=mydb, USER=odoo, PASSWORD=myodoo]}
  mydb: {image: "postgres:15", environment: [POSTGRES_DB=postgres, POSTGRES_PASSWORD=myodoo, POSTGRES_USER=odoo]}
`},
	{"mounts and a secret", "db", "from a file", zoo + `
-- config/odoo.conf --
[options]
addons_path = /mnt/extra-addons
data_dir = /var/lib/odoo
-- odoo_pg_pass --
from a file
-- compose.yml --
services:
  web:
    image: "odoo:19.0"
    depends_on: [db]
    volumes: ["odoo-web-data:/var/lib/odoo", "./config:/etc/odoo", "./addons:/mnt/extra-addons"]
    environment: [PASSWORD_FILE=/run/secrets/postgresql_password]
    secrets: [postgresql_password]
  db: {image: "postgres:15", environment: [POSTGRES_PASSWORD_FILE=/run/secrets/postgresql_password], secrets: [postgresql_password]}
volumes: {odoo-web-data: }
secrets: {postgresql_password: {file: odoo_pg_pass}}
`},
}

// installDocker puts the stand-in on the PATH, and describes the project to it without the reader that is under test.
func installDocker(p *drive.Project, e example, odoo bed.OdooTree, cluster *bed.Cluster) {
	var compose struct {
		Services map[string]*struct {
			Environment, Volumes, Secrets []string
			Mounts                        map[string]string
		}
		Secrets map[string]struct{ File string }
	}
	drive.Must(p.T, yaml.Unmarshal([]byte(p.Read("compose.yml")), &compose))
	for _, service := range compose.Services {
		service.Mounts = map[string]string{"/var/lib/odoo": cluster.DataDir}
		for _, volume := range service.Volumes {
			if source, target, _ := strings.Cut(volume, ":"); strings.HasPrefix(source, ".") {
				service.Mounts[target] = p.Path(source)
			}
		}
		for _, secret := range service.Secrets {
			service.Mounts["/run/secrets/"+secret] = p.Path(compose.Secrets[secret].File)
		}
	}
	described, err := json.Marshal(drive.Object{
		"Services": compose.Services, "Database": e.database, "Socket": filepath.Join(cluster.Host, ".s.PGSQL.5432"),
		"Image": []string{
			"PATH=" + filepath.Dir(odoo.Python) + ":" + cluster.BinDir, "PYTHONPATH=" + odoo.Root, "HOME=/var/lib/odoo",
			"ODOO_VERSION=19.0", "ODOO_RC=/etc/odoo/odoo.conf",
		},
	})
	drive.Must(p.T, err)
	p.Write("services.json", string(described))
	script := filepath.Join(bed.Checkout(), "tests/image/testdata/docker.py")
	p.Write(p.Flag("bin/docker"), fmt.Sprintf("#!/bin/sh\nexec unshare --map-root-user --mount --net %q %q \"$@\"\n", odoo.Python, script))
	p.Setenv("PATH=" + p.Flag("bin") + ":" + os.Getenv("PATH"))
}

func demandPassword(t *testing.T, cluster *bed.Cluster, database, password string) {
	rules := fmt.Sprintf("local %s all scram-sha-256\nlocal all all trust\n", database)
	drive.Must(t, os.WriteFile(filepath.Join(cluster.Host, "data/pg_hba.conf"), []byte(rules), 0o600))
	cluster.Query(t, "postgres", fmt.Sprintf("ALTER ROLE odoo PASSWORD '%s'; SELECT pg_reload_conf()", password))
}

func TestTheImagesExamples(t *testing.T) {
	bed.OnlyIfThorough(t) // it needs a Linux that allows user namespaces
	odoo, cluster := bed.Odoo(t), bed.Postgres(t)
	database := cluster.OdooDatabase(t, odoo, "uom")
	drive.Must(t, os.Chmod(cluster.Host, 0o755)) // in its own namespace, root has no rights to another user's folder
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			p := drive.New(t, e.files).Quick().Setenv("PGDATABASE="+database, "PGHOST=/not/there", "PGUSER=me", "PGPASSWORD=mine")
			installDocker(p, e, odoo, cluster)
			if written := p.Run("init"); written.Status != 0 {
				t.Fatalf("%+v", written)
			}
			demandPassword(t, cluster, database, "another")
			p.Agent("db-tables").Want("success = false", "error has password")
			demandPassword(t, cluster, database, e.password)

			p.Agent("doctor").Want("remediation has copy-odoo")
			if copied := p.Run("copy-odoo"); copied.Status != 0 {
				t.Fatalf("%+v", copied)
			}
			p.Agent("locate-field res.partner email").Want("success = true", "data has res_partner.py")
			p.Agent("query-model res.country --fields code --limit 1").Want("data.records.0.code = AF")
			if e.password != "from a file" {
				p.Agent("update-module uom --allow-mutation").Want("success = true")
				p.Agent("test-summary --module uom --test-tags /uom --allow-mutation").Want("success = true", "data.failed_tests = 0", "data.passed_tests lacks null")
				return
			}
			p.Agent("install-module zoo --allow-mutation").Want("success = true")
			p.Agent("update-module zoo --allow-mutation").Want("success = true")
			p.Agent("test-summary --module zoo --test-tags /zoo --allow-mutation").Want("data.failed_tests = 1", "data.problems.0.file has addons/zoo/tests/test_zoo.py")
		})
	}
}
