package slips

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestSlipsAreOfEveryKindAndSpareComments(t *testing.T) {
	for name, text := range map[string]string{
		"a.py":  "# A comment.\nname = Char(size=3, help='x')\nother = 1\n",
		"a.xml": "<!-- A comment. -->\n<a b=\"1\" c=\"2\">\n<d/>\n</a>\n",
		"a.js":  "/* A comment. */\nconst a = { b: 1, c: 'd' };\nexport default () => a;\n",
	} {
		addon := Files{name: text, "other_" + name: "other\n"}
		comment, _, _ := strings.Cut(text, "\n")
		random, kinds := rand.New(rand.NewPCG(1, 2)), map[string]bool{}
		for range 2000 {
			s := Draw(random, addon)
			kinds[s.Action+" "+s.Unit] = true
			if s.Unit != "file" && s.File == name && !strings.HasPrefix(s.Written[name], comment) {
				t.Errorf("a comment was changed: %s", s.Describe(addon))
			}
		}
		// A mark has no letter to misspell.
		if want := len(actions)*(len(patterns)+1) - 1; len(kinds) != want {
			t.Errorf("want %d kinds of slip in %s, got %v", want, name, kinds)
		}
	}
}

func TestTheTokensOfAScript(t *testing.T) {
	const script = "/** @odoo-module */\n#a = '//b'; // c\n$d?.e === `/*`; /* f */\n"
	for unit, want := range map[string]string{
		"word": "odoo module a b $d e",
		"mark": "/ * * @ - * / # = ' / / ' ; ?. === ` / * ` ;",
	} {
		var got []string
		for _, place := range placesOf(unit, "a.js", script) {
			got = append(got, script[place[0]:place[1]])
		}
		if strings.Join(got, " ") != want {
			t.Errorf("want the %ss %s, got %s", unit, want, got)
		}
	}
}

// Measured figures name their seeds, and the bed keeps the verdicts on these draws.
func TestASeedKeepsItsDraws(t *testing.T) {
	addon := Files{
		"a.py": "# A comment.\nname = Char(size=3, help='x')\nother = 1\n", "b.py": "import a\n",
		"c.xml": "<a b=\"1\" c=\"2\">\n<!-- A comment. -->\n<d/>\n</a>\n", "d.csv": "id,name\na,http://b\n",
	}
	random, hash := rand.New(rand.NewPCG(1, 2)), fnv.New64a()
	for range 2000 {
		s := Draw(random, addon)
		fmt.Fprint(hash, s.Describe(addon), s.Written, s.Removed)
	}
	if got := hash.Sum64(); got != 0x68a4f8f4e6ea191d {
		t.Errorf("the draws have changed: their hash is %#x", got)
	}
}
