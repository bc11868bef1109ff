package edit

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"oduit-ls/odoo/support/paths"
)

// Diff shows all changes as a unified diff, which `git apply` and `patch -p1` accept in the folder dir. It compares
// the bytes on disk, so its lines have the encodings and the line ends of their files.
func (d *Draft) Diff(dir string) []byte {
	var out bytes.Buffer
	dir = paths.Real(dir)
	for _, file := range d.changedFiles() {
		name := file.real
		if relative, err := filepath.Rel(dir, file.real); err == nil {
			name = relative
		}
		oldName, newName := quoteName("a/"+filepath.ToSlash(name)), quoteName("b/"+filepath.ToSlash(name))
		fmt.Fprintf(&out, "diff --git %s %s\n", oldName, newName)
		if !file.read.exists {
			out.WriteString("new file mode 100644\n")
			oldName = "/dev/null"
		} else if !file.now.exists {
			out.WriteString("deleted file mode 100644\n")
			newName = "/dev/null"
		}
		out.WriteString(udiff.Unified(oldName, newName, string(file.read.raw), string(file.now.raw)))
	}
	return out.Bytes()
}

// quoteName writes a name with blanks or control characters as a string of C, which git and patch both read.
func quoteName(name string) string {
	if !strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r == '"' || r == '\\' || r == 0x7f }) {
		return name
	}
	quoted := []byte{'"'}
	for _, b := range []byte(name) {
		switch {
		case b == '"' || b == '\\':
			quoted = append(quoted, '\\', b)
		case b < ' ' || b == 0x7f:
			quoted = fmt.Appendf(quoted, `\%03o`, b)
		default:
			quoted = append(quoted, b)
		}
	}
	return string(quoted) + `"`
}
