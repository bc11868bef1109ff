// Package project works out what an Odoo project consists of: where Odoo, its
// addons and its Python are, and which database and policy apply. It reads
// oduit's configuration and discovers what that leaves unsaid.
//
// It runs nothing, writes nothing, and never looks at this process's working
// directory or environment: a daemon loads projects on behalf of its clients.
package project

import (
	"fmt"
	"time"

	"oduit-ls/odoo/project/roots"
)

// Request says whose project to load.
type Request struct {
	Dir     string   // the caller's working directory; absolute
	Env     string   // --env: a file, or the name of one in ~/.config/oduit
	Series  string   // --odoo-series, such as 19.0
	Environ []string // the caller's environment, as KEY=value
	Stated  Stated
}

// Project is a loaded project. Treat it as read-only. Its paths are absolute,
// with symbolic links left as the user has them.
type Project struct {
	Root        string // the base folder
	Environment Environment

	// AddonRoots are the existing folders that Odoo searches for addons, in its
	// order: the first to hold a name wins. No folder comes twice.
	AddonRoots []string
	// CoreRoots are those of AddonRoots that come with Odoo.
	CoreRoots []string
	// Picks narrows some of AddonRoots.
	Picks map[string]roots.Pick
	// Layout names the kind of project, where discovery told one.
	Layout Layout
	// Mounts are the folders that are shared with Odoo's container.
	Mounts    []Mount
	Container Container
	DataDir   string // as Odoo sees it
	// AddonsPath is addons_path as configured, or the folders discovered in its place.
	AddonsPath []AddonsPathEntry

	OdooRoot string // holds the odoo package; empty if there is none here
	OdooConf string // the odoo.conf to start Odoo with, if any
	// These are empty if no such file was found; Options has what was asked for.
	Python, OdooBin, CoverageBin string
	// PythonMinor is the 11 of the Python 3.11 that runs Odoo, and OldestPythonMinor that of the oldest one that
	// Odoo's source allows. Each is 0 if no file tells it.
	PythonMinor, OldestPythonMinor int

	Series  int    // such as 19; 0 if unknown
	Version string // such as 19.0 or saas~18.2; empty if unknown

	Database Database
	// DatabaseFault is why the database settings cannot be used. Database is then empty.
	DatabaseFault *Error
	Policy        Policy
	// AllowedAddonDirs are the folders, as written, whose addons may get documents and fixes; nil if all may.
	AllowedAddonDirs []string
	// Doubts are the safety keys that are misspelt, misplaced or overruled.
	Doubts   []Doubt
	Settings Settings
	// Options holds each configured key as written, lists joined by commas.
	// Keys of tables other than binaries and odoo_params are "table.key".
	Options map[string]string
	// Literals holds, as JSON, those of Options that are numbers or booleans.
	Literals map[string]string
	// Secrets holds the configured keys that Options must not.
	Secrets map[string]Secret

	// Origins says where each value came from, by its key in Options or
	// Secrets, or by KeyOdooRoot, KeySeries and KeyVersion.
	Origins  map[string]Origin
	Warnings []string
	Files    []string // those that were read to arrive at all this, or would have been if they existed
}

// The keys that have a meaning beyond the database and the policy.
const (
	KeyPython     = "python_bin"
	KeyOdooBin    = "odoo_bin"
	KeyCoverage   = "coverage_bin"
	KeyAddonsPath = "addons_path"
	KeyOdooRoot   = "odoo_root"
	KeySeries     = "series"
	KeyVersion    = "version"
)

// Environment names the configuration in use.
type Environment struct {
	Name       string // the --env value, else "local"
	Source     Source
	ConfigPath string // empty with SourceDiscovered
	Format     Format
	Shape      Shape
}

// Shape is how a file arranges its keys, by oduit's names.
type Shape string

// The shapes of a configuration.
const (
	Sectioned Shape = "sectioned"
	Flat      Shape = "legacy_flat"
	Mixed     Shape = "mixed_compat"
	Imported  Shape = "odoo_conf_import"
)

// Layout is a kind of project with marks of its own.
type Layout string

// The layouts that are told apart.
const (
	Doodba  Layout = "doodba"
	Compose Layout = "compose"
)

// Mount is a folder of the host as a container sees it.
type Mount struct{ Host, Container string }

// Source says how the configuration was chosen.
type Source string

// The sources of a configuration.
const (
	SourceLocal      Source = "local" // .oduit.toml
	SourceEnv        Source = "env"   // --env
	SourceDiscovered Source = "discovered"
)

// Format is the syntax of a configuration file.
type Format string

// The formats that oduit reads.
const (
	FormatTOML Format = "toml"
	FormatYAML Format = "yaml"
	FormatConf Format = "conf" // odoo.conf
)

// AddonsPathEntry is one item of addons_path.
type AddonsPathEntry struct {
	Written string
	Path    string
	Exists  bool // as a folder
}

// Database holds the connection settings that are configured; others are zero.
type Database struct {
	Name, Host, User, SSLMode string
	Port                      int
	Password                  Secret
}

// Policy holds oduit's switches on mutation. Project.Configured tells one that
// is set to false from one that is left out.
type Policy struct {
	WriteProtectDB         bool
	AgentWriteProtectDB    bool
	NeedsMutationFlag      bool
	AgentNeedsMutationFlag bool
	AllowUninstall         bool
	// RefuseDataLoss makes an update that would lose stored values need --allow-data-loss.
	RefuseDataLoss bool
}

// Settings is the [oduit_ls] table.
type Settings struct {
	OdooLS string // an OdooLS binary; not checked to exist
	// OdooLSMemoryMB is the memory past which OdooLS is restarted; 0 for the default.
	OdooLSMemoryMB int
	// Poll is for file systems that raise no events, such as network mounts.
	Poll bool
	// RegistryIdle is how long Odoo stays loaded without a question; 0 for the default.
	RegistryIdle time.Duration `json:"-"`
	// Select and Ignore hold the codes of rules as they are written. They are not checked to exist.
	Select, Ignore []string
	// MisplacedRuleKeys are those of the Warnings that are about a select or an ignore in the wrong table.
	MisplacedRuleKeys []string
}

// Configured reports whether a configuration file sets key.
func (p *Project) Configured(key string) bool { return p.Origins[key].How == Configured }

// Origin says where a value came from.
type Origin struct {
	How  How
	File string // or folder, or variable; empty if none applies
	Line int
}

// How is a way to come by a value.
type How string

// The ways to come by a value.
const (
	Configured      How = "configured"
	Discovered      How = "discovered"
	FromEnvironment How = "environment"
	FromFlag        How = "flag"
)

func (o Origin) String() string {
	if o.File == "" {
		return string(o.How)
	}
	return fmt.Sprintf("%s (%s)", o.How, place(o.File, o.Line))
}

func place(file string, line int) string {
	if line == 0 {
		return file
	}
	return fmt.Sprintf("%s:%d", file, line)
}
