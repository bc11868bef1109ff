package project

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func TestComposeIsReadAsDockerReadsIt(t *testing.T) {
	const (
		file    = "compose.yml="
		mounted = "[web] [addons:/mnt/extra-addons]"
	)
	web := func(volume string) string {
		return file + "services:\n  web:\n    image: odoo:17.0\n    volumes: [" + volume + "]\n"
	}
	plain := web("'./addons:/mnt/extra-addons'")
	for name, c := range map[string]struct {
		files         []string
		want, warning string
	}{
		"plain":            {[]string{plain}, mounted, ""},
		"BOM and CRLF":     {[]string{file + "\ufeff" + strings.ReplaceAll(plain[len(file):], "\n", "\r\n")}, mounted, ""},
		"from .env":        {[]string{web("'${ADDONS}:/mnt/extra-addons'"), ".env=\ufeff# mine\r\nADDONS=./addons\r\n"}, mounted, ""},
		"the shell wins":   {[]string{web("'${FROM_SHELL}:/mnt/extra-addons'"), ".env=FROM_SHELL=./other"}, mounted, ""},
		"a default":        {[]string{web("'${X:-./addons}:/mnt/extra-addons'")}, mounted, ""},
		"PWD":              {[]string{web("'${PWD}/addons:/mnt/extra-addons'")}, mounted, ""},
		"in the target":    {[]string{web("'./addons:/mnt/${DIR}'"), ".env=DIR=extra-addons"}, mounted, ""},
		"an unset source":  {[]string{web("'./addons:/mnt/extra-addons', '${MORE}:/mnt/more'")}, mounted, "sets MORE"},
		"an unset target":  {[]string{web("'./addons:/mnt/extra-addons', './more:/mnt/${MORE}'")}, mounted, "sets MORE"},
		"the long form":    {[]string{web("{type: bind, source: addons, target: /mnt/extra-addons}, 'data:/var/lib/odoo'")}, mounted, ""},
		"a bound volume":   {[]string{web("'mine:/mnt/extra-addons'") + "volumes: {mine: {driver_opts: {o: bind, type: none, device: ./addons}}}"}, mounted, ""},
		"an override":      {[]string{web(""), "compose.override.yml=services: {web: {volumes: ['./addons:/mnt/extra-addons']}}"}, mounted, ""},
		"COMPOSE_FILE":     {[]string{"dev.yml=" + plain[len(file):], ".env=COMPOSE_FILE=dev.yml"}, mounted, ""},
		"extends":          {[]string{"common.yml=" + plain[len(file):], file + "services: {web: {extends: {file: common.yml, service: web}}}"}, mounted, ""},
		"include":          {[]string{"sub/odoo.yml=" + web("'../addons:/mnt/extra-addons'")[len(file):], file + "include: [sub/odoo.yml]"}, mounted, ""},
		"an alias":         {[]string{file + "x-odoo: &odoo {image: odoo, volumes: ['./addons:/mnt/extra-addons']}\nservices: {web: *odoo}"}, mounted, ""},
		"a newer key":      {[]string{plain + "    not_yet_known: 1\n    env_file: absent.env\n    ports: ['${PORT}:8069']\nversion: '3.1'"}, mounted, ""},
		"nginx as web":     {[]string{file + "services: {web: {image: nginx, volumes: ['./addons:/srv']}, erp: {image: odoo, volumes: ['./addons:/a']}}"}, "[erp] [addons:/a]", ""},
		"Odoo's database":  {[]string{plain + "  db: {image: myorg/odoo-postgres, volumes: ['./addons:/x']}"}, mounted, ""},
		"built":            {[]string{file + "services: {app: {build: ., volumes: ['./addons:/a']}, docs: {image: x, volumes: ['./addons:/b']}}", "Dockerfile=FROM odoo:18"}, "[app] [addons:/a]", ""},
		"built from afar":  {[]string{file + "services: {app: {build: ., volumes: ['./addons:/a']}, db: {image: postgres}}"}, "[app] [addons:/a]", ""},
		"two alike":        {[]string{plain + "  cron: {image: odoo, volumes: ['./addons:/mnt/extra-addons', './x:/x']}"}, "[cron web] [addons:/mnt/extra-addons]", ""},
		"the prefix's":     {[]string{plain + "  cron: {image: odoo, volumes: ['./addons:/c']}", ".oduit.toml=[oduit_ls]\ncommand_prefix = 'docker compose exec -u web -T cron'"}, "[cron] [addons:/c]", ""},
		"no Odoo":          {[]string{file + "services: {web: {image: nginx, volumes: ['./addons:/srv']}}"}, "[] []", ""},
		"not YAML":         {[]string{plain + "    environment: [PASSWORD=hunter2\n  x: y: z"}, "[] []", "not valid YAML"},
		"a secret alias":   {[]string{plain + "    environment: {PASSWORD: *hunter2}"}, "[] []", "compose.yml"},
		"a wrong kind":     {[]string{file + "services: {web: hunter2}"}, "[] []", "compose.yml"},
		"a required value": {[]string{plain + "    environment: {PASSWORD: '${SECRET:?hunter2}'}"}, "[] []", "SECRET is required"},
		"a missing part":   {[]string{file + "include: [gone.yml]"}, "[] []", "gone.yml cannot be read"},
		"a broken .env":    {[]string{plain, ".env=A='hunter2"}, "[] []", ".env: a line"},
	} {
		t.Run(name, func(t *testing.T) {
			root := tree(t, append(c.files, addon("addons/zoo", 17), ".git/HEAD")...)
			p, err := Load(Request{Dir: filepath.Join(root, "addons"), Environ: []string{"FROM_SHELL=./addons", "PWD=/elsewhere"}})
			if err != nil {
				t.Fatal(err)
			}
			warnings := strings.Join(p.Warnings, "\n")
			if got := fmt.Sprint(p.Container.Candidates, p.PathMap()); got != c.want || (p.Container.Proposed != nil) != (len(p.Container.Candidates) == 1) {
				t.Errorf("got %s and the prefix %v, want %s", got, p.Container.Proposed, c.want)
			}
			if !strings.Contains(warnings, c.warning) || c.warning == "" && warnings != "" || strings.Contains(warnings, "hunter2") {
				t.Errorf("got the warnings %q, want %q", warnings, c.warning)
			}
		})
	}
}

func TestTheShellsDatabaseSettingsStayOutOfAContainer(t *testing.T) {
	for configured, want := range map[string]string{"": "mine   0 ", "db_user = 'odoo'": "mine  odoo 0 secret"} {
		root := tree(t, ".oduit.toml=[oduit_ls]\ncommand_prefix = 'enter'\n[odoo_params]\n"+configured)
		p, err := Load(Request{Dir: root, Environ: []string{"PGDATABASE=mine", "PGHOST=/tmp", "PGUSER=me", "PGPORT=1", "PGPASSWORD=secret"}})
		if err != nil {
			t.Fatal(err)
		}
		if db := p.Database; fmt.Sprintf("%s %s %s %d %s", db.Name, db.Host, db.User, db.Port, db.Password.Reveal()) != want {
			t.Errorf("with %q: got %+v, want %q", configured, db, want)
		}
	}
}
