package runlog

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

const pasted = `Traceback (most recent call last):
  File "/usr/lib/python3/dist-packages/odoo/fields.py", line 7, in compute_value
    records._compute_field_value(self)
  File "/mnt/extra-addons/zoo/models.py", line 12, in _compute_age
    ages[record.kind]
KeyError: 'lion'
`

func TestAnErrorIsReadInEachFormThatPeoplePaste(t *testing.T) {
	logged := "2026-01-02 03:04:05,678 1 ERROR db odoo.http: Exception during request handling.\n" + pasted
	prefixed := func(prefix string) string {
		return prefix + strings.ReplaceAll(strings.TrimSpace(logged), "\n", "\n"+prefix)
	}
	quoted, _ := json.Marshal(pasted)
	for name, text := range map[string]string{
		"a traceback":          pasted,
		"only its end":         pasted[strings.Index(pasted, `  File "/mnt`):],
		"a log":                logged,
		"from Windows":         strings.ReplaceAll(logged, "\n", "\r\n"),
		"in colour":            strings.Replace(logged, "ERROR", "\x1b[1;31m\x1b[1;49mERROR\x1b[0m", 1),
		"from Compose":         prefixed("web-1  | "),
		"from journald":        prefixed("Jan 02 03:04:05 host odoo[71]: "),
		"the browser's dialog": "RPC_ERROR\nOdoo Server Error\n" + pasted + "\nThe above server error caused the following client error:\nRPC_ERROR: Odoo Server Error\n",
		"an answer of the API": fmt.Sprintf(`{"jsonrpc": "2.0", "error": {"code": 200, "data": {"debug": %s}}}`, quoted),
	} {
		events, _ := ParseText(text)
		if len(events) != 1 || len(events[0].Errors) != 1 {
			t.Errorf("%s: %+v", name, events)
			continue
		}
		raised := events[0].Errors[0]
		last := raised.Frames[len(raised.Frames)-1]
		if got := fmt.Sprintf("%s: %s at %s:%d", raised.Type, strings.TrimSpace(raised.Message), last.File, last.Line); got != "KeyError: 'lion' at /mnt/extra-addons/zoo/models.py:12" {
			t.Errorf("%s: %s", name, got)
		}
	}
	if events, _ := ParseText("2026-01-02 03:04:05,678 1 INFO db odoo.modules.loading: Modules loaded.\n"); events != nil {
		t.Errorf("a log without an error gives %+v", events)
	}
}

func TestAMissingFileIsBlamedOnTheAddonOfThatWholeName(t *testing.T) {
	reader, _ := exampleReader(t)
	for addon, want := range map[string]string{"library_loan": filepath.Join(reader.Project.Root, "library_loan", "__manifest__.py"), "old_library_loan": ""} {
		if got := reader.Problem(failure("No such file or directory: '/mnt/" + addon + "/views/library_loan_views.xml'")); got.File != want {
			t.Errorf("%s: got %q, want %q", addon, got.File, want)
		}
	}
}
