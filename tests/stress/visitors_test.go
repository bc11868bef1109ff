package stress_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"time"

	"oduit-ls/tests/internal/drive"
)

// question has an answer at path that is the generation plus offset.
type question struct {
	name   string
	params object
	path   string
	offset int
}

var (
	age            = object{"model": "zoo.animal", "field": "age"}
	agentQuestions = []question{
		{"the index", object{"name": "oduit_locate_field", "arguments": age}, "result.structuredContent.data.candidates.0.line_hint", ageLine},
		{"OdooLS", object{"name": "odools_definition", "arguments": object{"path": keeper, "symbol": "animal_id.age"}}, "result.structuredContent.locations.0.range.start.line", ageLine},
		{"the registry", object{"name": "oduit_run", "arguments": object{"operation": "read-record", "arguments": object{"model": "res.partner", "record_id": 1, "fields": "color"}}}, "result.structuredContent.data.record.color", 0},
	}
	// excuse is what a client may be told when a part that it needs has just been killed.
	excuse = regexp.MustCompile(`ODOOLS_(CRASHED|INDEXING)|runtime\.database_unreachable|backend (was replaced|ended before it answered)`)
)

// judge reports whether the answer is right. One that is neither right nor excused fails the test.
func (s *soak) judge(q question, doneWhenAsked int64, response drive.Doc) bool {
	begun := s.begun.Load()
	if answer := response.Get(q.path); answer.Value != nil {
		if generation := int64(answer.Int() - q.offset); generation < doneWhenAsked || generation > begun {
			s.T.Errorf("%s answered from generation %d, when %d was done and %d begun", q.name, generation, doneWhenAsked, begun)
		}
		s.count("right, from " + q.name)
		return true
	}
	if said := excuse.FindString(response.String()); said != "" {
		s.count(said)
	} else if begun > doneWhenAsked && !strings.Contains(response.String(), `"error"`) {
		s.count("asked while the file was being written")
	} else {
		s.T.Errorf("%s gave no answer and no cause: %.900s", q.name, response)
	}
	return false
}

type visitor interface {
	Start(method string, params any) int
	Response(id int) drive.Doc
	Unread() []drive.Doc
	HangUp() int
}

func (s *soak) leave(client visitor) {
	client.HangUp()
	for _, message := range client.Unread() {
		if message.Get("method").Value == nil {
			s.T.Errorf("a second answer: %s", message)
		}
	}
}

func think(random *rand.Rand) { time.Sleep(time.Duration(random.IntN(200)) * time.Millisecond) }

func (s *soak) editor(random *rand.Rand) {
	e := s.Editor()
	defer s.leave(e)
	e.Open(keeper)
	for range 1 + random.IntN(20) {
		blank := random.IntN(50)
		e.Type(keeper, strings.Repeat("\n", blank)+keeperText)
		done := s.done.Load()
		disk, own := e.Start("textDocument/definition", e.At(keeper, "animal_id.a|ge")), e.Start("oduit/locateField", object{"model": "zoo.keeper", "field": "animal_id"})
		s.judge(question{name: "OdooLS", path: "result.0.targetSelectionRange.start.line", offset: ageLine - 1}, done, e.Response(disk))
		if response := e.Response(own); !excuse.MatchString(response.Get("error").String()) {
			response.Want(fmt.Sprint("result.data.candidates.0.line_hint = ", 7+blank))
			s.count("right, from unsaved text")
		}
		think(random)
	}
}

func (s *soak) agent(random *rand.Rand) {
	m := s.MCP()
	defer s.leave(m)
	for range 1 + random.IntN(20) {
		q := agentQuestions[random.IntN(len(agentQuestions))]
		s.judge(q, s.done.Load(), m.Call("tools/call", q.params))
		think(random)
	}
}

func (s *soak) script(random *rand.Rand) {
	s.judge(question{name: "the index", path: "data.candidates.0.line_hint", offset: ageLine}, s.done.Load(), s.Agent("locate-field zoo.animal age"))
	think(random)
}
