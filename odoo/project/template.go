package project

import (
	"path/filepath"

	"github.com/pelletier/go-toml/v2"

	"oduit-ls/odoo/support/paths"
)

// Template is a .oduit.toml for Root that states what was found. It holds no secret.
func (p *Project) Template() ([]byte, error) {
	var file struct {
		Binaries struct {
			Python string `toml:"python_bin,omitempty"`
			Odoo   string `toml:"odoo_bin,omitempty"`
		} `toml:"binaries"`
		Params struct {
			Conf       string   `toml:"config_file,omitempty"`
			AddonsPath []string `toml:"addons_path,omitempty,multiline"`
			Database   string   `toml:"db_name,omitempty" comment:"Doodba's default. Change it if your PGDATABASE is another."`
			NeedsFlag  bool     `toml:"agent_needs_mutation_flag" comment:"An agent must pass --allow-mutation to change the database."`
		} `toml:"odoo_params"`
		Own struct {
			RefuseDataLoss bool     `toml:"refuse_data_loss" comment:"An update that would lose stored values needs --allow-data-loss."`
			Prefix         []string `toml:"command_prefix,omitempty" comment:"Odoo runs in a container. Remove this key and path_map if you run it on this machine."`
			PathMap        []string `toml:"path_map,omitempty,multiline"`
		} `toml:"oduit_ls"`
	}
	file.Binaries.Python, file.Binaries.Odoo, file.Params.Conf = p.portable(p.Python), p.portable(p.OdooBin), p.portable(p.OdooConf)
	if p.Origins[KeyPython].How == FromEnvironment {
		file.Binaries.Python = "" // it is this user's, not the project's
	}
	file.Params.NeedsFlag, file.Own.RefuseDataLoss = true, true
	file.Own.Prefix, file.Own.PathMap = p.Container.Proposed, p.PathMap()
	// Doodba's addons.yaml stays the one place that selects addons.
	if p.Layout == Doodba {
		file.Params.Database = "devel"
	} else {
		for _, entry := range p.AddonsPath {
			file.Params.AddonsPath = append(file.Params.AddonsPath, p.portable(entry.Path))
		}
	}
	return toml.Marshal(file)
}

// portable lets the file be shared with others who have the project elsewhere.
func (p *Project) portable(path string) string {
	if relative, err := filepath.Rel(p.Root, path); err == nil && paths.Within(p.Root, path) {
		return filepath.ToSlash(relative)
	}
	return path
}
