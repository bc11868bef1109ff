package git

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// Repository is the one that holds a folder.
type Repository struct {
	Top     string
	environ []string
}

// Open returns ErrNoRepository if there is none.
func Open(ctx context.Context, dir string, environ []string) (*Repository, error) {
	top, err := run(ctx, dir, environ, "git", "rev-parse", "--show-toplevel")
	return &Repository{strings.TrimSuffix(top, "\n"), environ}, err
}

// ask is empty if git fails.
func (r *Repository) ask(ctx context.Context, args ...string) string {
	answer, _ := run(ctx, r.Top, r.environ, append([]string{"git"}, args...)...)
	return strings.TrimSpace(answer)
}

// Commit is the full id of a revision, or empty if the repository has none such.
func (r *Repository) Commit(ctx context.Context, revision string) string {
	return r.ask(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
}

// MergeBase is the last commit that HEAD shares with another. It is empty if the history does not show one.
func (r *Repository) MergeBase(ctx context.Context, commit string) string {
	return r.ask(ctx, "merge-base", "HEAD", commit)
}

// IsShallow reports whether the clone lacks a part of the history.
func (r *Repository) IsShallow(ctx context.Context) bool {
	return r.ask(ctx, "rev-parse", "--is-shallow-repository") == "true"
}

// Branch is the one that is checked out, or empty.
func (r *Repository) Branch(ctx context.Context) string {
	return r.ask(ctx, "symbolic-ref", "--quiet", "--short", "HEAD")
}

// DefaultBranch is the first of some names that is a branch, on the remote origin or else here. The branch that origin
// gives to a clone comes after the first name. It is empty if there is none.
func (r *Repository) DefaultBranch(ctx context.Context, first string, others ...string) string {
	known := strings.Fields(r.ask(ctx, "for-each-ref", "--format=%(refname:short)", "refs/heads", "refs/remotes/origin"))
	ofOrigin := strings.TrimPrefix(r.ask(ctx, "symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD"), "origin/")
	for _, name := range slices.Concat([]string{first, ofOrigin}, others) {
		for _, branch := range []string{"origin/" + name, name} {
			if slices.Contains(known, branch) {
				return branch
			}
		}
	}
	return ""
}

// Changes lists how the work tree differs from a commit.
func (r *Repository) Changes(ctx context.Context, commit string) ([]Change, error) {
	return Changes(ctx, r.Top, commit, r.environ)
}

// File is a file of a commit. Its name starts at the top, and has slashes.
type File struct {
	Name    string
	Content []byte
	// IsLink is set for a symbolic link, whose content is its target.
	IsLink bool
}

// Files reads those of a commit that lie in some folders. Only the wanted ones get their content.
func (r *Repository) Files(ctx context.Context, commit string, folders []string, isWanted func(name string) bool) ([]File, error) {
	arguments := append([]string{"git", "--literal-pathspecs", "ls-tree", "-r", "-z", commit, "--"}, folders...)
	listing, err := run(ctx, r.Top, r.environ, arguments...)
	if err != nil {
		return nil, err
	}
	var files []File
	var wanted []int
	var objects strings.Builder
	for entry := range strings.SplitSeq(listing, "\x00") {
		details, name, _ := strings.Cut(entry, "\t")
		if fields := strings.Fields(details); len(fields) == 3 && fields[1] == "blob" {
			if files = append(files, File{Name: name, IsLink: fields[0] == "120000"}); isWanted(name) {
				wanted = append(wanted, len(files)-1)
				fmt.Fprintln(&objects, fields[2])
			}
		}
	}
	batch, err := runWith(ctx, r.Top, r.environ, strings.NewReader(objects.String()), "git", "cat-file", "--batch")
	if err != nil {
		return nil, err
	}
	answers := bufio.NewReader(strings.NewReader(batch))
	for _, at := range wanted {
		var id, kind string
		var size int
		if _, err := fmt.Fscanln(answers, &id, &kind, &size); err != nil {
			return nil, errors.New("the repository lacks the earlier content of " + files[at].Name)
		}
		content := make([]byte, size+len("\n"))
		if _, err := io.ReadFull(answers, content); err != nil {
			return nil, err
		}
		files[at].Content = content[:size]
	}
	return files, nil
}
