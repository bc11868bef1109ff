// Package pyworker is the Python that we run beside Odoo, in the project's own
// interpreter or through its command prefix. It all travels over stdin.
package pyworker

import (
	"embed"
	"fmt"
	"os/exec"
	"slices"
	"strconv"

	"oduit-ls/odoo/project"
	"oduit-ls/odoo/series"
	"oduit-ls/runtime/postgres"
	"oduit-ls/runtime/rpc"
)

//go:embed python/*.py
var sources embed.FS

// Program lists modules in the order of their imports. The last has main.
type Program []string

// The programs.
var (
	Worker = Program{"ols_fault", "ols_readonly", "ols_config", "ols_odoo", "ols_secrets", "ols_domain", "ols_values", "ols_records", "ols_schema", "ols_access", "ols_queries", "ols_profile", "ols_server"}
	Runner = Program{
		"ols_fault", "ols_readonly", "ols_config", "ols_odoo", "ols_queries", "ols_events", "ols_tasks",
		"ols_session", "ols_filestore", "ols_dump", "ols_copy", "ols_scratch", "ols_runner",
	}
	// Copier sends Odoo's own source.
	Copier = Program{"ols_source"}
	// Exerciser is a Runner that can also exercise an addon.
	Exerciser = slices.Insert(slices.Clone(Runner), len(Runner)-1, "ols_trial", "ols_samples", "ols_users", "ols_screens", "ols_browsing",
		"ols_forms", "ols_reach", "ols_logic", "ols_specimens", "ols_papers", "ols_bundles", "ols_calls", "ols_exercise")
)

// Unavailable is the fault of an Odoo that cannot be started.
const Unavailable postgres.Kind = "odoo_unavailable"

func source(name string) string {
	content, err := sources.ReadFile("python/" + name + ".py")
	if err != nil {
		panic(err)
	}
	return string(content)
}

// seriesModule writes the rows of the series table that the programs need as a Python module. The programs
// ask it with the series of the Odoo that they have imported, which a container may hide from us.
func seriesModule() string {
	facts := map[string]series.Range{
		"LoadingResumesUpdates": series.LoadingResumesUpdates,
		"ManagedEnvironments":   series.ManagedEnvironments,
		"ReadGroupGivesTuples":  series.ReadGroupGivesTuples,
		"TransactionsSignal":    series.TransactionsSignal,
		"TestResultModule":      series.TestResultModule,
	}
	return fmt.Sprintf("NEWEST = %d\nFACTS = %s\n", series.Newest, rpc.Encode(facts))
}

// Line is what boot.py reads first.
func (modules Program) Line() []byte {
	named := [][2]string{{"ols_series", seriesModule()}}
	for _, name := range modules {
		named = append(named, [2]string{name, source(name)})
	}
	return append(rpc.Encode(named), '\n')
}

// Command starts boot.py.
func Command(p *project.Project) (*exec.Cmd, error) {
	argv := []string{p.Python}
	if p.Contained() {
		argv = append(p.Container.Command(), p.Container.Python)
	} else if p.Python == "" {
		return nil, &postgres.Fault{Kind: Unavailable, Detail: "no Python was found"}
	}
	cmd := exec.Command(argv[0], append(argv[1:], "-c", source("boot"))...)
	cmd.Dir = p.Root
	return cmd, nil
}

// Setting tells Odoo where things are. It holds the password, which so stays out of argv.
type Setting struct {
	Name        string            `json:"name"`
	Contained   bool              `json:"contained"`
	ImportFrom  []string          `json:"import_from"`
	Conf        string            `json:"conf"`
	DataDir     string            `json:"data_dir"`
	AddonsPath  []string          `json:"addons_path"`
	Database    map[string]string `json:"database"`
	IdleSeconds float64           `json:"idle_seconds"`
}

// SettingOf is for one database of a project.
func SettingOf(p *project.Project, db project.Database) Setting {
	s := Setting{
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
