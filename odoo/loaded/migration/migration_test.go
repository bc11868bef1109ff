package migration

import (
	"reflect"
	"testing"
)

func TestWhichScriptsRun(t *testing.T) {
	on18 := Update{Release: "18.0", Series: 18, From: "18.0.1.0", To: "18.0.1.10.0"}
	on16 := Update{Release: "16.0", Series: 16, From: "16.0.1.0", To: "16.0.1.10.0"}
	unchanged := Update{Release: "18.0", Series: 18, From: "18.0.1.0.0", To: "18.0.1.0"}
	for _, c := range []struct {
		update Update
		file   string
		want   Fate
	}{
		{on18, "migrations/18.0.1.2/pre-a.py", Runs},
		{on18, "upgrades/1.10/end-a.py", Runs},
		{on18, "migrations/1.0.1/post-a.py", Runs},
		{on18, "migrations/0.0.0/post-a.py", Runs},
		{on18, "migrations/18.0.1.0.0/pre-a.py", Passed},
		{on18, "migrations/17.0.9.0/pre-a.py", Passed},
		{on18, "migrations/18.0.1.11/pre-a.py", Ahead},
		{on18, "migrations/18.0.1.2/pre_a.py", Ignored},
		{on18, "migrations/18.0.1.2/Pre-a.py", Ignored},
		{on18, "migrations/v1.2/pre-a.py", Ignored},
		{on18, "migrations/pre-a.py", Ignored},
		{on16, "migrations/1.2/pre-a.py", Runs},
		{on16, "migrations/1.0.1/post-a.py", Passed},
		{unchanged, "migrations/0.0.0/post-a.py", Passed},
		{Update{Release: "15.0", Series: 15, From: "14.0.2.0", To: "15.0.2.0"}, "migrations/2.0/pre-a.py", Passed},
		{Update{Release: "14.0", Series: 14, From: "13.0.2.0", To: "14.0.2.0"}, "migrations/2.0/pre-a.py", Runs},
	} {
		if got, why := c.update.Judge(c.file); got != c.want {
			t.Errorf("%s in %+v: got %s (%s), want %s", c.file, c.update, got, why, c.want)
		}
	}
}

func TestRemovalsAreFoundInSQL(t *testing.T) {
	got := Removals(`
cr.execute("delete from sale_tag where x")
cr.execute('ALTER TABLE "shop_item" DROP COLUMN IF EXISTS code, DROP note')
cr.execute("ALTER TABLE shop_shelf RENAME a TO b; DROP TABLE IF EXISTS old_things")
`)
	// The word after the last DROP is no column of shop_shelf, which the caller finds out.
	want := []Removal{{"sale_tag", ""}, {"old_things", ""}, {"shop_item", "code"}, {"shop_item", "note"}, {"shop_shelf", "table"}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
