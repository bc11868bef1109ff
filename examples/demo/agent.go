package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// answer is the part of an envelope that the demo shows.
type answer struct {
	Remediation []string `json:"remediation"`
	Data        struct {
		Candidates []struct {
			Path   string `json:"path"`
			Line   int    `json:"line_hint"`
			Reason string `json:"reason"`
		} `json:"candidates"`
		Extensions []struct {
			Module string   `json:"module"`
			Fields []string `json:"added_fields"`
		} `json:"source_extensions"`
	} `json:"data"`
}

var questions = []struct{ inWords, tool, arguments string }{
	{"Who extends books?", "oduit_find_model_extensions", `{"model": "library.book"}`},
	{"Where does a book's shelf come from?", "oduit_locate_field", `{"model": "library.book", "field": "shelf"}`},
	{"May library_loan use a book's rating?", "oduit_locate_field", `{"model": "library.book", "field": "rating", "module": "library_loan"}`},
	{"And with a typing error?", "oduit_locate_model", `{"model": "libary.book"}`},
}

func (s stage) playAgent(ctx context.Context) error {
	s.say("\nAn agent, over MCP (oduit-ls mcp)")
	client := mcp.NewClient(&mcp.Implementation{Name: "demo", Version: "1"}, nil)
	session, err := client.Connect(ctx, &mcp.CommandTransport{Command: s.command(ctx, "mcp")}, nil)
	if err != nil {
		return err
	}
	defer session.Close()
	for _, question := range questions {
		s.say("\n  %s\n  %s %s", question.inWords, question.tool, question.arguments)
		result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: question.tool, Arguments: jsontext.Value(question.arguments)})
		if err != nil {
			return err
		}
		text := result.Content[0].(*mcp.TextContent).Text
		var got answer
		if result.IsError || json.Unmarshal([]byte(text), &got) != nil {
			return fmt.Errorf("%s failed: %s", question.tool, text)
		}
		if err := s.showAnswer(got); err != nil {
			return err
		}
	}
	return nil
}

func (s stage) showAnswer(got answer) (err error) {
	for _, extension := range got.Data.Extensions {
		s.say("    %s adds %s", extension.Module, strings.Join(extension.Fields, ", "))
	}
	for _, candidate := range got.Data.Candidates {
		err = errors.Join(err, s.show(candidate.Path, candidate.Line))
		s.say("    It %s.", candidate.Reason)
	}
	for _, step := range got.Remediation {
		s.say("    %s", step)
	}
	return err
}
