package odools

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/pelletier/go-toml/v2"
)

// generatedProfile is not "default": OdooLS merges profiles of one name from
// every odools.toml in and above the workspace, and gives up on a conflict.
const generatedProfile = "oduit-ls"

// Launch is what OdooLS is to work on. Its paths have no symbolic links,
// except Python's, whose link is what makes a virtualenv.
type Launch struct {
	Binary   string
	Dir      string
	Environ  []string
	LogsDir  string // a private folder if empty
	TSServer string // JavaScript is off if empty
	Stdlib   string // OdooLS looks beside its binary if empty

	OdooRoot   string
	Python     string
	AddonRoots []string
	Addons     map[string]string // the folder that Odoo would load, by name

	// With a ConfigFile of the user's, nothing is generated and Dir is the workspace.
	ConfigFile, Profile string
}

// Limits bound how long OdooLS is waited for, and how often it is restarted.
type Limits struct {
	Handshake     time.Duration // of silence in the handshake, where it is quick or hung
	Silence       time.Duration // of silence while it indexes or owes an answer
	Startup       time.Duration // from start to ready
	Restarts      int           // after faults, within RestartWindow
	RestartWindow time.Duration
	Backoff       time.Duration // before the first restart; doubled for each further one
	MemoryCeiling int64         // bytes
}

// DefaultLimits suit a large project on a slow machine.
func DefaultLimits() Limits {
	return Limits{
		Handshake: 4 * time.Second, Silence: 2 * time.Minute, Startup: 20 * time.Minute,
		Restarts: 5, RestartWindow: 3 * time.Minute, Backoff: 100 * time.Millisecond,
		MemoryCeiling: 4 << 30,
	}
}

type profile struct {
	Name              string   `toml:"name"`
	OdooPath          string   `toml:"odoo_path"`
	AddonsPaths       []string `toml:"addons_paths"`
	PythonPath        string   `toml:"python_path,omitempty"`
	Stdlib            string   `toml:"stdlib,omitempty"`
	TSServerCommand   string   `toml:"tsserver_command,omitempty"`
	DisableJavaScript bool     `toml:"disable_javascript"`
}

// check finds beforehand the faults about which OdooLS would keep quiet.
func (l *Launch) check() *Error {
	if _, err := exec.LookPath(l.Binary); err != nil {
		return Errorf(RuntimeInvalid, "cannot run OdooLS: %v", err)
	}
	if l.OdooRoot == "" {
		return Errorf(OdooNotFound, "OdooLS needs Odoo's source, and this project has none; set odoo_bin in .oduit.toml")
	}
	if _, err := os.Stat(filepath.Join(l.OdooRoot, "odoo", "release.py")); err != nil {
		return Errorf(ConfigInvalid, "%s is not an Odoo source tree: it has no odoo/release.py", l.OdooRoot)
	}
	return nil
}

// command writes what OdooLS needs into the private folder and returns how to
// run it, with the profile that it must select.
func (l *Launch) command(private string, layout *layout) (cmd *exec.Cmd, selected string, err error) {
	config, selected := l.ConfigFile, l.Profile
	if config == "" {
		config, selected = filepath.Join(private, "odools.toml"), generatedProfile
		content, err := toml.Marshal(map[string][]profile{"config": {{
			Name: selected, OdooPath: layout.odooPath, AddonsPaths: layout.addonsPaths,
			PythonPath: l.Python, Stdlib: l.Stdlib,
			TSServerCommand: l.TSServer, DisableJavaScript: l.TSServer == "",
		}}})
		if err != nil {
			return nil, "", err
		}
		if err := os.WriteFile(config, content, 0o600); err != nil {
			return nil, "", err
		}
	}
	logs := l.LogsDir
	if logs == "" {
		// It must exist, or OdooLS logs beside its binary and says so on stdout.
		logs = filepath.Join(private, "logs")
		if err := os.Mkdir(logs, 0o700); err != nil {
			return nil, "", err
		}
	}
	cmd = exec.Command(l.Binary, "--config-path", config, "--logs-directory", logs, "--log-level", "warn")
	cmd.Dir, cmd.Env = l.Dir, l.Environ
	if l.TSServer != "" {
		cmd.Env = append(cmd.Environ(), "PATH="+filepath.Dir(l.TSServer)+string(os.PathListSeparator)+os.Getenv("PATH"))
	}
	return cmd, selected, nil
}

// MarshalJSON gives durations as nanoseconds, for which JSON v2 has no default.
func (l *Limits) MarshalJSON() ([]byte, error) { return json.Marshal((*plainLimits)(l)) }

// UnmarshalJSON is the opposite of MarshalJSON.
func (l *Limits) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, (*plainLimits)(l)) }

type plainLimits Limits
