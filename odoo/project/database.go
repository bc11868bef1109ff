package project

import (
	"strconv"
	"strings"
)

var databaseVariables = map[string]string{
	"db_name": "PGDATABASE", "db_host": "PGHOST", "db_port": "PGPORT",
	"db_user": "PGUSER", "db_password": "PGPASSWORD", "db_sslmode": "PGSSLMODE",
}

// databaseSetting resolves a key as Odoo will. What oduit's own file sets goes
// on Odoo's command line, and wins. Since 19, the environment beats odoo.conf.
func (l *loader) databaseSetting(key string) string {
	written := l.Options[key] + l.Secrets[key].Reveal()
	variable := databaseVariables[key]
	value, origin := l.host.get(variable), l.Origins[key]
	yields := origin.File == l.OdooConf && (l.Series == 0 || l.Series >= 19)
	if value == "" || written != "" && !yields {
		return written
	}
	if written != "" && written != value {
		l.warnAt(key, "%s is overridden by %s in the environment, as it is for Odoo", key, variable)
	}
	l.Origins[key] = Origin{How: FromEnvironment, File: variable}
	return value
}

func (l *loader) readDatabase() error {
	name, others, _ := strings.Cut(l.databaseSetting("db_name"), ",")
	l.Database = Database{
		Name: strings.TrimSpace(name), Host: l.databaseSetting("db_host"), User: l.databaseSetting("db_user"),
		SSLMode: l.databaseSetting("db_sslmode"), Password: NewSecret(l.databaseSetting("db_password")),
	}
	if strings.TrimSpace(others) != "" {
		l.warnAt("db_name", "db_name lists several databases; the first, %s, is used", l.Database.Name)
	}
	if written := l.databaseSetting("db_port"); written != "" && !strings.EqualFold(written, "false") {
		port, err := strconv.ParseUint(strings.TrimSpace(written), 10, 16)
		if err != nil {
			return l.invalidOption("db_port", "Set db_port to a number up to 65535, or leave it out.", "db_port %q is not a port number", written)
		}
		l.Database.Port = int(port)
	}
	return nil
}

// Shown gives the settings by key, without the password.
func (d Database) Shown() map[string]string {
	return map[string]string{
		"db_name": d.Name, "db_host": d.Host, "db_port": strconv.Itoa(d.Port),
		"db_user": d.User, "db_password": d.Password.String(), "db_sslmode": d.SSLMode,
	}
}
