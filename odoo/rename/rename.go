// Package rename works out the edits that give a field, a method, a model or an XML id another name, with the migration
// that keeps its data. It writes nothing.
//
// Each place where the old name stands as a word is accounted for: it is changed, or it is listed with the reason.
package rename

import (
	"context"
	"fmt"
	"slices"

	"oduit-ls/odoo/edit"
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/navigate"
	"oduit-ls/odoo/refs"
)

// Request says what to rename.
type Request struct {
	*index.Snapshot
	Target navigate.Target
	// NewName is that of a field or a method without its model, and of an XML id with or without its addon.
	NewName string
	// Own are the addons that may be changed, in load order.
	Own []*index.Addon
	// Release is Odoo's version as a manifest's starts with it, such as 19.0.
	Release string
	// CertainOnly leaves, and lists, the places that would otherwise be Inferred.
	CertainOnly bool
}

// Plan is a rename that has been worked out.
type Plan struct {
	// Edits has the changes of the name, the new versions and the new scripts.
	Edits []edit.Edit
	Moves []Move
	// Places are all that have the old name, in the order of the addons and their files.
	Places     []Place
	Migrations []Migration
	// Mended holds the XML ids of the records under noupdate that a migration changes.
	Mended []string
	// Word is what the database has of the old name, and Notes are further effects of the rename.
	Word  string
	Notes []string
	// Unread are the files that could not be read.
	Unread []string
}

// Move gives a file another name.
type Move struct{ From, To string }

// Place is one occurrence of the old name.
type Place struct {
	scope.Place
	Addon string
	Fate  Fate

	newText string
}

// Fate is what a rename does with a place, and why.
type Fate string

// The fates. The first two are of places that are changed.
const (
	Certain Fate = "certain"
	// Inferred is for a place whose meaning the source does not show, where nothing else in reach has that name.
	Inferred Fate = "inferred"

	UnknownValue Fate = "unknown-value" // a member of a value whose model is not certain
	InString     Fate = "string"        // in a string whose purpose is not known
	InSQL        Fate = "sql"
	InFrontEnd   Fate = "front-end"
	InMigration  Fate = "migration" // an earlier script, which speaks of an earlier version
	Unrelated    Fate = "unrelated" // the name of another thing, or a word of prose
)

// IsChanged reports whether the rename edits such a place.
func (f Fate) IsChanged() bool { return f == Certain || f == Inferred }

// NeedsALook reports whether such a place is left as it is, and may mean the renamed thing.
func (f Fate) NeedsALook() bool { return !f.IsChanged() && f != InMigration && f != Unrelated }

// Refusal is why a thing cannot be renamed.
type Refusal struct{ Reason, Remedy string }

func (r *Refusal) Error() string { return r.Reason }

func refuse(remedy, format string, args ...any) *Refusal {
	return &Refusal{fmt.Sprintf(format, args...), remedy}
}

// subject is one kind of thing that can be renamed.
type subject interface {
	// definers are the addons that declare it.
	definers() []string
	// targets are the things whose usages are its own.
	targets() []navigate.Target
	spellings() []spelling
	// judge gives the fate of an occurrence.
	judge(*occurrence) Fate
	// calls are the statements of its migration. Without any, it is not stored.
	calls() []string
	// finish adds what is particular to the kind, once the places are known.
	finish(*Plan) error
}

type planner struct {
	Request
	everyone *scope.Scope
	isOwn    map[string]bool
}

// New works out a rename. The error is a *Refusal, or that of the context.
func New(ctx context.Context, request Request) (*Plan, error) {
	p := &planner{Request: request, everyone: scope.Of(request.Snapshot, nil), isOwn: map[string]bool{}}
	for _, addon := range request.Own {
		p.isOwn[addon.Name] = true
	}
	s, err := p.subject()
	if err != nil {
		return nil, err
	}
	usages, err := p.usages(ctx, s)
	if err != nil {
		return nil, err
	}
	plan := &Plan{Word: s.spellings()[0].old}
	p.account(s, usages, plan)
	for _, place := range plan.Places {
		if place.Fate.IsChanged() {
			plan.Edits = append(plan.Edits, edit.Edit{Path: place.Path, Span: place.Span, NewText: place.newText})
		}
	}
	if err := s.finish(plan); err != nil {
		return nil, err
	}
	return plan, p.migrate(s, plan)
}

func (p *planner) subject() (subject, error) {
	switch p.Target.Kind {
	case refs.Field, refs.Method:
		return p.member()
	case refs.Model:
		return p.model()
	case refs.XMLID:
		return p.xmlID()
	}
	return nil, refuse("Name a field, a method, a model or an XML id.", "a thing of this kind cannot be renamed")
}

// checkOwn refuses a thing that Odoo or an addon outside the project defines. Odoo's core has no addon.
func (p *planner) checkOwn(thing string, addons []string) error {
	for _, addon := range addons {
		if addon == "" {
			addon = "Odoo"
		}
		if !p.isOwn[addon] {
			return refuse("Only what the project's own addons define can be renamed.", "%s is defined in %s", thing, addon)
		}
	}
	return nil
}

// usages searches the project's addons, and the others that depend on the subject's.
func (p *planner) usages(ctx context.Context, s subject) (map[string][]navigate.Usage, error) {
	addons := slices.Clone(p.Own)
	for name := range p.reach(s.definers()) {
		if !p.isOwn[name] {
			addons = append(addons, p.Addon(name))
		}
	}
	byPath := map[string][]navigate.Usage{}
	for _, target := range s.targets() {
		found, err := navigate.Usages(ctx, p.Snapshot, target, addons)
		if err != nil {
			return nil, err
		}
		for _, path := range found.Damaged {
			if src, _ := p.Text(path); !isStatic(p.AddonOf(path), path) && len(occurrencesIn(src, s.spellings(), nil)) > 0 {
				return nil, refuse("Mend it first: oduit-ls check shows the fault.", "%s has the name, and does not parse", path)
			}
		}
		for _, usage := range found.Usages {
			if !p.isOwn[usage.Addon] && usage.Certainty == refs.Certain {
				return nil, refuse("Only the project's own addons can be changed.", "%s uses it, in %s", usage.Addon, usage.Path)
			}
			byPath[usage.Path] = append(byPath[usage.Path], usage)
		}
	}
	return byPath, nil
}

// reach holds some addons and all that depend on them.
func (p *planner) reach(addons []string) map[string]bool {
	reached := map[string]bool{}
	for _, name := range addons {
		reached[name] = true
		for dependent := range p.Graph().Dependents(name) {
			reached[dependent] = true
		}
	}
	return reached
}
