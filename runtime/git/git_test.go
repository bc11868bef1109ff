package git

import "testing"

func TestUndoGivesTheEarlierText(t *testing.T) {
	const header = "diff --git a/f b/f\n"
	for _, c := range []struct{ name, present, patch, earlier string }{
		{"unchanged", "a\nb\n", "", "a\nb\n"},
		{"removed at the top", "b\n", "@@ -1 +0,0 @@\n<\uFEFFa\n", "a\nb\n"},
		{"removed at the end", "a\r\n", "@@ -2 +1,0 @@\n<b\r\n", "a\r\nb\r\n"},
		{"two hunks", "a\nx\ny\nc\nz\n", "@@ -2 +2,2 @@\n<b\n>x\n>y\n@@ -3,0 +5 @@\n>z\n", "a\nb\nc\n"},
		{"new", "a\n", "new file mode 100644\n@@ -0,0 +1 @@\n>a\n", ""},
		{"deleted", "", "deleted file mode 100644\n@@ -1,2 +0,0 @@\n<a\n<b\n", "a\nb\n"},
		{"cut short since", "a\n", "@@ -7 +7 @@\n<g\n>x\n", "a\ng\n"},
	} {
		change := parsePatch("", header+c.patch)[0]
		if got := string(Undo([]byte(c.present), change.Hunks)); got != c.earlier {
			t.Errorf("%s: got %q, want %q", c.name, got, c.earlier)
		}
	}
}
