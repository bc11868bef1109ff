package project

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

// loadWith loads a project that holds these files. A file named e.* is given as --env.
func loadWith(t *testing.T, files ...string) *Project {
	t.Helper()
	env, all := "", []string{addon("p/a", 19)}
	for _, file := range files {
		if name, _, _ := strings.Cut(file, "="); strings.HasPrefix(name, "e.") {
			env = "../" + name
		}
		all = append(all, "p/"+file)
	}
	all = append(all, "p/.git/HEAD")
	p, err := load(tree(t, all...), "p/a", env)
	if err != nil {
		t.Fatalf("%q: %v", files, err)
	}
	return p
}

func TestSafetyKeysInDoubt(t *testing.T) {
	const toml, conf, yaml = ".oduit.toml=", "odoo.conf=[options]\n", "e.yaml=odoo_params:\n"
	for _, c := range []struct {
		files []string
		want  string // file:line, the key that was meant, and a part of the cause
	}{
		{[]string{toml + "[oduit_ls]\nwrite_protect_db = true"}, ".oduit.toml:2 write_protect_db no effect in [oduit_ls]"},
		{[]string{toml + "[odoo_param]\nneeds_mutation_flag = true"}, ".oduit.toml:2 needs_mutation_flag belongs in [odoo_params]"},
		{[]string{toml + "[odoo_params.safety]\nwrite_protect_db = true"}, ".oduit.toml:2 write_protect_db [odoo_params.safety]"},
		{[]string{toml + "write_protect = true"}, ".oduit.toml:1 write_protect_db write_protect has"},
		{[]string{toml + "write_protect_bd = true"}, ".oduit.toml:1 write_protect_db write_protect_bd has"},
		{[]string{toml + "wirte_protcet_db = true"}, ".oduit.toml:1 write_protect_db seems to mean"},
		{[]string{toml + "write-protect-db = true"}, ".oduit.toml:1 write_protect_db seems to mean"},
		{[]string{toml + "writeProtectDatabase = true"}, ".oduit.toml:1 write_protect_db seems to mean"},
		{[]string{toml + "'write_protect_db ' = true"}, ".oduit.toml:1 write_protect_db seems to mean"},
		{[]string{toml + "write.protect.db = true"}, ".oduit.toml:1 write_protect_db write.protect.db has"},
		{[]string{toml + "[write_protect_db]\nenabled = true"}, ".oduit.toml:2 write_protect_db write_protect_db.enabled has"},
		{[]string{toml + "agent.write_protect_db = true"}, ".oduit.toml:1 agent_write_protect_db seems to mean"},
		{[]string{toml + "agnet_write_protect_db = true"}, ".oduit.toml:1 write_protect_db seems to mean"},
		{[]string{toml + "agent_need_mutaton_flag = true"}, ".oduit.toml:1 agent_needs_mutation_flag seems to mean"},
		{[]string{toml + "refuse_data_loss = true"}, ".oduit.toml:1 refuse_data_loss at the top level"},
		{[]string{toml + "[odoo_params]\nrefuse_data_loss = true"}, ".oduit.toml:2 refuse_data_loss belongs in [oduit_ls]"},
		{[]string{toml + "[oduit-ls]\nrefuse_data_loss = true"}, ".oduit.toml:2 refuse_data_loss no effect in [oduit-ls]"},
		{[]string{toml + "[oduit_ls]\nallow_data_loss = false"}, ".oduit.toml:2 refuse_data_loss seems to mean"},
		{[]string{toml + "[oduit_ls]\nrefuse_dat_los = true"}, ".oduit.toml:2 refuse_data_loss seems to mean"},
		{[]string{toml + "write_protect_db = ''"}, ".oduit.toml:1 write_protect_db neither true nor false"},
		{[]string{toml + "envs = [{name = 'a', write_protect_db = true}]"}, ".oduit.toml:1 write_protect_db inside a list"},
		{[]string{toml + "write_protect_db = false\n[odoo_params]\nwrite_protect_db = true"}, ".oduit.toml:3 write_protect_db .oduit.toml:1 turns"},
		{[]string{toml + "Write_Protect_DB = true\nwrite_protect_db = false"}, ".oduit.toml:1 write_protect_db .oduit.toml:2 turns"},

		{[]string{toml + "[documentation]\nallowed_addon_dirs = []"}, ".oduit.toml:2 allowed_addon_dirs names no folder"},
		{[]string{toml + "[documentation]\nallowed_addon_dirs = [' ']"}, ".oduit.toml:2 allowed_addon_dirs names no folder"},
		{[]string{toml + "[documentation]\nallowed_addons_dir = ['a']"}, ".oduit.toml:2 allowed_addon_dirs seems to mean"},
		{[]string{toml + "[documentation]\nalowed_adon_dirs = ['a']"}, ".oduit.toml:2 allowed_addon_dirs seems to mean"},
		{[]string{toml + "[docs]\nallowed_addon_dirs = ['a']"}, ".oduit.toml:2 allowed_addon_dirs belongs in [documentation]"},
		{[]string{toml + "documentation_allowed_addon_dirs = 'a'\n[documentation]\nallowed_addon_dirs = ['a', 'b']"},
			".oduit.toml:1 allowed_addon_dirs overruled by"},

		{[]string{yaml + "  write_protect_db:"}, "e.yaml:2 write_protect_db neither true nor false"},
		{[]string{yaml + "  - write_protect_db: true"}, "e.yaml:2 write_protect_db inside a list"},
		{[]string{yaml + "  write_protect_db:true"}, "e.yaml:2 write_protect_db or a text"},
		{[]string{yaml + "  db_name: a\n---\nwrite_protect_db: true"}, "e.yaml:4 write_protect_db second document"},
		{[]string{yaml + "  write_protect_db: true\n  write_protect_db: false"}, "e.yaml:2 write_protect_db e.yaml:3 turns"},
		{[]string{"e.yaml=odoo-params:\n  write_protect_db: true"}, "e.yaml:2 write_protect_db no effect in [odoo-params]"},

		{[]string{conf + "write_protect = True"}, "odoo.conf:2 write_protect_db seems to mean"},
		{[]string{conf + "write_protect_db = True ; live"}, "odoo.conf:2 write_protect_db neither true nor false"},
		{[]string{conf + "db_risk_level = prod"}, "odoo.conf:2 write_protect_db db_risk_level has"},
		{[]string{conf + "refuse_data_loss = True"}, "odoo.conf:2 refuse_data_loss oduit_ls.refuse_data_loss"},
		{[]string{conf + "[oduit]\nwrite_protect_db = True"}, "odoo.conf:3 write_protect_db outside [options]"},
		{[]string{conf + "workers = 0\n  write_protect_db = True"}, "odoo.conf:3 write_protect_db indented"},
		{[]string{conf + "junk\nwrite_protect_db = True"}, "odoo.conf:3 write_protect_db does not parse"},
		{[]string{"odoo.conf=[Options]\nwrite_protect_db = True"}, "odoo.conf:2 write_protect_db does not parse"},
		{[]string{conf + "write_protect_db = False\n[DEFAULT]\nwrite_protect_db = True"}, "odoo.conf:4 write_protect_db odoo.conf:2 turns"},
		{[]string{"e.conf=[options]\n[odoo_params]\nwrite_protect_db = True"}, "e.conf:3 write_protect_db outside [options]"},
		{[]string{toml + "config_file = 'odoo.conf'", conf + "write protect db = True"}, "odoo.conf:2 write_protect_db seems to mean"},
		{[]string{toml + "config_file = 'odoo.conf'\nneeds_mutation_flag = false", conf + "needs_mutation_flag = True"},
			"odoo.conf:2 needs_mutation_flag .oduit.toml:2 turns"},
	} {
		want := strings.SplitN(c.want, " ", 3)
		var windows []string
		for _, file := range c.files {
			windows = append(windows, strings.Replace(strings.ReplaceAll(file, "\n", "\r\n"), "=", "=\ufeff", 1))
		}
		for _, files := range [][]string{c.files, windows} {
			doubts := loadWith(t, files...).Doubts
			if len(doubts) != 1 {
				t.Errorf("%q: the doubts are %v", files, doubts)
				continue
			}
			got := doubts[0]
			at := fmt.Sprint(filepath.Base(got.File), ":", got.Line)
			aboutDocuments := got.Guards == GuardsDocuments
			if at != want[0] || got.Meant != want[1] || !strings.Contains(got.Cause, want[2]) || aboutDocuments != (got.Meant == "allowed_addon_dirs") {
				t.Errorf("%q: got %+v, want %s", files, got, c.want)
			}
		}
	}
}

