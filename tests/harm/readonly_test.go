package harm_test

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

const committingTest = `

class TestCommit(TransactionCase):
    def test_commits(self):
        with __import__("odoo").sql_db.db_connect(self.cr.dbname).cursor() as cr:
            cr.execute("UPDATE res_partner SET ref = 'committed'")
            cr.commit()
`

var example = regexp.MustCompile(`(?m)^oduit-ls agent (\S+)(.*)$`)

// harmlessCalls has the reference's example of every operation without its consent, and as a dry
// run or on a copy where the operation can do that.
func harmlessCalls(s *site) (calls []string) {
	examples := map[string]string{}
	for _, match := range example.FindAllStringSubmatch(s.Read(filepath.Join(bed.Checkout(), "docs", "operations.md")), -1) {
		examples[match[1]] = strings.NewReplacer(" --allow-mutation", "", " --dry-run", "", " --scratch", "").Replace(match[2])
	}
	agent := s.MCP()
	for _, operation := range agent.Use("oduit_help", object{}).Get("data.operations.*.name").Items() {
		name := operation.String()
		arguments, hasExample := examples[name]
		if !hasExample {
			s.T.Errorf("the reference has no example of %s", name)
		}
		calls = append(calls, name+arguments)
		parameters := agent.Use("oduit_help", object{"operation": name}).Get("data.operations.0.arguments.properties")
		if parameters.Get("dry_run").Value != nil {
			calls = append(calls, name+arguments+" --dry-run")
		}
		if parameters.Get("scratch").Value != nil && (bed.Thorough() || name == "install-module") {
			calls = append(calls, name+arguments+" --scratch")
		}
	}
	return calls
}

// files has a checksum of everything in the project but Odoo's own source, which is a link.
func (s *site) files() map[string][sha256.Size]byte {
	sums := map[string][sha256.Size]byte{}
	drive.Must(s.T, filepath.WalkDir(s.Root, func(path string, entry fs.DirEntry, err error) error {
		content, _ := os.ReadFile(path) // a folder has none
		sums[path] = sha256.Sum256(content)
		return err
	}))
	return sums
}

func TestWhatClaimsToBeReadOnlyChangesNothing(t *testing.T) {
	bed.OnlyIfThorough(t)
	t.Parallel()
	odoo := bed.Odoo(t)
	s := newSite(t, odoo, "mail")
	s.WithOdooLS(bed.StandIn(t))
	drive.Must(t, os.CopyFS(s.Path("addons"), os.DirFS(filepath.Join(bed.Checkout(), "examples", "addons"))))
	s.Link("custom", "addons")
	for _, manifest := range []string{"library", "library_loan", "library_rating", "library_loan_rating"} {
		s.Edit("addons/"+manifest+"/__manifest__.py", `"19.0.`, `"`+odoo.Series+".")
	}
	if s.series < 18 {
		for _, file := range []string{"addons/library/views/library_book_views.xml", "addons/library_loan/views/library_loan_views.xml"} {
			s.Write(file, strings.NewReplacer("<list", "<tree", "</list", "</tree", "list,form", "tree,form").Replace(s.Read(file)))
		}
	}
	s.Write("addons/library/tests/test_book.py", s.Read("addons/library/tests/test_book.py")+committingTest)
	s.mustRunOdoo("--init", "library_loan")
	s.keepAsPristine()
	s.Write("fr.po", "")
	s.Git("init")
	s.Git("add", "addons")
	s.Git("commit", "--message", "Begin")
	s.Edit("addons/library/models/library_book.py", "    isbn =", "    pages = fields.Integer()\n    isbn =")
	s.configure("needs_mutation_flag = true\nallow_uninstall = true", "")
	calls := harmlessCalls(s)

	states := []map[string]string{{"library": "to upgrade", "library_loan": "to remove", "library_rating": "to install"}}
	for random := rand.New(rand.NewPCG(1, 2)); bed.Thorough() && len(states) < 4; {
		installed := func() string { return []string{"installed", "to upgrade", "to remove"}[random.IntN(3)] }
		states = append(states, map[string]string{
			"library": installed(), "library_loan": installed(), "library_rating": []string{"uninstalled", "to install"}[random.IntN(2)],
		})
	}
	for _, state := range states {
		s.restorePristine()
		for module, value := range state {
			s.setState(module, value)
		}
		// With this row, Odoo 19 finishes what is pending at its next start.
		s.sql("INSERT INTO ir_config_parameter (key, value) VALUES ('base.partially_updated_database', '1')")
		s.wantHarmless(fmt.Sprint(state), calls)
	}
}

func (s *site) wantHarmless(state string, calls []string) {
	database, files := s.dump(), s.files()
	succeeded, testsRun := 0, 0
	for _, call := range calls {
		output := s.Exec("", "sh", "-c", `"$0" agent `+call, s.Binary)
		if !strings.HasPrefix(output.Stdout, "{") {
			continue // it prints a diagram or a document
		}
		answer := s.Envelope(output)
		if answer.Get("read_only").Value != true && answer.Get("success").Value == true {
			s.T.Errorf("%s went ahead without consent, and is not read-only", call)
		}
		if answer.Get("success").Value == true {
			succeeded++
		}
		testsRun += answer.Get("data.total_tests").Int()
		if !maps.Equal(files, s.files()) {
			s.T.Fatalf("with %s, %s has changed the project's files", state, call)
		} else if bed.Thorough() && s.dump() != database {
			s.T.Fatalf("with %s, %s has changed the database", state, call)
		}
	}
	if s.dump() != database {
		s.T.Errorf("with %s, a call has changed the database; make test-thorough says which", state)
	}
	s.T.Logf("with %s: %d calls, of which %d succeeded", state, len(calls), succeeded)
	if succeeded < len(calls)*2/3 || testsRun == 0 {
		s.T.Errorf("too little was tried: %d tests ran", testsRun)
	}
}
