package project

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The tables of a configuration file that we know.
const (
	binaries   = "binaries"
	odooParams = "odoo_params"
	ownTable   = "oduit_ls"
)

const (
	keyOdooConf        = "config_file"
	keyAllowUninstall  = "allow_uninstall"
	keyOdooLS          = ownTable + ".odools"
	keyMemory          = ownTable + ".odools_memory_mb"
	keyPoll            = ownTable + ".poll"
	keyRegistryIdle    = ownTable + ".registry_idle_seconds"
	keyPrefix          = ownTable + ".command_prefix"
	keyPathMap         = ownTable + ".path_map"
	keyContainerPython = ownTable + ".container_python"
)

// The keys that choose the rules of check.
const (
	KeySelect = ownTable + ".select"
	KeyIgnore = ownTable + ".ignore"
)

var ownKeys = []string{
	keyOdooLS, keyMemory, keyPoll, keyRegistryIdle, keyPrefix, keyPathMap, keyContainerPython, refuseDataLoss.option(),
	KeySelect, KeyIgnore,
}

// adopt takes over the values of a file, except those already set.
func (l *loader) adopt(path string, entries []entry) {
	l.Files = append(l.Files, path)
	values, flat := map[string]entry{}, map[string]entry{}
	for _, e := range entries {
		if len(e.key) == 1 && !strings.Contains(e.key[0], ".") {
			flat[e.option()] = e
		} else {
			values[e.option()] = e
		}
	}
	if path == l.Environment.ConfigPath {
		l.Environment.Shape = shapeOf(l.Environment.Format, len(flat), len(values))
	}
	// As in oduit, a key at the top level wins over one in a table.
	maps.Copy(values, flat)
	for key, e := range values {
		value := strings.Join(e.items, ",")
		if value == "" || l.Configured(key) {
			continue
		}
		l.Origins[key], l.lists[key] = Origin{Configured, path, e.line}, e.items
		if isSecret(key, value) {
			l.Secrets[key] = NewSecret(value)
		} else {
			l.Options[key] = value
			if literal := strings.ToLower(value); e.bare && json.Valid([]byte(literal)) {
				l.Literals[key] = literal
			}
		}
	}
}

func shapeOf(format Format, flatKeys, sectionedKeys int) Shape {
	switch {
	case format == FormatConf:
		return Imported
	case flatKeys == 0:
		return Sectioned
	case sectionedKeys == 0:
		return Flat
	}
	return Mixed
}

// adoptOdooConf fills in from config_file what Odoo itself would take from it.
func (l *loader) adoptOdooConf() error {
	written := l.Options[keyOdooConf]
	if written == "" {
		return nil
	}
	l.OdooConf = l.path(written)
	if !isFile(l.OdooConf) {
		l.warnAt(keyOdooConf, "config_file %s does not exist", l.OdooConf)
		return nil
	}
	entries, err := l.readConfig(l.OdooConf, FormatConf)
	if err == nil {
		l.adopt(l.OdooConf, entries)
	}
	return err
}

func (l *loader) invalidOption(key, remedy, format string, args ...any) *Error {
	origin := l.Origins[key]
	return invalid(origin.File, origin.Line, remedy, format, args...)
}

type policySwitch struct {
	key   string
	value *bool
}

func (p *Policy) switches() []policySwitch {
	return []policySwitch{
		{writeProtect.option(), &p.WriteProtectDB},
		{agentWriteProtect.option(), &p.AgentWriteProtectDB},
		{needsFlag.option(), &p.NeedsMutationFlag},
		{agentNeedsFlag.option(), &p.AgentNeedsMutationFlag},
		{refuseDataLoss.option(), &p.RefuseDataLoss},
		{keyAllowUninstall, &p.AllowUninstall},
	}
}

// refuseUnclearPolicy refuses a file that the user has named, if reading one of its switches as false could lift a
// protection. The same slip in an odoo.conf that is discovered later becomes a Doubt.
func (l *loader) refuseUnclearPolicy() error {
	if l.Configured("db_risk_level") {
		return l.invalidOption("db_risk_level", "Remove it, and set write_protect_db, needs_mutation_flag or their agent_ forms instead.",
			"db_risk_level is not supported")
	}
	for _, s := range l.Policy.switches() {
		written := l.Options[s.key]
		if _, understood := parseSwitch(written); !understood && strings.TrimSpace(written) != "" {
			return l.invalidOption(s.key, "Set "+s.key+" to true or false.", "%s is %q, which is neither true nor false", s.key, written)
		}
	}
	return nil
}

// readPolicy must follow the last file that is read.
func (l *loader) readPolicy() {
	for _, s := range l.Policy.switches() {
		*s.value, _ = parseSwitch(l.Options[s.key])
	}
	l.judgeSafetySettings()
	for _, key := range slices.Sorted(maps.Keys(l.Options)) {
		table, misplaced := strings.CutSuffix(key, "."+keyAllowUninstall)
		if misplaced && table != ownTable && !l.Configured(keyAllowUninstall) {
			l.warnAt(key, "%s has no effect in [%s]; it belongs in [%s]", keyAllowUninstall, table, odooParams)
		}
	}
}

func (l *loader) readSettings() {
	if written := l.Options[keyOdooLS]; written != "" {
		if l.Settings.OdooLS = l.program(written); l.Settings.OdooLS == "" {
			l.Settings.OdooLS = l.path(written)
		}
	}
	l.Settings.OdooLSMemoryMB, l.Settings.RegistryIdle = l.positive(keyMemory), time.Duration(l.positive(keyRegistryIdle))*time.Second
	l.Settings.Poll, _ = strconv.ParseBool(l.Options[keyPoll])
	l.Settings.Select, l.Settings.Ignore = l.words(KeySelect), l.words(KeyIgnore)
	for _, key := range slices.Sorted(maps.Keys(l.Origins)) {
		if name, own := strings.CutPrefix(key, ownTable+"."); own && !slices.Contains(ownKeys, key) && !l.InDoubt(key) {
			l.warnAt(key, "[%s] has no setting named %s", ownTable, name)
		}
	}
	l.warnOfMisplacedSettings()
}

// warnOfMisplacedSettings finds our own keys at the top level, and in the tables that count as the top level.
func (l *loader) warnOfMisplacedSettings() {
	for _, key := range ownKeys {
		name := strings.TrimPrefix(key, ownTable+".")
		if !l.Configured(name) || l.InDoubt(name) {
			continue
		}
		if l.Origins[name].File == l.OdooConf {
			l.warnAt(name, "%s has no effect in an odoo.conf, where it is %s", name, key)
		} else {
			l.warnAt(name, "%s has no effect here; it belongs in [%s]", name, ownTable)
		}
		if key == KeySelect || key == KeyIgnore {
			l.Settings.MisplacedRuleKeys = append(l.Settings.MisplacedRuleKeys, l.Warnings[len(l.Warnings)-1])
		}
	}
}

// words reads a list, or a text whose words are separated by commas or white space.
func (l *loader) words(key string) []string {
	return strings.Fields(strings.ReplaceAll(l.Options[key], ",", " "))
}

// positive is 0 for a key that is unset or wrong.
func (l *loader) positive(key string) int {
	number, err := strconv.Atoi(l.Options[key])
	if l.Configured(key) && (err != nil || number <= 0) {
		l.warnAt(key, "%s must be a whole number above 0", strings.TrimPrefix(key, ownTable+"."))
		return 0
	}
	return number
}
