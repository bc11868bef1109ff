package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"oduit-ls/extensions/internal/live"
	"oduit-ls/extensions/op"
	"oduit-ls/odoo/runlog"
	"oduit-ls/odoo/support/lazyregexp"
)

// This file finds the access line or the record rule behind one of Odoo's refusals.

var (
	deniedOperation = lazyregexp.Compile(`[Oo]peration: (read|write|create|unlink)|have '(read|write|create|unlink)' access|allowed to (access|modify|create|delete) '`)
	deniedUser      = lazyregexp.Compile(`uid: (\d+)|User: (?:.*? \(id=)?(\d+)|Sorry, .*? \(id=(\d+)\)`)
	deniedRecord    = lazyregexp.Compile(`record ids: \[(\d+)|Records: .*?\(id=(\d+)|\([\w.]+: (\d+)`)
	operationOfVerb = map[string]string{"access": "read", "modify": "write", "delete": "unlink"}
)

func foundBy(pattern *lazyregexp.Regexp, message string) string {
	if match := pattern.FindStringSubmatch(message); match != nil {
		return strings.Join(match[1:], "")
	}
	return ""
}

// questionIn is what a refusal says was asked for. Its user and its id may be empty.
func questionIn(message, model string) AccessQuestion {
	verb := cmp.Or(foundBy(deniedOperation, message), "read")
	id, _ := strconv.ParseInt(foundBy(deniedRecord, message), 10, 32)
	return AccessQuestion{Model: model, User: foundBy(deniedUser, message), Operation: cmp.Or(operationOfVerb[verb], verb), ID: int(id)}
}

// causeOfDenial asks the database, and stands at the rule that has failed or at a line that grants the operation.
func causeOfDenial(db *live.DB, question AccessQuestion) (cause Fact, isKnown bool) {
	access, err := explainAccess(db, accessInput{AccessQuestion: question})
	if err != nil {
		return cause, false
	}
	cause = Fact{Kind: "access", Message: fmt.Sprintf("For %s on %s: %s", access.User, question.Model, access.Reason)}
	for _, line := range slices.Backward(access.Lines) {
		if line.Grants && access.DecidedBy == "access_line" {
			cause.Path, cause.Line = line.Path, line.Line
		}
	}
	for _, rule := range slices.Backward(access.Rules) {
		if rule.Applies && (rule.Matches != nil && !*rule.Matches || access.Allowed && question.ID == 0) {
			cause.Path, cause.Line = rule.Path, rule.Line
		}
	}
	return cause, true
}

// WithCauseOfDenial adds to the failure of a read which line or rule has refused it. The id is that of the record that
// was asked for, or 0. Other errors stay as they are.
func WithCauseOfDenial(db *live.DB, err error, user string, model string, id int) error {
	failure := op.AsFailure(err)
	if failure.Code != "runtime.access_denied" || !runlog.IsRefusal(failure.Message) {
		return err
	}
	question := questionIn(failure.Message, runlog.ModelIn(failure.Message))
	if question.User = user; question.ID == 0 && question.Model == model {
		question.ID = id
	}
	if cause, isKnown := causeOfDenial(db, question); isKnown {
		if cause.Path != "" {
			cause.Message += fmt.Sprintf(" See %s:%d.", cause.Path, cause.Line)
		}
		failure.Remediation = slices.Insert(failure.Remediation, 0, cause.Message)
	}
	return failure
}
