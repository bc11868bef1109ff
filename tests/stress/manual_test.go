package stress_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

const password = "planted-7f3a9c"

var (
	shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")
	command    = regexp.MustCompile(`(?m)^(?:oduit-ls .*<<'END'\n(?s:.*?)^END|oduit-ls .*)$`)
	// These two need a download from the internet. tests/compat runs them beside a server of its own.
	downloading = regexp.MustCompile(`^oduit-ls (install|verify)-runtime`)
	// These follow a job or a failed test, which tests/live has. Here they must say that there is none.
	following   = regexp.MustCompile(`agent job-|--failed`)
	nothing     = regexp.MustCompile(`there is no job|none is known to have failed`)
	makeTarget  = regexp.MustCompile("(?m)(?:^|`)make ([a-z]+)(?:`|  |$)")
	link        = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\w -]`)
)

// pages lists the manual, the reference first, so that its commands find the project as it was made.
func pages(t *testing.T) []string {
	found, err := filepath.Glob(filepath.Join(bed.Checkout(), "docs", "*.md"))
	drive.Must(t, err)
	reference := filepath.Join(bed.Checkout(), "docs", "operations.md")
	found = slices.DeleteFunc(found, func(page string) bool { return page == reference })
	return append([]string{reference, filepath.Join(bed.Checkout(), "README.md")}, found...)
}

func TestLinksAndMakeTargetsExist(t *testing.T) {
	p := drive.New(t, "")
	makefile := "\n" + p.Read(filepath.Join(bed.Checkout(), "Makefile"))
	for _, page := range pages(t) {
		for _, target := range makeTarget.FindAllStringSubmatch(p.Read(page), -1) {
			if !strings.Contains(makefile, "\n"+target[1]+":") {
				t.Errorf("%s: there is no %s", page, target[0])
			}
		}
		for _, parts := range link.FindAllStringSubmatch(p.Read(page), -1) {
			file := page
			if parts[1] != "" {
				file = filepath.Join(filepath.Dir(page), parts[1])
			}
			if _, err := os.Stat(file); err != nil || parts[2] != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(p.Read(file), -1), func(title []string) bool {
				return strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-") == parts[2]
			}) {
				t.Errorf("%s: %s leads nowhere", page, parts[0])
			}
		}
	}
}

// guardedLibrary is the examples, installed in a database that needs the password.
func guardedLibrary(t *testing.T) *drive.Project {
	odoo, cluster := bed.Odoo(t), bed.Postgres(t)
	p := drive.New(t, "").WithOdoo(odoo).WithOdooLS(bed.StandIn(t)).Quick()
	drive.Must(t, os.CopyFS(p.Path("addons"), os.DirFS(filepath.Join(bed.Checkout(), "examples", "addons"))))
	database := cluster.OdooDatabase(t, odoo, "mail")
	cluster.RunOdoo(t, odoo, database, "--addons-path", p.Path("addons"), "--init", "library_loan", "--load-language", "pt_BR")
	cluster.Query(t, database, fmt.Sprintf("CREATE EXTENSION pg_stat_statements; CREATE ROLE guarded LOGIN SUPERUSER PASSWORD '%s'", password))
	rules := filepath.Join(cluster.Host, "data", "pg_hba.conf")
	p.Write(rules, "local all guarded md5\n"+p.Read(rules))
	cluster.Query(t, database, "SELECT pg_reload_conf()")
	p.Connect(odoo, cluster, database)
	p.Edit(".oduit.toml", "'custom'", "'addons'\nallow_uninstall = true\nadmin_passwd = '"+password+"'")
	p.Edit(".oduit.toml", fmt.Sprintf("db_user = %q", cluster.User), "db_user = 'guarded'\ndb_password = '"+password+"'")
	p.Write("fr.po", "")
	p.Write(".gitignore", ".oduit.toml\n")
	p.Git("init")
	p.Git("add", ".")
	p.Git("commit", "--message", "Begin")
	p.Edit("addons/library/models/library_book.py", "    isbn =", "    pages = fields.Integer()\n    isbn =")
	p.Agent("technical-doc library_rating --allow-mutation").Want("success = true")
	return p.Link("../bin/oduit-ls", p.Binary).Setenv("PATH=" + strings.Join([]string{p.Flag("bin"), cluster.BinDir, os.Getenv("PATH")}, ":"))
}

// watchArguments looks at the command line of every process until the test ends.
func watchArguments(t *testing.T) {
	var watching sync.WaitGroup
	t.Cleanup(watching.Wait)
	watching.Go(func() {
		for ; t.Context().Err() == nil; time.Sleep(100 * time.Millisecond) {
			files, _ := filepath.Glob("/proc/[0-9]*/cmdline")
			for _, file := range files {
				if arguments, _ := os.ReadFile(file); bytes.Contains(arguments, []byte(password)) {
					t.Errorf("the password is in %q", arguments)
					return
				}
			}
		}
	})
}

func TestTheManualsCommandsWorkAndShowNoPassword(t *testing.T) {
	bed.OnlyIfThorough(t)
	t.Parallel()
	p := guardedLibrary(t)
	watchArguments(t)
	ran := map[string]bool{}
	for _, page := range pages(t) {
		for _, block := range shellBlock.FindAllStringSubmatch(p.Read(page), -1) {
			for _, line := range command.FindAllString(block[1], -1) {
				if words := downloading.FindString(line); words != "" {
					line = words + " --help"
				}
				if ran[line] {
					continue
				}
				ran[line] = true
				output := p.Exec("", "sh", "-c", line)
				worked := output.Status == 0 || following.MatchString(line) && nothing.MatchString(output.Stdout)
				if !worked || strings.Contains(output.Stdout+output.Stderr, password) {
					t.Errorf("%s: %s\nexit status %d, %.700s%.700s", filepath.Base(page), line, output.Status, output.Stdout, output.Stderr)
				}
			}
		}
	}
	var holders []string
	logs := 0
	drive.Must(t, filepath.WalkDir(filepath.Dir(p.Home), func(path string, entry fs.DirEntry, _ error) error {
		if entry.Type().IsRegular() {
			if content, _ := os.ReadFile(path); bytes.Contains(content, []byte(password)) {
				holders = append(holders, entry.Name())
			}
			logs += strings.Count(path, ".log")
		}
		return nil
	}))
	if !slices.Equal(holders, []string{".oduit.toml"}) || len(ran) < 80 || logs < 3 {
		t.Errorf("after %d commands and with %d logs, the password is in %s", len(ran), logs, holders)
	}
}
