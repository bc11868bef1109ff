package sharing_test

import (
	"fmt"
	"strings"
	"testing"

	"oduit-ls/tests/internal/drive"
)

func shell(p *drive.Project, script string) {
	p.T.Helper()
	if output := p.Exec("", "/bin/sh", "-ec", script); output.Status != 0 {
		p.T.Fatalf("%s: %s", script, output.Stderr)
	}
}

func TestAQuestionAfterAFolderIsReplacedSeesTheNewFiles(t *testing.T) {
	t.Parallel()
	archive := drive.TinyOdoo + strings.ReplaceAll(zoo, "custom/", "work/repo/custom/") +
		"-- .oduit.toml --\n[odoo_params]\naddons_path = 'current/custom'\n"
	p := drive.New(t, archive).WithStandIn().Link("current", "work/repo")
	agent, editor := p.MCP(), p.Editor()
	blank := 0
	// Each text has the same size and time, so only its place tells it from the last.
	wantNewTextSeen := func() {
		t.Helper()
		p.Write("current/"+animal, strings.Repeat("\n", blank)+animalText+strings.Repeat("\n", 9-blank))
		shell(p, "touch -t 202001010000 current/"+animal)
		line := fmt.Sprint(8 + blank)
		ask(agent, "odools_definition", object{"path": "current/" + animal, "symbol": "self.age"}).
			Want("source = odools", "locations.0.range.start.line = "+line)
		p.Agent("locate-field zoo.animal age").Want("data.candidates.0.line_hint = " + line)
		blank++
	}
	wantNewTextSeen()
	for _, script := range []string{
		"mv work/repo work/old; cp -R work/old work/repo",
		"true", // the new folder is watched
		"mv work old; cp -R old work",
		`mv "$PWD" "$PWD.old"; cp -R "$PWD.old" "$PWD"`,
		"cp -R work/repo work/next; rm current; ln -s work/next current",
	} {
		shell(p, script)
		wantNewTextSeen()
	}

	// A question comes while the folder is away.
	shell(p, "mv work/next work/away")
	agent.Use("oduit_locate_field", object{"model": "zoo.animal", "field": "age"}).Want("data lacks line_hint")
	shell(p, "cp -R work/away work/next")
	wantNewTextSeen()

	shell(p, "mv odoo work/odoo; cp -R work/odoo odoo")
	p.Write("odoo/odoo/addons/fresh/__manifest__.py", "{'name': 'Fresh'}")
	agent.Use("oduit_inspect_addon", object{"module": "fresh"}).Want("success = true")

	// Unsaved text stays with the editor's path, not with the file that the path used to lead to.
	editor.Open("current/" + animal)
	editor.Type("current/"+animal, strings.Repeat("\n", 20)+animalText)
	age := object{"model": "zoo.animal", "field": "age"}
	editor.Operate("locateField", age).Want("data.candidates.0.line_hint = 28")
	shell(p, "rm current; ln -s work/repo current")
	editor.Operate("locateField", age).Want("data.candidates.0.line_hint = 28")
}

func TestAClientSeesAConfigurationWhoseFolderIsReplaced(t *testing.T) {
	p := withStandIn(t)
	p.Write("one/env.toml", "db_name = 'one'")
	p.Write("two/env.toml", "db_name = 'two'")
	shell(p, "touch -t 202001010000 one/env.toml two/env.toml; mkdir deploy; mv one deploy/conf; mv two deploy/next")
	agent := p.MCP("--env", "deploy/conf/env.toml")
	agent.Use("oduit_context", nil).Want("data.database.db_name = one")
	shell(p, "cd deploy; mv conf old; mv next conf")
	agent.Use("oduit_context", nil).Want("data.database.db_name = two")
}
