package project

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"oduit-ls/odoo/text"
)

// LocalConfig is the name of a project's own configuration file.
const LocalConfig = ".oduit.toml"

// The limits are far above real use, and keep a wrong file from costing much.
const (
	maxConfigSize  = 256 << 10
	maxConfigDepth = 8
)

// entry is one value of a configuration file, in any format. Values stay text,
// so that a database named 17.0 is not turned into a number.
type entry struct {
	key   []string // the tables that it is in, then its own name
	items []string // one, unless it is a list; none for a null
	line  int
	bare  bool // a number or a boolean, not text
}

// option is the entry's key in Options, where the tables binaries and odoo_params are left out.
func (e entry) option() string {
	key := strings.ToLower(strings.Join(e.key, "."))
	if table, name, nested := strings.Cut(key, "."); nested && (table == binaries || table == odooParams) {
		return name
	}
	return key
}

// findEnv resolves --env as oduit does.
func findEnv(env, dir string, host environ) (string, error) {
	if path := host.absolute(dir, env); isFile(path) {
		return path, nil
	}
	failure := &Error{
		Code: CodeEnvironmentMissing, Message: "no configuration file or environment is named " + strconv.Quote(env),
		Remedy: "Give --env the path of a file, or the name of a .toml, .yaml or .conf file in ~/.config/oduit.",
	}
	if host.home() == "" {
		return "", failure
	}
	folder := filepath.Join(host.home(), ".config", "oduit")
	extensions := []string{".toml", ".yaml", ".conf"}
	for _, extension := range extensions {
		if path := filepath.Join(folder, env+extension); isFile(path) {
			return path, nil
		}
	}
	files, _ := os.ReadDir(folder)
	for _, file := range files {
		if extension := filepath.Ext(file.Name()); slices.Contains(extensions, extension) {
			failure.Candidates = append(failure.Candidates, strings.TrimSuffix(file.Name(), extension))
		}
	}
	if len(failure.Candidates) > 0 {
		failure.Message += "; these exist"
	}
	return "", failure
}

// findLocal returns the nearest .oduit.toml. A configuration names programs to
// run, so one that anybody could have put above dir is passed over.
func findLocal(dir string) string {
	for _, folder := range lineage(dir) {
		path := filepath.Join(folder, LocalConfig)
		// Lstat, so that a dead link is reported and its policy not quietly lost.
		if _, err := os.Lstat(path); err == nil && (folder == dir || !isShared(folder)) {
			return path
		}
	}
	return ""
}

func formatOf(path string) Format {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".toml":
		return FormatTOML
	case ".conf", ".cfg", ".ini", ".odoorc":
		return FormatConf
	}
	return FormatYAML
}

func readSmallFile(path string) ([]byte, error) {
	const remedy = "Check that this is the file you mean, and that you may read it."
	if info, err := os.Stat(path); err == nil && info.Size() > maxConfigSize {
		return nil, invalid(path, 0, remedy, "the file is larger than the limit of %d KiB", maxConfigSize>>10)
	}
	src, err := text.ReadFile(path)
	if err != nil {
		if pathError, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathError.Err
		}
		return nil, invalid(path, 0, remedy, "cannot read the file: %v", err)
	}
	return src, nil
}

// readConfig returns a file's entries, and notes the doubts about its safety keys.
func (l *loader) readConfig(path string, format Format) ([]entry, error) {
	src, err := readSmallFile(path)
	if err != nil {
		return nil, err
	}
	read := map[Format]func([]byte) ([]entry, *text.Problem){FormatTOML: readTOML, FormatYAML: readYAML, FormatConf: readOdooConf}
	entries, problem := read[format](src)
	l.auditLines(path, format, src, entries, problem == nil)
	if problem != nil {
		return nil, invalid(path, problem.Line, "Correct the file, which is read as "+formatNames[format]+".", "%s", problem.Message)
	}
	l.auditEntries(path, format, entries)
	return entries, nil
}

var formatNames = map[Format]string{FormatTOML: "TOML", FormatYAML: "YAML", FormatConf: "an odoo.conf"}

var tooDeep = "values are nested deeper than the limit of " + strconv.Itoa(maxConfigDepth)

func readTOML(src []byte) ([]entry, *text.Problem) {
	// Decoding finds every error; only the parser knows lines and spellings.
	if err := toml.Unmarshal(src, new(map[string]any)); err != nil {
		problem := &text.Problem{Message: strings.TrimPrefix(err.Error(), "toml: ")}
		if decode, ok := errors.AsType[*toml.DecodeError](err); ok {
			problem.Line, _ = decode.Position()
			// The message may quote the value.
			if lines := bytes.Split(src, []byte("\n")); problem.Line <= len(lines) && mayHoldSecret(lines[max(problem.Line, 1)-1]) {
				problem.Message = "this line is not valid TOML; text needs quotes, and a key may be set once"
			}
		}
		return nil, problem
	}
	reader := tomlReader{lines: text.NewMapper(src)}
	var parser unstable.Parser
	var table []string
	for parser.Reset(src); parser.NextExpression() && reader.problem == nil; {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			reader.keyValue(table, node)
		} else {
			table, _ = reader.key(nil, node)
		}
	}
	return reader.entries, reader.problem
}

func mayHoldSecret(line []byte) bool { return secretKey.Match(line) || secretValue.Match(line) }

type tomlReader struct {
	lines   *text.Mapper
	entries []entry
	problem *text.Problem
}

func (r *tomlReader) key(table []string, node *unstable.Node) (key []string, line int) {
	key = slices.Clone(table)
	for parts := node.Key(); parts.Next(); {
		key, line = append(key, string(parts.Node().Data)), r.lines.Line(int(parts.Node().Raw.Offset))
	}
	if len(key) > maxConfigDepth {
		r.problem = &text.Problem{Line: line, Message: tooDeep}
	}
	return key, line
}

func (r *tomlReader) keyValue(table []string, node *unstable.Node) {
	key, line := r.key(table, node)
	found := entry{key: key, line: line}
	switch value := node.Value(); value.Kind {
	case unstable.InlineTable:
		for members := value.Children(); members.Next() && r.problem == nil; {
			r.keyValue(key, members.Node())
		}
		return
	case unstable.Array:
		for items := value.Children(); items.Next(); {
			found.items = append(found.items, string(items.Node().Data))
		}
	case unstable.Integer:
		found.items, found.bare = []string{strings.ReplaceAll(string(value.Data), "_", "")}, true
	default:
		found.items, found.bare = []string{string(value.Data)}, value.Kind == unstable.Bool || value.Kind == unstable.Float
	}
	r.entries = append(r.entries, found)
}
