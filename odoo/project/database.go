package project

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"oduit-ls/odoo/series"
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
	yields := origin.File == l.OdooConf && series.EnvironmentOverridesConf.In(l.Series)
	if value == "" || written != "" && !yields || l.staysOutside(key) {
		return written
	}
	if written != "" && written != value {
		l.warnAt(key, "%s is overridden by %s in the environment, as it is for Odoo", key, variable)
	}
	l.Origins[key] = Origin{How: FromEnvironment, File: variable}
	return value
}

// staysOutside reports whether the key's variable is about this machine, while Odoo is in a container with settings of its
// own. The shell may still choose the database, and give the password of a user that the configuration names.
func (l *loader) staysOutside(key string) bool {
	return l.Contained() && key != "db_name" && (key != "db_password" || l.Options["db_user"] == "" || l.Secrets[key].Reveal() != "")
}

// databaseSettings resolves all the keys. What a URI in db_name says wins over the other keys, as it does for libpq.
func (l *loader) databaseSettings() (map[string]string, *Error) {
	settings := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(databaseVariables)) {
		settings[key] = l.databaseSetting(key)
	}
	if IsConnectionString(settings["db_name"]) {
		uri, err := ParseURI(settings["db_name"])
		if err != nil {
			return nil, l.invalidOption("db_name", "Correct it, or set db_name, db_host, db_user and db_password one by one.",
				"db_name %v", err)
		}
		l.adoptURI(uri)
		maps.Copy(settings, uri.settings)
	}
	for _, key := range []string{"db_host", "db_port", "db_sslmode", "db_user"} {
		if secretValue.MatchString(settings[key]) {
			return nil, l.invalidOption(key, "Put a URI in db_name, and a password in db_password.",
				"%s seems to hold a password", key)
		}
	}
	return settings, nil
}

// adoptURI has the parts of a URI stand in the place of the keys, as if its line had set each.
func (l *loader) adoptURI(uri URI) {
	origin := l.Origins["db_name"]
	for key, value := range uri.settings {
		delete(l.Secrets, key)
		delete(l.Literals, key)
		l.Origins[key] = origin
		if isSecret(key, value) {
			l.Secrets[key] = NewSecret(value)
		} else {
			l.Options[key] = value
		}
	}
	if uri.hasOthers {
		l.warnAt("db_name", "of the parameters of the URI in db_name, only dbname, host, port, user, password and sslmode are used; "+
			"give the others as libpq's variables, such as PGSSLROOTCERT")
	}
}

func (l *loader) readDatabase() error {
	settings, fault := l.databaseSettings()
	if fault != nil {
		// The source can still be asked about.
		l.DatabaseFault = fault
		l.warn("%v", fault)
		return nil
	}
	name, others, _ := strings.Cut(settings["db_name"], ",")
	l.Database = Database{
		Name: strings.TrimSpace(name), Host: settings["db_host"], User: settings["db_user"],
		SSLMode: settings["db_sslmode"], Password: NewSecret(settings["db_password"]),
	}
	if strings.TrimSpace(others) != "" {
		l.warnAt("db_name", "db_name lists several databases; the first, %s, is used", l.Database.Name)
	}
	if written := settings["db_port"]; written != "" && !strings.EqualFold(written, "false") {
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
