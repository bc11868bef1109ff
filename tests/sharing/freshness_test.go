package sharing_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"oduit-ls/runtime/odools"
	"oduit-ls/tests/internal/drive"
)

// wantAgeAt asks both OdooLS and the index.
func wantAgeAt(agent *drive.MCP, line int) {
	agent.T.Helper()
	ask(agent, "odools_definition", atAge).Want("source = odools", fmt.Sprint("locations.0.range.start.line = ", line))
	agent.Use("oduit_locate_field", object{"model": "zoo.animal", "field": "age"}).Want(fmt.Sprint("data.candidates.0.line_hint = ", line))
}

func TestAQuestionStraightAfterAWriteSeesIt(t *testing.T) {
	for name, settings := range map[string]string{"watched": "", "polled": "-- .oduit.toml --\n[oduit_ls]\npoll = true\n"} {
		t.Run(name, func(t *testing.T) {
			p := withOdooLS(t, zoo+settings)
			agent := p.MCP()
			for blank := range 15 {
				// Each text has the same size, so only its content tells it from the last.
				p.Write(animal, strings.Repeat("\n", blank)+animalText+strings.Repeat("\n", 15-blank))
				wantAgeAt(agent, 8+blank)
			}
			p.Unpack(strings.NewReplacer("zoo", "farm", "age", "weight").Replace(zoo))
			p.Agent("locate-field farm.animal weight").Want("data.exists = true")
			ask(agent, "odools_definition", object{"path": "custom/farm/animal.py", "symbol": "self.weight"}).Want("source = odools", "locations.0.range.start.line = 8")
			drive.Must(t, os.RemoveAll(p.Path("custom/farm")))
			p.Agent("locate-field farm.animal weight").Want("data.exists = false")
		})
	}
}

func TestAnAnswerThatASaveOvertookIsAskedAgain(t *testing.T) {
	p := withStandIn(t)
	p.Setenv("STANDIN_HOLD_METHOD=textDocument/definition", "STANDIN_HOLD_UNTIL="+p.Flag("go"))
	p.Write(animal, strings.Repeat("\n", 50)+animalText)
	agent := p.MCP()
	id := agent.Start("tools/call", object{"name": "odools_definition", "arguments": object{"path": animal, "symbol": "self.age"}})
	p.AwaitReceived("textDocument/definition", 1)
	p.Write(animal, animalText)
	p.Write(p.Flag("go"), "")
	agent.Response(id).Want("result.structuredContent.locations.0.range.start.line = 8")
}

func TestAQuestionAfterABranchSwitchSeesThatBranch(t *testing.T) {
	// OdooLS goes stale at the eleventh file; past MaxReplayed it is restarted.
	for _, files := range []int{20, odools.MaxReplayed + 10} {
		t.Run(fmt.Sprint(files), func(t *testing.T) {
			p := withOdooLS(t, zoo)
			commit := func(branch string, blank int) {
				imports := "from . import animal\n"
				for i := range files {
					p.Write(fmt.Sprintf("custom/zoo/m%d.py", i), fmt.Sprintf("%s = %d\n", branch, i))
					imports += fmt.Sprintf("from . import m%d\n", i)
				}
				p.Write("custom/zoo/__init__.py", imports)
				p.Write(animal, strings.Repeat("\n", blank)+animalText)
				p.Git("checkout", "-b", branch)
				p.Git("add", "custom")
				p.Git("commit", "-m", branch)
			}
			p.Git("init")
			commit("one", 0)
			commit("two", 3)
			agent := p.MCP()
			wantAgeAt(agent, 11)
			p.Git("checkout", "one")
			wantAgeAt(agent, 8)
			p.Git("checkout", "two")
			wantAgeAt(agent, 11)
		})
	}
}

func TestManyFilesNeedFewDescriptors(t *testing.T) {
	p := withStandIn(t)
	for i := range 20_000 {
		p.Write(fmt.Sprintf("custom/zoo/many/d%d/f%d.js", i/10, i), "")
	}
	limited := p.MCPServer("sh", "-c", `ulimit -n 256 && exec "$0" mcp`, p.Binary)
	wantAgeAt(limited, 8)
	p.Write(animal, "\n"+animalText)
	wantAgeAt(limited, 9)
	limited.Use("odools_status", nil).Want("watcherState = watching")
	if open, err := os.ReadDir(fmt.Sprintf("/proc/%d/fd", p.Daemons().Get("0.pid").Int())); err == nil && len(open) > 40 {
		t.Errorf("the daemon holds %d descriptors", len(open))
	}
}
