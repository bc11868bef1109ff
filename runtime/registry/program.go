package registry

import (
	"embed"
	"os/exec"
	"slices"
	"strconv"

	"oduit-ls/odoo/project"
	"oduit-ls/runtime/postgres"
	"oduit-ls/runtime/rpc"
)

//go:embed worker/*.py
var sources embed.FS

// modules are in the order of their imports.
var modules = []string{"ols_fault", "ols_readonly", "ols_odoo", "ols_secrets", "ols_domain", "ols_values", "ols_records", "ols_schema", "ols_server"}

func source(name string) string {
	content, err := sources.ReadFile("worker/" + name + ".py")
	if err != nil {
		panic(err)
	}
	return string(content)
}

// program is the line that boot.py reads.
func program() []byte {
	var named [][2]string
	for _, name := range modules {
		named = append(named, [2]string{name, source(name)})
	}
	return append(rpc.Encode(named), '\n')
}

func command(p *project.Project) (*exec.Cmd, error) {
	argv := []string{p.Python}
	if p.Contained() {
		argv = append(slices.Clone(p.Container.Prefix), p.Container.Python)
	} else if p.Python == "" {
		return nil, &postgres.Fault{Kind: OdooUnavailable, Detail: "no Python was found"}
	}
	cmd := exec.Command(argv[0], append(argv[1:], "-c", source("boot"))...)
	cmd.Dir = p.Root
	return cmd, nil
}

// start is the first call. It holds the password, which so stays out of argv.
type start struct {
	Name        string            `json:"name"`
	Contained   bool              `json:"contained"`
	ImportFrom  []string          `json:"import_from"`
	Conf        string            `json:"conf"`
	DataDir     string            `json:"data_dir"`
	AddonsPath  []string          `json:"addons_path"`
	Database    map[string]string `json:"database"`
	IdleSeconds float64           `json:"idle_seconds"`
}

func startOf(p *project.Project, db project.Database) start {
	s := start{
		Name: db.Name, Contained: p.Contained(), Conf: p.OdooPath(p.OdooConf), DataDir: p.DataDir, AddonsPath: p.OdooAddonsPath(),
		Database:    map[string]string{"host": db.Host, "port": "", "user": db.User, "password": db.Password.Reveal(), "sslmode": db.SSLMode},
		IdleSeconds: postgres.IdleLimit.Seconds(),
	}
	if db.Port != 0 {
		s.Database["port"] = strconv.Itoa(db.Port)
	}
	if root := p.OdooPath(p.OdooRoot); root != "" {
		s.ImportFrom = []string{root}
	}
	return s
}
