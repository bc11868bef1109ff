package source_test

import (
	"maps"
	"os"
	"strings"
	"testing"

	"oduit-ls/tests/internal/drive"
)

func TestRenameWritesOnlyWhenAsked(t *testing.T) {
	p := committedDepot(t)
	before := contentsOf(p, "custom")
	preview := p.Run("rename", "depot.crate:weight", "mass")
	if !strings.Contains(preview.Stderr, "custom/dock/__init__.py:8:") {
		t.Errorf("the SQL is not listed: %+v", preview)
	}
	p.Agent("plan-rename depot.crate:weight mass").Want("data.written = false", "data.changed_count = 3", "data.left.*.reason = [sql]",
		"data.migrations.0.to_version = 19.0.1.0.1", "data.not_searched has made in a database")
	p.Agent("rename depot.crate:weight mass").Want("success = false", "error_type = ConfirmationRequired")
	p.Agent("rename depot.crate:weight name --allow-mutation").Want("error_code = rename.refused", "error has already")
	wantRun(p, "rename res.partner:email mail --write", 1, "defined in base")
	wantRun(p, "rename depot store --write", 1, "an addon cannot be renamed")
	wantRun(p, "rename depot.crate:wieght mass", 1, "Did you mean `weight`")
	if !maps.Equal(contentsOf(p, "custom"), before) {
		t.Fatal("a file has changed")
	}

	wantRun(p, "rename depot.crate:weight mass --write", 0, "Renamed 3 places")
	p.Agent("review-change").Want("data.data = []", "data.not_covered has depot.crate:weight", "data.modules_to_update = [depot]")
	if undone := p.Exec(preview.Stdout, "git", "apply", "--reverse"); undone.Status != 0 || !maps.Equal(contentsOf(p, "custom"), before) {
		t.Errorf("the diff is not what was written: %+v", undone)
	}
}

func TestARenameThatCannotBeFinishedChangesNothing(t *testing.T) {
	p := committedDepot(t)
	p.Write("custom/depot/migrations", "A file where the folder should be.\n")
	before := contentsOf(p, "custom")
	wantRun(p, "rename depot.crate:weight mass --write", 1, "migrations")
	if !maps.Equal(contentsOf(p, "custom"), before) {
		t.Error("a file has changed")
	}
	drive.Must(t, os.Remove(p.Path("custom/depot/migrations")))
	p.Edit(depotViews, "</form>", "")
	wantRun(p, "rename depot.crate:weight mass --write", 1, "views.xml has the name, and does not parse")
}