func TestSafetyKeysThatHold(t *testing.T) {
	for _, files := range [][]string{
		{"odoo.conf=[options]\nwrite_protect_db = True"},
		{"config/odoo.conf=[DEFAULT]\nwrite_protect_db = False\n[options]\nWRITE_PROTECT_DB = yes\n; write_protect = no"},
		{".oduit.toml=[ODOO_PARAMS]\nWrite_Protect_DB = true # not write_protect, write_protect_bd = 1"},
		{".oduit.toml=odoo_params = {db_name = 'a', write_protect_db = true}"},
		{".oduit.toml=config_file = 'odoo.conf'\nwrite_protect_db = true", "odoo.conf=[options]\nwrite_protect_db = False"},
		{"e.yaml=shared: &shared\n  write_protect_db: true\nodoo_params:\n  <<: *shared"},
	} {
		if p := loadWith(t, files...); !p.Policy.WriteProtectDB || p.Doubts != nil {
			t.Errorf("%q: %+v, with the doubts %v", files, p.Policy, p.Doubts)
		}
	}
	p := loadWith(t, "odoo.conf=[options]\nagent_needs_mutation_flag = True\noduit_ls.refuse_data_loss = True\ndocumentation.allowed_addon_dirs = a, b")
	if !p.Policy.AgentNeedsMutationFlag || !p.Policy.RefuseDataLoss || fmt.Sprint(p.AllowedAddonDirs) != "[a b]" || p.Doubts != nil {
		t.Errorf("%+v, %v, with the doubts %v", p.Policy, p.AllowedAddonDirs, p.Doubts)
	}
}

