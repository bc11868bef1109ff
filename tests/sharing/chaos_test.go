package sharing_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"oduit-ls/tests/internal/drive"
)

// asked is a request, and the line that a right answer names for the asker's text.
type asked struct {
	id, line int
	path     string // to that line in the response
}

type chaos struct {
	*drive.Project
	rightAnswers, errors atomic.Int32
}

type responder interface {
	Response(id int) drive.Doc
	Unread() []drive.Doc
	HangUp() int
}

// settle awaits each answer, then ends the client and looks for second ones.
func (c *chaos) settle(client responder, open []asked) {
	for _, request := range open {
		response := client.Response(request.id)
		if got := response.Get(request.path); got.Value != nil {
			got.Want(fmt.Sprint(". = ", request.line))
			c.rightAnswers.Add(1)
		} else if said := response.String(); strings.Contains(said, "-32800") || strings.Contains(said, "ODOOLS_CRASHED") {
			c.errors.Add(1)
		} else {
			c.T.Errorf("neither right, cancelled nor crashed: %s", said)
		}
	}
	client.HangUp()
	for _, message := range client.Unread() {
		if message.Get("method").Value == nil {
			c.T.Errorf("a second answer: %s", message)
		}
	}
}

func (c *chaos) edit(random *rand.Rand) {
	e := c.Editor()
	e.Open(animal)
	var open []asked
	blank := 0
	for range 40 {
		switch roll := random.IntN(40); {
		case roll == 0:
			e.Kill()
			return
		case roll < 10:
			blank = random.IntN(50)
			e.Type(animal, strings.Repeat("\n", blank)+animalText)
		case roll < 15 && open != nil:
			e.Notify("$/cancelRequest", object{"id": open[random.IntN(len(open))].id})
		case roll < 20:
			open = append(open, asked{e.Start("oduit/locateField", object{"model": "zoo.animal", "field": "age"}), 8 + blank, "result.data.candidates.0.line_hint"})
		default:
			open = append(open, asked{e.Start("textDocument/definition", e.At(animal, "self.a|ge")), 7 + blank, "result.0.targetSelectionRange.start.line"})
		}
	}
	c.settle(e, open)
}

func (c *chaos) inquire(random *rand.Rand) {
	agent := c.MCP()
	var open []asked
	for range 20 {
		if random.IntN(40) == 0 {
			agent.Kill()
			return
		}
		id := agent.Start("tools/call", object{"name": "odools_definition", "arguments": atAge})
		open = append(open, asked{id, 8, "result.structuredContent.locations.0.range.start.line"})
	}
	c.settle(agent, open)
}

func TestSixteenClientsWhileOdooLSIsKilled(t *testing.T) {
	const seed, clients, kills = 20, 16, 3
	c := &chaos{Project: withOdooLS(t, zoo)}
	observer := c.MCP()
	ask(observer, "odools_definition", atAge)
	before := c.Daemons().Get("0")

	var running sync.WaitGroup
	var calm atomic.Bool
	for i := range clients {
		running.Go(func() {
			random := rand.New(rand.NewPCG(seed, uint64(i)))
			for !calm.Load() {
				if i%4 == 0 {
					c.inquire(random)
				} else {
					c.edit(random)
				}
			}
		})
	}
	pids := []int{before.Get("pid").Int()}
	for range kills {
		soFar, pid := c.rightAnswers.Load(), 0
		drive.Eventually(t, "a new OdooLS has served", func() bool {
			status := observer.Use("odools_status", nil)
			pid = status.Get("pid").Int()
			return t.Failed() || status.Get("state").Value == "ready" && pid != pids[len(pids)-1] && c.rightAnswers.Load() > soFar+100
		})
		pids = append(pids, pid)
		drive.Kill(t, pid)
	}
	calm.Store(true)
	running.Wait()
	t.Logf("%d right answers, %d cancelled or lost in a crash", c.rightAnswers.Load(), c.errors.Load())

	ask(observer, "odools_definition", atAge).Want("locations.0.range.start.line = 8")
	var after drive.Doc
	drive.Eventually(t, "the daemon has no more goroutines than before", func() bool {
		after = c.Daemons().Get("0")
		return after.Get("goroutines").Int() <= before.Get("goroutines").Int()
	})
	if after.Get("pid").Int() != before.Get("pid").Int() {
		t.Logf("the daemon has died:\n%s", c.Run("daemon", "logs").Stdout)
	}
	after.Want("editors = 0", "agents = 1", "pid = "+before.Get("pid").String())
	observer.HangUp()
	c.Run("daemon", "stop")
	drive.AwaitGone(t, append(pids, after.Get("odools.pid").Int())...)
}
