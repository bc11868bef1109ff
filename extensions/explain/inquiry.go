package explain

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"oduit-ls/extensions/checks"
	"oduit-ls/extensions/internal/drift"
	"oduit-ls/extensions/internal/live"
	"oduit-ls/extensions/internal/lookup"
	"oduit-ls/extensions/op"
	"oduit-ls/odoo/check"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/project/graph"
	"oduit-ls/odoo/runlog"
	"oduit-ls/odoo/support/lazyregexp"
)

// inquiry joins an error with what the source, check and the database say.
type inquiry struct {
	*lookup.Source
	ctx    context.Context
	reader runlog.Reader
	// named holds the words of all the errors in the log, and the addon that it last says Odoo was loading.
	named map[string]bool
	// db is nil without a database.
	db        *live.DB
	installed graph.Set
	checked   map[string][]checks.Problem
}

func (q *inquiry) explain(event runlog.Event) Explained {
	changed := q.reader.Realign(event.Errors)
	e := Explained{Problem: q.reader.Problem(event)}
	whole := event.Message
	for _, raised := range event.Errors {
		whole += "\n" + raised.Type + ": " + raised.Message
	}
	e.Message, e.Traceback, e.Model = q.Shorten(e.Message, 16), "", cmp.Or(e.Model, runlog.ModelIn(whole))
	for _, path := range changed {
		e.Facts = append(e.Facts, Fact{Kind: "changed", Message: "This file is not the one that has run, so its lines may be off.", Path: path})
	}
	if model, field := q.reader.ComputedAt(q.reader.OwnFrame(event.Errors)); field != "" && (field != e.Field || model != e.Model) {
		e.Facts = append(e.Facts, Fact{Kind: "definition", Message: "The line computes " + field + " of " + model + ".", Path: e.File, Line: e.Line})
	}
	if runlog.IsRefusal(whole) {
		q.joinAccess(&e, whole, q.reader.OwnFrame(event.Errors))
	} else {
		q.joinCheck(&e, event, whole)
		q.joinDefinition(&e, whole)
	}
	if addon := q.AddonOf(e.File); addon != nil && q.db != nil && q.installed[addon.Name] {
		drift.WarnIfBehind(q.db, q.Graph().Closure(addon.Name))
	}
	e.Located = q.reader.IsOwn(e.File)
	return e
}

func (q *inquiry) joinAccess(e *Explained, message string, own runlog.Frame) {
	question := questionIn(message, e.Model)
	if q.db != nil && question.User != "" {
		if cause, isKnown := causeOfDenial(q.db, question); isKnown {
			if e.Facts = append(e.Facts, cause); own.File == "" {
				e.File, e.Line = cause.Path, cause.Line
			}
			return
		}
	}
	e.Remedy = fmt.Sprintf("Which line or rule has denied it is not known without the user and their database. "+
		"explain-access tells for the model %s and the operation %s.", cmp.Or(e.Model, "in question"), question.Operation)
}

var (
	lacksStorage = lazyregexp.Compile(`(?:column|relation) \S+ (?:of relation \S+ )?does not exist`)
	lacksRecord  = lazyregexp.Compile(`External ID not found in the system: (\w+\.[\w.-]+)`)
	lacksName    = lazyregexp.Compile(`Invalid field|Unknown field|has no attribute|does not exist|is undefined|KeyError: '\w+\.`)
)

// joinDefinition says who defines what the error names.
func (q *inquiry) joinDefinition(e *Explained, message string) {
	name, addon, place := e.Model, "", runlog.Frame{}
	if id := foundBy(lacksRecord, message); id != "" {
		name = id
		if records := scope.Of(q.Snapshot, nil).Records(id, nil); len(records) > 0 {
			addon, place = records[0].Addon, runlog.Frame{File: records[0].Path, Line: records[0].Line}
		}
	} else if e.Field != "" {
		name = e.Field + " of " + e.Model
		addon, place = q.definitionOf(e.Model, e.Field)
	} else if declared := q.Registry().Declarations(e.Model); len(declared) > 0 {
		addon, place = declared[0].Addon, runlog.Frame{File: declared[0].Path, Line: declared[0].Lines.First}
	}
	isLacking := lacksName.MatchString(message) || lacksRecord.MatchString(message)
	switch {
	case addon == "" && isLacking && strings.TrimSuffix(name, " of ") != "" && !strings.HasSuffix(name, " of "):
		e.Facts = append(e.Facts, Fact{Kind: "definition", Message: "No addon of this project defines " + name + "."})
	case addon != "" && (isLacking || e.Field != ""):
		e.Facts = append(e.Facts, Fact{Kind: "definition", Message: addon + " defines " + name + ".", Path: place.File, Line: place.Line})
	}
	if addon == "" || !isLacking || e.Remedy != "" {
		return
	}
	switch user := q.AddonOf(e.File); {
	case user != nil && !q.Graph().Closure(user.Name)[addon]:
		e.Remedy = fmt.Sprintf("%s does not depend on %s. Add it to depends.", user.Name, addon)
	case q.db != nil && !q.installed[addon]:
		e.Remedy = fmt.Sprintf("%s is not installed in %s. Install it.", addon, q.db.Name)
	case lacksStorage.MatchString(message) || lacksRecord.MatchString(message):
		e.Remedy = "The source has it, and the database does not. Update " + addon + " there."
		e.Facts = append(e.Facts, Fact{Kind: "update", Message: addon + " needs an update."})
	default:
		e.Remedy = "The source has it, and the Odoo that ran did not. Restart that, and update " + addon + "."
	}
	if e.File == "" {
		e.File, e.Line = place.File, place.Line
	}
}

