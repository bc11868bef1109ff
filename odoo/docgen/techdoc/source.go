package techdoc

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// SourceSnapshot is an addon's files at one time.
type SourceSnapshot struct {
	Algorithm string        `json:"algorithm"`
	Hash      string        `json:"fingerprint"`
	Count     int           `json:"file_count"`
	Files     []TrackedFile `json:"files"`
}

// TrackedFile has its keys in sorted order, in which they are hashed.
type TrackedFile struct {
	Category string `json:"category"`
	Path     string `json:"path"`
	Hash     string `json:"sha256"`
	Size     int64  `json:"size_bytes"`
}

var (
	tracked   = strings.Fields(".py .xml .csv .js .ts .scss .css .po .pot .md .rst")
	untracked = strings.Fields("__pycache__ .git .hg .mypy_cache .pytest_cache .ruff_cache htmlcov node_modules dist build")
)

// Tracked lists, sorted, the files whose change outdates a document.
func Tracked(root string) (files []string) {
	_ = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch extension := strings.ToLower(path.Ext(name)); {
		case err != nil:
		case entry.IsDir() && (slices.Contains(untracked, entry.Name()) || name == "docs/_build"):
			return fs.SkipDir
		case !slices.Contains(tracked, extension) || len(entry.Name()) == len(extension) || name == Report.Document || name == Evidence.Document:
		case entry.Type().IsRegular():
			files = append(files, name)
		default:
			if info, err := os.Stat(filepath.Join(root, name)); err == nil && info.Mode().IsRegular() {
				files = append(files, name)
			}
		}
		return nil
	})
	slices.Sort(files)
	return files
}

// categories maps a top folder to its category, and to the extension that this takes, if only one.
var categories = map[string][2]string{
	"models": {"model", ".py"}, "wizards": {"wizard", ".py"}, "controllers": {"controller", ".py"}, "views": {"view", ".xml"},
	"security": {"security"}, "data": {"data"}, "demo": {"demo"}, "report": {"report"}, "reports": {"report"}, "static": {"static"},
	"tests": {"test"}, "i18n": {"i18n", ".po"}, "i18n_extra": {"i18n", ".po"}, "migrations": {"migration"},
}

// Category is a part of the fingerprint, so it must be oduit's.
func Category(name string) string {
	top, _, _ := strings.Cut(name, "/")
	switch rule := categories[top]; {
	case path.Base(name) == "__manifest__.py" || path.Base(name) == "__openerp__.py":
		return "manifest"
	case top == "static" && strings.Contains(name, "/tests/"):
		return "test"
	case rule[0] != "" && (rule[1] == "" || strings.EqualFold(path.Ext(name), rule[1])):
		return rule[0]
	}
	return "other"
}

var buffers = sync.Pool{New: func() any { return new([64 << 10]byte) }}

func hashFile(root, name string) (TrackedFile, error) {
	file, err := os.Open(filepath.Join(root, name))
	if err != nil {
		return TrackedFile{}, err
	}
	defer file.Close()
	buffer, hash := buffers.Get().(*[64 << 10]byte), sha256.New()
	defer buffers.Put(buffer)
	size, err := io.CopyBuffer(hash, struct{ io.Reader }{file}, buffer[:])
	return TrackedFile{Category(name), name, hex.EncodeToString(hash.Sum(nil)), size}, err
}

// Survey hashes the addon as it is on disk.
func Survey(root string) (*SourceSnapshot, error) {
	snapshot := &SourceSnapshot{Algorithm: "sha256"}
	for _, name := range Tracked(root) {
		file, err := hashFile(root, name)
		if err != nil {
			return nil, err
		}
		snapshot.Files = append(snapshot.Files, file)
	}
	listed, err := json.Marshal(snapshot.Files, jsontext.AllowInvalidUTF8(true))
	snapshot.Hash, snapshot.Count = hashOf(listed), len(snapshot.Files)
	return snapshot, err
}

// FileChanges are by path in the addon.
type FileChanges struct {
	Changed []string `json:"changed_files"`
	Added   []string `json:"added_files"`
	Removed []string `json:"removed_files"`
}

// Any reports whether there is one.
func (c FileChanges) Any() bool { return len(c.Changed)+len(c.Added)+len(c.Removed) > 0 }

// ChangesIn compares the snapshot with the disk. Other line ends are no change.
func (s *SourceSnapshot) ChangesIn(root string) (changes FileChanges) {
	before := make(map[string]string, len(s.Files))
	for _, file := range s.Files {
		before[file.Path] = file.Hash
	}
	for _, name := range Tracked(root) {
		hash, known := before[name]
		if delete(before, name); !known {
			changes.Added = append(changes.Added, name)
		} else if now, _ := hashFile(root, name); now.Hash != hash {
			if content, _ := Read(root, name); content == nil || !sameText(content, "sha256:"+hash) {
				changes.Changed = append(changes.Changed, name)
			}
		}
	}
	changes.Removed = slices.Sorted(maps.Keys(before))
	return changes
}

// sameText reports whether content has a hash as it is, or as another system would have checked it out.
func sameText(content []byte, hash string) bool {
	if hashOf(content) == hash {
		return true
	}
	plain := strings.ReplaceAll(strings.TrimPrefix(string(content), byteOrderMark), "\r\n", "\n")
	return slices.ContainsFunc([]string{plain, strings.ReplaceAll(plain, "\n", "\r\n")}, func(text string) bool {
		return hashOf(text) == hash || hashOf(byteOrderMark+text) == hash
	})
}
