package faces_test

import (
	"strings"
	"testing"

	"oduit-ls/tests/internal/drive"
)

func TestEveryFaceGivesTheSameData(t *testing.T) {
	p := examples(t)
	arguments := object{"model": "library.book", "field": "rating", "module": "library_loan"}
	data := p.Agent("locate-field library.book rating --module library_loan").Want("data.availability = not_a_dependency").Get("data")
	script := p.Run("request", "oduit/locateField", `{"model":"library.book","field":"rating","module":"library_loan"}`)
	p.Envelope(script).Want("data = " + data.String())
	p.Editor().Operate("locateField", arguments).Want("data = " + data.String())
	p.MCP().Use("oduit_locate_field", arguments).Want("data.candidates = " + data.Get("candidates").String())
}

func TestExitStatus(t *testing.T) {
	p := examples(t)
	for words, want := range map[string]struct {
		status int
		claim  string
	}{
		"inspect-addon library":             {0, "data.module = library"},
		"inspect-addon nope":                {1, "error_code = module.not_found"},
		"inspect-addon":                     {2, "error has module"},
		"inspect-addon library extra":       {2, "error has extra"},
		"inspect-addon library --nope":      {2, "type = addon_inspection"},
		"inspect-addon library --max-items": {2, "error has max-items"},
		"list-addons --sort sideways":       {2, "error has alphabetical"},
		"inspect-adon library --full":       {2, "remediation has `inspect-addon`"},
		"context --env nope":                {1, "error_code = config.environment_missing"},
	} {
		output := p.Run(append([]string{"agent"}, strings.Fields(words)...)...)
		if p.Envelope(output).Want(want.claim); output.Status != want.status {
			t.Errorf("%s: exit status %d, want %d", words, output.Status, want.status)
		}
	}
}

func TestOutsideAProjectTheAnswerSaysSo(t *testing.T) {
	t.Parallel()
	p := drive.New(t, "")
	p.Agent("list-addons").Want("error_code = config.environment_missing")
	p.Editor().Operate("listAddons", nil).Want("error_code = config.environment_missing")
	p.MCP().Use("oduit_list_addons", nil).Want("error_code = config.environment_missing")
}

func TestRequestLinesMeetTheEditorsFilter(t *testing.T) {
	p := examples(t)
	output := p.Exec(`{"method":"oduit/inspectAddon","params":{"module":"library"}}`+"\r\n\r\n"+
		"not json\n"+
		`{"method":"textDocument/rename","params":{}}`+"\n"+
		`{"method":"oduit/listAddons"}`, p.Binary, "request", "-")
	lines := strings.Split(strings.TrimSpace(output.Stdout), "\n")
	p.Parse([]byte("["+strings.Join(lines, ",")+"]")).Want("*.success = [true null null true]", "*.error.code = [null -32700 -32601 null]")
	if output.Status != 1 {
		t.Errorf("exit status %d, want 1", output.Status)
	}
}
