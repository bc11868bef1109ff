package image

import (
	"testing"

	"github.com/pelletier/go-toml/v2"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

func TestCodexGetsTheShellsDatabaseAndDaemon(t *testing.T) {
	t.Parallel()
	p := drive.New(t, drive.TinyOdoo+zoo+"-- odoo.conf --\n[options]\ndb_name = from_the_file\n").WithOdooLS(bed.StandIn(t))
	p.Setenv("PGDATABASE=from_the_shell", "PGPASSWORD=hunter2", "XDG_CACHE_HOME="+p.Flag("cache"), "XDG_DATA_HOME="+p.Flag("data"))
	p.Run("init", "--agent", "codex", "--write")
	var config struct {
		Servers map[string]struct {
			Variables []string `toml:"env_vars"`
		} `toml:"mcp_servers"`
	}
	drive.Must(t, toml.Unmarshal([]byte(p.Read(".codex/config.toml")), &config))
	p.Agent("list-addons").Want("success = true")

	// The script passes on only the variables that its arguments name.
	const filter = `for name; do if value=$(printenv "$name"); then kept="$kept $name=$value"; fi; done; exec env -i $kept "$0" mcp`
	asCodex := func(named ...string) *drive.MCP {
		return p.MCPServer("sh", append([]string{"-c", filter, p.Binary, "HOME", "PATH", "TMPDIR", "GORACE"}, named...)...)
	}
	asCodex(config.Servers["oduit"].Variables...).Use("oduit_context", nil).Want("data.database.db_name = from_the_shell")
	if daemons := p.Daemons().Items(); len(daemons) != 1 {
		t.Errorf("the daemons are %v", daemons)
	}
	asCodex("ODUIT_LS_DAEMON_DIR").Use("oduit_context", nil).Want("data.database.db_name = from_the_file")
}

func TestAReadBehindAStalledContainerIsAnswered(t *testing.T) {
	t.Parallel()
	p := drive.New(t, drive.TinyOdoo+zoo+"-- .oduit.toml --\n[odoo_params]\ndb_name = 'x'\n[oduit_ls]\ncommand_prefix = ['sh', '-c', 'cat >/dev/null']\n")
	p.Setenv("ODUIT_LS_MCP_PATIENCE=1ms").MCP("--tools", "all").Use("oduit_query_model", drive.Object{"model": "res.partner"}).Want("error_type = TimeoutError", "remediation has doctor")
}
