package source_test

import (
	"maps"
	"os"
	"testing"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

// parseEach fails on the first of the files on its input that CPython or lxml cannot read.
const parseEach = `
import ast, sys
from lxml import etree
for name in sys.stdin.read().splitlines():
    if name.endswith(".py"):
        ast.parse(open(name, "rb").read(), name)
    elif name.endswith(".xml"):
        etree.parse(name)
`

// The addons for 14 have much to fix under Odoo 19, and those for 19 little.
func TestFixingRealAddonsTwiceChangesNothingTheSecondTime(t *testing.T) {
	bed.OnlyIfThorough(t)
	t.Parallel()
	odoo := bed.Odoo(t)
	for _, writtenFor := range []bed.OdooTree{bed.Odoo14(t), odoo} {
		p := drive.New(t, "").WithOdoo(odoo).WithoutDaemon().Quick()
		drive.Must(t, os.CopyFS(p.Path("custom"), os.DirFS(bed.OCA(t, writtenFor))))
		p.Write(".oduit.toml", "[odoo_params]\naddons_path = 'custom'")
		fix := func() drive.Doc {
			return p.Parse([]byte(p.Run("check", "--fix", "--unsafe-fixes", "--format", "json").Stdout))
		}

		first := fix().Want("refused = []")
		t.Logf("addons for %s: %s problems fixed in %s files; %s errors and %s warnings remain", writtenFor.Series,
			first.Get("fixed_count"), first.Get("changed_file_count"), first.Get("error_count"), first.Get("warning_count"))
		if writtenFor != odoo && first.Get("fixed_count").Int() < 100 {
			t.Error("too little was fixed to show anything")
		}
		names := ""
		for _, file := range first.Get("changed_files").Items() {
			names += file.String() + "\n"
		}
		if parsed := p.Exec(names, odoo.Python, "-c", parseEach); parsed.Status != 0 {
			t.Errorf("a fixed file does not parse: %s", parsed.Stderr)
		}

		fixed := contentsOf(p, "custom")
		second := fix().Want("fixed = []", "changed_files = []")
		if second.Get("problems").String() != first.Get("problems").String() || !maps.Equal(contentsOf(p, "custom"), fixed) {
			t.Error("the second run has changed a file, or has other problems than the first had left")
		}
	}
}
