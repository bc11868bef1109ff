// Package compose reads a Compose project as `docker compose` does, and tells which of its services is Odoo.
package compose

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compose-spec/compose-go/v2/consts"
	"github.com/compose-spec/compose-go/v2/dotenv"
	"github.com/compose-spec/compose-go/v2/loader"
	"github.com/compose-spec/compose-go/v2/template"
	"github.com/compose-spec/compose-go/v2/types"
	"github.com/sirupsen/logrus"

	"oduit-ls/odoo/support/lazyregexp"
)

// The library logs to stderr by itself, also values from the files.
func init() { logrus.SetOutput(io.Discard) }

var (
	mainFiles     = []string{"compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml"}
	overrideFiles = []string{"compose.override.yml", "compose.override.yaml", "docker-compose.override.yml", "docker-compose.override.yaml"}
)

// maxFileSize is the limit on each file of a project.
const maxFileSize = 1 << 20

// Project is what the Compose files of a folder say.
type Project struct {
	// Files are those that were read, and those that would be if they appeared.
	Files    []string
	Services []Service // by name
}

// Service is one container.
type Service struct {
	Name   string
	Mounts []Mount
	config types.ServiceConfig
}

// Mount is a file or folder of this machine that a container sees.
type Mount struct{ Host, Container string }

// Read gives the project of a folder. It has no files if the folder has no project. environ is the caller's environment.
func Read(dir string, environ []string) (*Project, error) {
	p, variables := &Project{}, types.NewMapping(environ)
	variables["PWD"] = dir // commands run there, wherever the caller is
	dotEnv := filepath.Join(dir, ".env")
	var envFault error
	if isFile(dotEnv) {
		var written map[string]string
		if envFault = checkSize(dotEnv); envFault == nil {
			if written, envFault = dotenv.GetEnvFromFile(variables, []string{dotEnv}); envFault != nil {
				envFault = fmt.Errorf("%s: a line is not NAME=value, or the file is not UTF-8", dotEnv)
			}
		}
		variables.Merge(written)
	}
	files := filesOf(dir, variables)
	if len(files) == 0 {
		return p, nil
	}
	if p.Files = append(slices.Clone(files), dotEnv); envFault != nil {
		return p, envFault
	}
	for _, name := range overrideFiles {
		p.Files = append(p.Files, filepath.Join(dir, name))
	}
	loaded, err := p.load(files, variables)
	if err != nil {
		return p, err
	}
	for _, name := range slices.Sorted(maps.Keys(loaded.Services)) {
		p.Services = append(p.Services, serviceOf(loaded, name))
	}
	return p, nil
}

func filesOf(dir string, variables types.Mapping) (files []string) {
	if listed := variables[consts.ComposeFilePath]; listed != "" {
		for file := range strings.SplitSeq(listed, cmp.Or(variables[consts.ComposePathSeparator], string(os.PathListSeparator))) {
			if !filepath.IsAbs(file) {
				file = filepath.Join(dir, file)
			}
			files = append(files, file)
		}
		if !isFile(files[0]) {
			return nil // the variable is meant for another folder
		}
		return files
	}
	for _, names := range [][]string{mainFiles, overrideFiles} {
		at := slices.IndexFunc(names, func(name string) bool { return isFile(filepath.Join(dir, name)) })
		if at < 0 {
			break
		}
		files = append(files, filepath.Join(dir, names[at]))
	}
	return files
}

// load leaves the schema out, so that a key from a newer Compose does no harm.
func (p *Project) load(files []string, variables types.Mapping) (loaded *types.Project, err error) {
	defer func() {
		// Without its schema, the library takes each value to be of the right kind.
		if recover() != nil {
			err = unreadable(files[0], errors.New("a value of the wrong kind"))
		}
	}()
	for _, file := range files {
		if err := checkSize(file); err != nil {
			return nil, err
		}
	}
	dir := filepath.Dir(files[0])
	details := types.ConfigDetails{WorkingDir: dir, ConfigFiles: types.ToConfigFiles(files), Environment: variables}
	loaded, err = loader.LoadWithContext(context.Background(), details, func(o *loader.Options) {
		o.SetProjectName("project", true)
		o.SkipValidation, o.SkipConsistencyCheck, o.SkipResolveEnvironment = true, true, true
		o.Profiles = []string{"*"}
		o.Listeners = append(o.Listeners, func(_ string, event map[string]any) { p.noteFiles(dir, event) })
		o.Interpolate.Substitute = substitute
	})
	if err != nil {
		return nil, unreadable(files[0], err)
	}
	return loaded, nil
}

