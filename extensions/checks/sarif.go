package checks

import (
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"oduit-ls/odoo/check"
	"oduit-ls/odoo/check/rules"
	"oduit-ls/runtime/buildinfo"
)

type sarifLog struct {
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver sarifDriver `json:"driver"`
	} `json:"tool"`
	Invocations []sarifInvocation `json:"invocations"`
	ColumnKind  string            `json:"columnKind"`
	Results     []sarifResult     `json:"results"`
}

type sarifDriver struct {
	Name    string      `json:"name"`
	Version string      `json:"version"`
	Rules   []sarifRule `json:"rules"`
}

type sarifRule struct {
	ID       string       `json:"id"`
	Short    sarifMessage `json:"shortDescription,omitzero"`
	Full     sarifMessage `json:"fullDescription,omitzero"`
	Help     sarifMessage `json:"help,omitzero"`
	Defaults struct {
		Level string `json:"level"`
	} `json:"defaultConfiguration,omitzero"`
}

type sarifMessage struct {
	Text     string `json:"text"`
	Markdown string `json:"markdown,omitzero"`
}

type sarifInvocation struct {
	Successful bool          `json:"executionSuccessful"`
	Notices    []sarifNotice `json:"toolExecutionNotifications"`
}

// sarifNotice tells of the run itself, here of what it did not cover.
type sarifNotice struct {
	Kind    sarifRule    `json:"descriptor"`
	Level   string       `json:"level"`
	Message sarifMessage `json:"message"`
}

type sarifResult struct {
	Rule      string           `json:"ruleId"`
	Level     string           `json:"level"`
	Message   sarifMessage     `json:"message"`
	Locations [1]sarifLocation `json:"locations"`
	Fixes     []sarifFix       `json:"fixes,omitzero"`
}

type sarifLocation struct {
	Physical struct {
		Artifact sarifArtifact `json:"artifactLocation"`
		Region   sarifRegion   `json:"region"`
	} `json:"physicalLocation"`
}

type sarifArtifact struct {
	URI string `json:"uri"`
}

type sarifRegion struct {
	Line      int `json:"startLine"`
	Column    int `json:"startColumn,omitzero"`
	EndLine   int `json:"endLine,omitzero"`
	EndColumn int `json:"endColumn,omitzero"`
}

type sarifFix struct {
	Description sarifMessage  `json:"description"`
	Changes     []sarifChange `json:"artifactChanges"`
	Properties  struct {
		Safe bool `json:"safe"`
	} `json:"properties"`
}

type sarifChange struct {
	Artifact     sarifArtifact      `json:"artifactLocation"`
	Replacements []sarifReplacement `json:"replacements"`
}

type sarifReplacement struct {
	Deleted  sarifRegion `json:"deletedRegion"`
	Inserted struct {
		Text string `json:"text"`
	} `json:"insertedContent"`
}

// In a SARIF message, square brackets make a link and braces a placeholder.
var (
	sarifText     = strings.NewReplacer("[", `\[`, "]", `\]`, "{", "{{", "}", "}}")
	sarifMarkdown = strings.NewReplacer("{", "{{", "}", "}}")
)

func sarifSentence(sentence string) sarifMessage {
	return sarifMessage{Text: sarifText.Replace(sentence)}
}

// PrintSARIF writes the report as SARIF 2.1.0, with paths relative to dir.
func (r *Report) PrintSARIF(out io.Writer, dir string) error {
	run := sarifRun{ColumnKind: "unicodeCodePoints"}
	run.Tool.Driver = sarifDriver{Name: buildinfo.Name, Version: buildinfo.Version}
	undescribed := map[string]*check.Rule{}
	for _, rule := range rules.All() {
		undescribed[rule.Code] = rule
	}
	for _, problem := range r.Problems {
		if rule := undescribed[problem.Code]; rule != nil {
			run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRuleOf(DescribeRule(rule)))
			delete(undescribed, problem.Code)
		}
		run.Results = append(run.Results, sarifResultOf(problem, dir))
	}
	invocation := sarifInvocation{Successful: true}
	for _, gap := range r.NotCovered {
		message := sarifSentence("Not covered: " + gap.Sentence(dir))
		invocation.Notices = append(invocation.Notices, sarifNotice{sarifRule{ID: gap.Code}, "note", message})
	}
	run.Invocations = []sarifInvocation{invocation}
	return PrintJSON(out, sarifLog{Version: "2.1.0", Runs: []sarifRun{run}})
}

// PrintJSON writes an answer as indented JSON.
func PrintJSON(out io.Writer, answer any) error {
	encoder := jsontext.NewEncoder(out, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	return json.MarshalEncode(encoder, answer)
}

func sarifRuleOf(described RuleDescription) sarifRule {
	rule := sarifRule{ID: described.Code, Short: sarifSentence(described.Summary)}
	rule.Full = sarifSentence(described.Explanation)
	rule.Help = sarifSentence(described.Markdown())
	rule.Help.Markdown = sarifMarkdown.Replace(described.Markdown())
	rule.Defaults.Level = described.Severity
	return rule
}

func sarifResultOf(problem Problem, dir string) sarifResult {
	result := sarifResult{
		Rule: problem.Code, Level: problem.Severity,
		Message: sarifSentence(problem.Message + ". " + problem.Advice(dir)),
	}
	place := &result.Locations[0].Physical
	place.Artifact = sarifArtifactOf(problem.Path, dir)
	place.Region = sarifRegion{problem.Line, problem.Column, problem.EndLine, problem.EndColumn}
	for _, fix := range problem.Fixes {
		// SARIF has no words for a new file, or for another encoding.
		if !slices.ContainsFunc(fix.Edits, func(edit Edit) bool { return edit.Create || edit.SaveAsUTF8 }) {
			result.Fixes = append(result.Fixes, sarifFixOf(fix, dir))
		}
	}
	return result
}

func sarifFixOf(fix Fix, dir string) sarifFix {
	converted := sarifFix{Description: sarifSentence(fix.Title)}
	converted.Properties.Safe = fix.Safe
	for _, edit := range fix.Edits {
		artifact := sarifArtifactOf(edit.Path, dir)
		at := slices.IndexFunc(converted.Changes, func(change sarifChange) bool { return change.Artifact == artifact })
		if at < 0 {
			at = len(converted.Changes)
			converted.Changes = append(converted.Changes, sarifChange{Artifact: artifact})
		}
		replacement := sarifReplacement{Deleted: sarifRegion{edit.Line, edit.Column, edit.EndLine, edit.EndColumn}}
		replacement.Inserted.Text = edit.NewText
		converted.Changes[at].Replacements = append(converted.Changes[at].Replacements, replacement)
	}
	return converted
}

func sarifArtifactOf(path, dir string) sarifArtifact {
	path = RelativeTo(dir, path)
	address := url.URL{Path: filepath.ToSlash(path)}
	if filepath.IsAbs(path) {
		address.Scheme = "file"
	}
	return sarifArtifact{URI: address.String()}
}
