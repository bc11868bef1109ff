// Package stress_test puts the built program under load, past its limits, and through its own manual.
package stress_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

type object = drive.Object

const (
	seed, clients = 25, 16
	keeper        = "custom/zoo/keeper.py"
	keeperText    = `from odoo import fields, models


class Keeper(models.Model):
    _name = "zoo.keeper"

    animal_id = fields.Many2one("zoo.animal")

    def describe(self):
        return self.animal_id.age
`
	animalText = "from odoo import fields, models\nclass Animal(models.Model):\n    _name = 'zoo.animal'\n    age = fields.Integer()\n"
	ageLine    = 4
)

// soak changes a project in numbered generations: in each, the field age is one line lower,
// and a partner's colour one higher. So an answer tells which generation it is from.
type soak struct {
	*drive.Project
	cluster     *bed.Cluster
	database    string
	begun, done atomic.Int64
	random      *rand.Rand

	mu    sync.Mutex
	tally map[string]int
}

func (s *soak) count(what string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tally[what]++
}

func newSoak(t *testing.T) *soak {
	odoo := bed.Odoo(t)
	s := &soak{Project: drive.New(t, "").WithOdoo(odoo).WithOdooLS(bed.OdooLS(t).Path),
		cluster: bed.Postgres(t), random: rand.New(rand.NewPCG(seed, 0)), tally: map[string]int{}}
	s.database = s.cluster.OdooDatabase(t, odoo)
	s.Connect(odoo, s.cluster, s.database)
	s.Write("../branch/zoo/__manifest__.py", "{'name': 'Zoo', 'version': '19.0.1.0', 'depends': ['base']}")
	s.Write("../branch/zoo/__init__.py", "from . import animal, keeper\n")
	s.Write("../branch/zoo/keeper.py", keeperText)
	s.Git("init", "../branch")
	s.Git("init", "custom")
	s.advance(s.switchBranch)
	return s
}

func (s *soak) advance(change func(animal string)) {
	generation := s.begun.Add(1)
	change(strings.Repeat("\n", int(generation)) + animalText)
	s.cluster.Query(s.T, s.database, fmt.Sprintf("UPDATE res_partner SET color = %d WHERE id = 1", generation))
	s.done.Store(generation)
}

func (s *soak) save(animal string) {
	s.Write("custom/zoo/animal.py", animal)
	s.count("saves")
}

// switchBranch changes more files at once than OdooLS would notice by itself.
func (s *soak) switchBranch(animal string) {
	s.Write("../branch/zoo/animal.py", animal)
	for i := range 20 {
		s.Write(fmt.Sprintf("../branch/zoo/other%d.py", i), fmt.Sprintln("GENERATION =", s.begun.Load()))
	}
	s.Git("-C", "../branch", "add", ".")
	s.Git("-C", "../branch", "commit", "--message", "Next")
	s.Git("-C", "custom", "fetch", "--no-auto-gc", s.Path("../branch"), "HEAD")
	s.Git("-C", "custom", "checkout", "--force", "--detach", "FETCH_HEAD")
	s.count("branch switches")
}

var victims = []string{"OdooLS", "the worker", "PostgreSQL", "the daemon"}

func (s *soak) kill(victim string) {
	if victim == "PostgreSQL" {
		s.cluster.Crash(s.T)
		s.cluster.Start(s.T)
	} else {
		path := map[string]string{"OdooLS": "0.odools.pid", "the worker": "0.registry_pids.0", "the daemon": "0.pid"}[victim]
		pid := s.Daemons().Get(path).Int()
		if pid == 0 {
			return
		}
		drive.Kill(s.T, pid)
	}
	s.count("killed " + victim)
}

// storm has the clients ask while files change and each victim is killed, at least once.
func (s *soak) storm(length time.Duration, victims []string) {
	var running sync.WaitGroup
	var calm atomic.Bool
	defer running.Wait()
	defer calm.Store(true)
	for i := range clients {
		random := rand.New(rand.NewPCG(seed, s.random.Uint64()))
		visit := []func(*rand.Rand){s.editor, s.agent, s.editor, s.script}[i%4]
		running.Go(func() {
			for !calm.Load() {
				visit(random)
			}
		})
	}
	// OdooLS is given up after five faults in three minutes, and would then serve no one.
	pause := min(length/time.Duration(len(victims)), 15*time.Second)
	for end := time.Now().Add(length); time.Now().Before(end) && !s.T.Failed(); {
		for _, next := range s.random.Perm(len(victims)) {
			for due := time.Now().Add(pause/2 + time.Duration(s.random.Int64N(int64(pause)))); time.Now().Before(due); time.Sleep(300 * time.Millisecond) {
				if s.random.IntN(10) == 0 {
					s.advance(s.switchBranch)
				} else {
					s.advance(s.save)
				}
			}
			s.kill(victims[next])
		}
	}
}

type footprint struct{ pid, kilobytes, descriptors, goroutines int }

// recovered waits until every kind of question has a right answer again.
func (s *soak) recovered() {
	agent := s.MCP()
	defer agent.HangUp()
	for _, q := range agentQuestions {
		drive.Eventually(s.T, q.name+" is answered again", func() bool {
			return s.judge(q, s.done.Load(), agent.Call("tools/call", q.params)) || s.T.Failed()
		})
	}
}

func (s *soak) footprint() footprint {
	daemon := s.Daemons().Get("0")
	measured := footprint{pid: daemon.Get("pid").Int(), goroutines: daemon.Get("goroutines").Int()}
	_, resident, _ := strings.Cut(s.Read(fmt.Sprintf("/proc/%d/status", measured.pid)), "VmRSS:")
	_, err := fmt.Sscan(resident, &measured.kilobytes)
	drive.Must(s.T, err)
	descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", measured.pid))
	measured.descriptors = len(descriptors)
	return measured
}

func TestSoak(t *testing.T) {
	t.Parallel()
	length, err := time.ParseDuration(cmp.Or(os.Getenv("ODUIT_LS_TEST_SOAK"), "18s"))
	drive.Must(t, err)
	s := newSoak(t)
	s.recovered()
	s.storm(length/3, victims)
	// From here the daemon is spared, since a new one would hide a leak.
	var footprints []footprint
	for range 2 {
		s.recovered()
		s.storm(length/3, victims[:3])
		s.recovered()
		time.Sleep(3 * time.Second) // idle database connections close
		footprints = append(footprints, s.footprint())
	}
	before, after := footprints[0], footprints[1]
	t.Logf("the daemon after two thirds: %+v; at the end: %+v\n%v", before, after, s.tally)
	if after.pid != before.pid || after.kilobytes > before.kilobytes*3/2 {
		t.Errorf("the daemon has died or grown:\n%s", s.Run("daemon", "logs").Stdout)
	}
	drive.Eventually(t, "the daemon has no more descriptors and goroutines than before", func() bool {
		now := s.footprint()
		return now.descriptors <= before.descriptors && now.goroutines <= before.goroutines
	})
}
