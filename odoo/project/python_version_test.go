package project

import (
	"os"
	"path/filepath"
	"testing"
)

func TestPythonVersionsComeFromFiles(t *testing.T) {
	const configured = "p/.oduit.toml=[binaries]\npython_bin = '~/py/bin/python'\n"
	venv := []string{"py/bin/python", "py/pyvenv.cfg=home = /usr/bin\r\nversion = 3.11.7\r\n"}
	for name, c := range map[string]struct {
		files         []string
		linkTo        string
		known, oldest int
	}{
		"venv":       {files: append(venv, configured), known: 11},
		"uv":         {files: []string{"p/.venv/bin/python", "p/.venv/pyvenv.cfg=version_info = 3.13"}, known: 13},
		"link":       {files: []string{configured, venv[1], "py/bin/python3.12"}, linkTo: "python3.12", known: 12},
		"plain name": {files: []string{configured, "py/bin/python"}},
		"activated":  {files: venv},
		"prefix":     {files: append(venv, configured+"[oduit_ls]\ncommand_prefix = ['docker', 'exec', 'odoo']")},
		"minimum":    {files: []string{"p/odoo/__init__.py=MIN_PY_VERSION = (3, 10)"}, oldest: 10},
	} {
		home := tree(t, checkout("p", 18, c.files...)...)
		if c.linkTo != "" {
			if err := os.Symlink(c.linkTo, filepath.Join(home, "py/bin/python")); err != nil {
				t.Fatal(err)
			}
		}
		environ := []string{"HOME=" + home, "VIRTUAL_ENV=" + filepath.Join(home, "py")}
		p, err := Load(Request{Dir: filepath.Join(home, "p"), Environ: environ})
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if p.PythonMinor != c.known || p.OldestPythonMinor != c.oldest {
			t.Errorf("%s: the Python is 3.%d, and the oldest 3.%d", name, p.PythonMinor, p.OldestPythonMinor)
		}
	}
}
