package project

import (
	"cmp"
	"errors"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"oduit-ls/odoo/support/lazyregexp"
)

// These split a connection URI where libpq does. Package url refuses some that libpq takes: those with several hosts,
// with a socket's folder as the host, or with # in the password.
var (
	connectionURI = lazyregexp.Compile(`^postgres(?:ql)?://(?:([^:@/?]*)(?::([^@/]*))?@)?([^@/?]*)(?:/([^@?]*))?(?:\?(.*))?$`)
	hostAndPort   = lazyregexp.Compile(`^(?:\[([^\]]+)\]|([^:\[\]]*))(?::(\d*))?$`)
)

var keyOfParameter = map[string]string{
	"dbname": "db_name", "host": "db_host", "port": "db_port", "user": "db_user", "password": "db_password", "sslmode": "db_sslmode",
}

// No message quotes the URI: where it is malformed, any part of it could be the password.
var errMalformedURI = errors.New("is neither the name of a database nor a URI of the form " +
	"postgresql://user:password@host:port/name, with signs such as @ and / in the password percent-encoded")

// URI is what a connection URI says.
type URI struct {
	settings map[string]string // by our keys, such as db_host; none is empty
	// hasOthers is true if it has parameters for which we have no key.
	hasOthers bool
}

// IsConnectionString reports whether Odoo or libpq would take a database's name for more than a name.
func IsConnectionString(name string) bool {
	return strings.Contains(name, "=") || strings.Contains(name, "://")
}

// ParseURI reads a connection URI. An error is worded to follow the name of the setting.
func ParseURI(written string) (URI, error) {
	parts := connectionURI.FindStringSubmatch(strings.TrimSpace(written))
	// A password parameter with a bare @ in it would be split as if it ended the user's part.
	if parts == nil || strings.Contains(parts[2], "password=") {
		return URI{}, errMalformedURI
	}
	hosts, port, err := splitHosts(parts[3])
	if err != nil {
		return URI{}, err
	}
	parameters := [][2]string{{"user", parts[1]}, {"password", parts[2]}, {"host", hosts}, {"port", port}, {"dbname", parts[4]}}
	for parameter := range strings.FieldsFuncSeq(parts[5], func(r rune) bool { return r == '&' }) {
		name, value, hasValue := strings.Cut(parameter, "=")
		if !hasValue || strings.Contains(name, "@") {
			return URI{}, errMalformedURI
		}
		parameters = append(parameters, [2]string{name, value})
	}
	uri := URI{settings: map[string]string{}}
	for _, parameter := range parameters {
		if err := uri.set(parameter[0], parameter[1]); err != nil {
			return URI{}, err
		}
	}
	return uri, uri.complete()
}

func splitHosts(written string) (hosts, port string, err error) {
	var names, ports []string
	for address := range strings.SplitSeq(written, ",") {
		parts := hostAndPort.FindStringSubmatch(address)
		if parts == nil {
			return "", "", errMalformedURI
		}
		names, ports = append(names, parts[1]+parts[2]), append(ports, parts[3])
	}
	if len(slices.Compact(ports)) > 1 {
		return "", "", errors.New("is a URI whose hosts have different ports, which is not supported")
	}
	return strings.Join(names, ","), ports[0], nil
}

// set takes a parameter whose name and value are percent-encoded. A plus sign stays one, as it does for libpq.
func (u *URI) set(encodedName, encodedValue string) error {
	name, nameErr := url.PathUnescape(encodedName)
	value, valueErr := url.PathUnescape(encodedValue)
	switch key, known := keyOfParameter[name]; {
	case nameErr != nil || valueErr != nil || strings.ContainsRune(value, 0):
		return errMalformedURI
	case name == "hostaddr" || name == "service":
		// To pass over these would be to connect to another server.
		return errors.New("is a URI with the parameter " + name + ", which is not supported; name the server with host")
	case !known:
		u.hasOthers = true
	case value != "":
		u.settings[key] = value
	}
	return nil
}

// complete checks the settings. Without a database, a URI means the one that is named after its user.
func (u *URI) complete() error {
	if port, given := u.settings["db_port"]; given {
		if _, err := strconv.ParseUint(port, 10, 16); err != nil {
			return errors.New("is a URI whose port is not a number up to 65535")
		}
	}
	name := cmp.Or(u.settings["db_name"], u.settings["db_user"])
	if name == "" {
		return errors.New("is a URI that names no database")
	} else if IsConnectionString(name) {
		return errMalformedURI
	}
	u.settings["db_name"] = name
	return nil
}

// Name is the name of the database.
func (u URI) Name() string { return u.settings["db_name"] }

// IsOn reports whether the URI says nothing about the server and the login that these settings do not.
func (u URI) IsOn(server Database) bool {
	known := server.Shown()
	known["db_name"], known["db_password"] = u.Name(), server.Password.Reveal()
	for key, value := range u.settings {
		if known[key] != value {
			return false
		}
	}
	return !u.hasOthers
}