// definitionOf finds a field or a method.
func (q *inquiry) definitionOf(model, name string) (addon string, place runlog.Frame) {
	for _, part := range slices.Backward(q.Registry().Parts(model)) {
		if field := part.Class.Field(name); field != nil {
			return part.Class.Addon, runlog.Frame{File: field.Path, Line: field.Lines.First}
		}
		for _, method := range part.Class.Methods {
			if method.Name == name {
				return part.Class.Addon, runlog.Frame{File: part.Class.Path, Line: method.Lines.First}
			}
		}
	}
	return "", place
}

// maxSuspects bounds the addons that are checked for an error. If it names none, they are those that have changed last.
const maxSuspects = 10

// suspects are the user's own addons that an error may come from.
func (q *inquiry) suspects(e *Explained, event runlog.Event, whole string) (names []string) {
	if q.reader.IsOwn(e.File) {
		return []string{q.AddonOf(e.File).Name}
	}
	own, words := q.OwnAddons(), wordsIn(whole)
	for _, addon := range own {
		if words[addon.Name] || q.named[addon.Name] && isOfLoading(event) {
			names = append(names, addon.Name)
		}
	}
	if len(names) == 0 && isOfLoading(event) {
		changed := map[string]time.Time{}
		for _, addon := range own {
			names, changed[addon.Name] = append(names, addon.Name), q.lastChangeOf(addon)
		}
		slices.SortStableFunc(names, func(a, b string) int { return changed[b].Compare(changed[a]) })
	}
	return names[:min(len(names), maxSuspects)]
}

func (q *inquiry) lastChangeOf(addon *index.Addon) (last time.Time) {
	paths := append([]string{addon.ManifestPath}, q.Code(addon).Files...)
	for _, file := range addon.Data().Files {
		paths = append(paths, file.Path)
	}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.ModTime().After(last) {
			last = info.ModTime()
		}
	}
	return last
}

func isOfLoading(event runlog.Event) bool {
	return strings.HasPrefix(event.Name, "odoo.modules") || strings.Contains(filepath.ToSlash(event.Traceback), "odoo/modules/")
}

var word = lazyregexp.Compile(`[A-Za-z_]\w*(?:\.\w+)*`)

// wordsIn holds each dotted name of a text, and each of its parts.
func wordsIn(content string) map[string]bool {
	words := map[string]bool{}
	for _, dotted := range word.FindAllString(content, -1) {
		words[dotted] = true
		for part := range strings.SplitSeq(dotted, ".") {
			words[part] = true
		}
	}
	return words
}

// joinCheck moves an error to its cause, if check finds one that fits it. Check knows the line that was mistyped, where
// Odoo knows only the record or the import that has stumbled over it.
func (q *inquiry) joinCheck(e *Explained, event runlog.Event, whole string) {
	var cause *checks.Problem
	best, words := 0, wordsIn(whole)
	for _, addon := range q.suspects(e, event, whole) {
		for _, problem := range q.errorsOf(addon) {
			score := fit(e, problem, words)
			if isOfLoading(event) && problem.Stops == check.StopsInstall {
				score += 2
			} else if score < 3 {
				continue
			}
			if score > best {
				best, cause = score, &problem
			}
		}
	}
	if cause == nil {
		return
	}
	e.Facts = append(e.Facts, Fact{Kind: "check", Message: cause.Code + ": " + cause.Message, Path: cause.Path, Line: cause.Line})
	if isGuess := best <= 2; isGuess && q.reader.OwnFrame(event.Errors).File != "" && e.XMLID == "" {
		return // The log has a line of its own, and nothing ties the two together.
	}
	if q.reader.IsOwn(e.File) && (e.File != cause.Path || e.Line != cause.Line) {
		e.RaisedAt = runlog.Frame{File: e.File, Line: e.Line}
	}
	e.File, e.Line, e.Remedy = cause.Path, cause.Line, cause.Remedy
}

// fit says how much a problem of check has in common with an error.
func fit(e *Explained, problem checks.Problem, words map[string]bool) (score int) {
	for _, echo := range append([]checks.Echo{{Path: problem.Path, Line: problem.Line, Message: problem.Message}}, problem.Echoes...) {
		own := 0
		if echo.Path == e.File && echo.Line == e.Line {
			own = 3
		} else if echo.Path == e.File {
			own = 1
		}
		for name := range wordsIn(echo.Message) {
			if words[name] && (strings.Contains(name, "_") && !strings.Contains(name, ".") || name == e.Field) {
				own += 2
				break
			}
		}
		score = max(score, own)
	}
	return score
}

func (q *inquiry) errorsOf(addon string) []checks.Problem {
	if q.checked == nil {
		q.checked = map[string][]checks.Problem{}
	}
	if _, isChecked := q.checked[addon]; !isChecked {
		q.checked[addon] = nil
		// The warnings of the check are not about the error.
		report, err := checks.CheckAddons(q.ctx, op.NewCall(q.Caller), checks.Input{Subject: checks.Subject{Module: addon}})
		if err == nil {
			q.checked[addon] = slices.DeleteFunc(report.Problems, func(problem checks.Problem) bool { return problem.Severity != check.Error })
		}
	}
	return q.checked[addon]
}