// noteFiles takes the files that `extends` and `include` name.
func (p *Project) noteFiles(dir string, event map[string]any) {
	named, _ := event["path"].(types.StringList)
	if file, isText := event["file"].(string); isText {
		named = append(named, file)
	}
	if from, isText := event["workingdir"].(string); isText && filepath.IsAbs(from) {
		dir = from
	}
	for _, file := range named {
		if !filepath.IsAbs(file) {
			file = filepath.Join(dir, file)
		}
		p.Files = append(p.Files, file)
	}
}

// unsetMark stands for a variable without a value, so that its mount is left out and the rest is still read.
const unsetMark = "oduit-ls-unset-"

var unsetVariable = lazyregexp.Compile(unsetMark + `(\w+)`)

// substitute marks only in what may be a path. Elsewhere, a variable without a value is empty, as it is for Compose.
func substitute(written string, lookup template.Mapping) (string, error) {
	needed := template.ExtractVariables(map[string]any{"": written}, template.DefaultPattern)
	return template.Substitute(written, func(name string) (string, bool) {
		value, isSet := lookup(name)
		hasDefault := strings.Contains(written, name+":-") || strings.Contains(written, name+"-") || needed[name].PresenceValue != ""
		if !isSet && !hasDefault && strings.Contains(written, ":/") {
			return "/" + unsetMark + name + "/", true
		}
		return value, isSet
	})
}

func serviceOf(project *types.Project, name string) Service {
	s := Service{Name: name, config: project.Services[name]}
	for _, volume := range s.config.Volumes {
		source := volume.Source
		if volume.Type != types.VolumeTypeBind {
			// A named volume may be a folder in disguise.
			options := project.Volumes[source].DriverOpts
			if source = options["device"]; !strings.Contains(options["o"], "bind") {
				continue
			}
		}
		if !filepath.IsAbs(source) {
			source = filepath.Join(project.WorkingDir, source)
		}
		if path.IsAbs(volume.Target) {
			s.Mounts = append(s.Mounts, Mount{filepath.Clean(source), path.Clean(volume.Target)})
		}
	}
	return s
}

// Lacks names the variable that a mount needs and that has no value, or is "".
func (m Mount) Lacks() string {
	if match := unsetVariable.FindStringSubmatch(m.Host + " " + m.Container); match != nil {
		return match[1]
	}
	return ""
}

var (
	faultyLine      = lazyregexp.Compile(`failed to parse (.*?): .*?\b(?:line |L)(\d+)`)
	missingVariable = lazyregexp.Compile(`required variable (\w+) is missing`)
)

// unreadable words the library's error anew, since that may quote a password.
func unreadable(file string, err error) error {
	if missing, isMissing := errors.AsType[*os.PathError](err); isMissing {
		return fmt.Errorf("%s: %s cannot be read", file, missing.Path)
	} else if match := faultyLine.FindStringSubmatch(err.Error()); match != nil {
		return fmt.Errorf("%s:%s: the file is not valid YAML", match[1], match[2])
	} else if match := missingVariable.FindStringSubmatch(err.Error()); match != nil {
		return fmt.Errorf("%s: the variable %s is required, and neither the environment nor .env sets it", file, match[1])
	}
	return fmt.Errorf("%s: this is not a Compose project that can be read; `docker compose config` names the cause", file)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func checkSize(file string) error {
	if info, err := os.Stat(file); err == nil && info.Size() > maxFileSize {
		return fmt.Errorf("%s: the file is larger than the limit of %d MiB", file, maxFileSize>>20)
	}
	return nil
}