func TestOrdinaryKeysAreNoNearMiss(t *testing.T) {
	// Odoo's options from 14 to 19, oduit's and ours, and short words that safety keys contain.
	const ordinary = `addons_path admin_passwd bin_path config csv_internal_sep data_dir db_app_name db_host db_maxconn db_maxconn_gevent
		db_name db_password db_port db_replica_host db_replica_port db_sslmode db_template db_user dbfilter default_productivity_apps demo
		dev_mode email_from from_filter geoip_city_db geoip_country_db geoip_database gevent_port http_enable http_interface http_port
		import_file_maxbytes import_file_timeout import_partial import_url_regex init language limit_memory_hard limit_memory_hard_gevent
		limit_memory_soft limit_memory_soft_gevent limit_request limit_time_cpu limit_time_real limit_time_real_cron limit_time_worker_cron
		list_db load_language log_db log_db_level log_handler log_level logfile longpolling_port max_cron_threads osv_memory_age_limit
		osv_memory_count_limit overwrite_existing_translations pg_path pidfile pre_upgrade_scripts proxy_access_token proxy_mode
		publisher_warranty_url reinit reportgz root_path save screencasts screenshots server_wide_modules shell_interface skip_auto_install
		smtp_password smtp_port smtp_server smtp_ssl smtp_ssl_certificate_filename smtp_user stop_after_init syslog test_enable test_file
		test_tags transient_age_limit translate_modules unaccent update upgrade_path websocket_keep_alive_timeout with_demo without_demo
		workers x_sendfile python_bin odoo_bin coverage_bin config_file db_filter load log_sql allow_uninstall odools odools_memory_mb poll
		registry_idle_seconds command_prefix path_map container_python
		agent write protect db data loss flag needs addon addon_dirs addons_dir dirs allowed allowed_hosts data_host metadata documentation`
	for name := range strings.FieldsSeq(ordinary) {
		for _, table := range []string{"", odooParams, binaries, ownTable} {
			if key, near := safetyKeyNear(table, name); near {
				t.Errorf("%s in [%s] is taken for %s", name, table, key.name)
			}
		}
	}
}
