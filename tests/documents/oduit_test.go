package documents_test

import (
	"path/filepath"
	"strings"
	"testing"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

// besideOduit has a file of each kind that decides a fingerprint.
func besideOduit(t *testing.T) *drive.Project {
	p := examples(t)
	p.Write(".oduit.toml", "[binaries]\npython_bin = '/bin/true'\nodoo_bin = '/bin/true'\n"+p.Read(".oduit.toml"))
	for _, name := range strings.Fields("static/tests/a.js static/src/é&.JS static/dist/b.js i18n/fr.po i18n/x.pot wizard/a.py wizards/b.py docs/more.md .hidden/c.py .py logo.png a-b.md a/b.md") {
		p.Write("custom/library/"+name, "x = 1\n")
	}
	return p
}

// wantKeys checks that an answer has each key that oduit's has.
func wantKeys(t *testing.T, path string, theirs, ours any) {
	t.Helper()
	if list, _ := theirs.([]any); len(list) > 0 {
		if other, _ := ours.([]any); len(other) > 0 {
			wantKeys(t, path+"[]", list[0], other[0])
		}
	}
	object, _ := theirs.(drive.Object)
	for key, value := range object {
		if other, _ := ours.(drive.Object); other[key] == nil && value != nil && key != "path_base" && key != "path_prefix" {
			t.Errorf("%s.%s is missing; oduit has %.100v", path, key, value)
		} else if key != "path_base" {
			wantKeys(t, path+"."+key, value, other[key])
		}
	}
}

func TestWeKeepUpWhatOduitWrote(t *testing.T) {
	t.Parallel()
	p := besideOduit(t)
	p.Oduit(legacy).Want("success = true")
	wantKeys(t, "check", p.Oduit("technical-doc-check library").Get("data").Value, p.Agent("technical-doc-check library").Want("data.status.status = up_to_date").Get("data").Value)
	p.Edit(report, "## 9. Architecture Decisions\n", "## 9. Architecture Decisions\n\nWe chose shelves.\n")
	addField(p)
	wantStatus(p, "generated_blocks_stale", "changed_files = [models/library_book.py]", "edited_generated_blocks = []")
	p.Agent(refresh).Want("data.updated_blocks.# = 23", "data.unknown_blocks = []", "data.missing_blocks = []")
	if text := p.Read(report); !strings.Contains(text, "We chose shelves.") || !strings.Contains(text, "`pages`") {
		t.Error(text)
	}
	p.Oduit("technical-doc-check library").Want("data.status.status = up_to_date", "warnings = []")

	p.Oduit(renew).Want("success = true")
	p.Oduit(split + " --force").Want("success = true")
	wantKeys(t, "diff", p.Oduit("technical-doc-diff library").Get("data").Value, p.Agent("technical-doc-diff library").Want("data.status = up_to_date", "data.snapshot_count = 8").Get("data").Value)
	p.Agent(renew).Want("data.evidence_version = 2")
	p.Agent(refresh).Want("data.updated_blocks.# = 8")
	p.Oduit("technical-doc-diff library").Want("data.status = up_to_date", "data.snapshot_count = 8")
}

func TestOduitAcceptsOurs(t *testing.T) {
	t.Parallel()
	p := besideOduit(t)
	both := func(words string, claims ...string) {
		t.Helper()
		ours := p.Agent(words).Want(claims...)
		theirs := p.Oduit(words).Want(append(claims, "type = "+ours.Get("type").String(), "operation = "+ours.Get("operation").String(), "safety_level = "+ours.Get("safety_level").String())...)
		wantKeys(t, words, theirs.Get("data").Value, ours.Get("data").Value)
	}
	p.Agent(split).Want("success = true")
	both("technical-doc-diff library", "data.status = up_to_date", "data.snapshot_count = 8")
	both("technical-doc-status --only-stale", "data.statuses.*.module = [library_loan library_loan_rating library_rating]")
	both("technical-report library", "data.used_existing_evidence = true")
	both("technical-evidence library", "data.would_write = "+evidence)
	p.Agent(legacy + " --force")
	both(accept, "data.status.status = up_to_date")
	both("technical-doc-refresh library", "data.unknown_blocks = []", "data.edited_blocks = []", "data.missing_blocks = []")
	both("technical-doc-next", "data.next_module = library_loan")
	both("technical-doc library", "data.section_count = 12")
	both(legacy+" --force", "data.status = up_to_date")
}

func TestEveryCommandAndFlagOfOduitIsHere(t *testing.T) {
	t.Parallel()
	p := examples(t).Quick()
	listed := p.Exec("", filepath.Join(filepath.Dir(bed.Oduit(t)), "python"), filepath.Join(bed.Checkout(), "tests", "documents", "commands.py"))
	commands := p.Parse([]byte(listed.Stdout)).Want("# = 66")
	// Help is given only once all the flags before it have been taken.
	takes := func(name, flag string) drive.Output { return p.Run("agent", name, flag+"=1", "--help") }
	if takes("context", "--nonsense").Status == 0 {
		t.Fatal("an unknown flag passes")
	}
	for name := range commands.Value.(drive.Object) {
		_, usage, found := strings.Cut(p.Run("agent", name, "--help").Stdout, "Usage:\n  oduit-ls agent "+name+" ")
		if usage, _, _ = strings.Cut(usage, "[flags]"); !found || len(strings.Fields(usage)) != commands.Get(name+".arguments").Int() {
			t.Errorf("%s takes %q, and oduit's %s", name, usage, commands.Get(name))
		}
		for _, flag := range commands.Get(name + ".flags").Items() {
			if takes(name, flag.String()).Status != 0 {
				t.Errorf("%s lacks %s", name, flag)
			}
		}
	}
}
